"""When each track exists and, given labels, where the tracker missed, switched or invented someone."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import Labels
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.report.marks import UNMATCHED, Verdicts, switch_text


@dataclass(frozen=True)
class Span:
    start: int
    stop: int
    track_id: int
    """UNMATCHED for a miss in a person's row, and for a false positive in a track's."""


@dataclass(frozen=True)
class Switch:
    frame: int
    text: str


@dataclass(frozen=True)
class Row:
    id: int
    spans: tuple[Span, ...]
    switches: tuple[Switch, ...]


@dataclass(frozen=True)
class Timeline:
    """Spans and switches count frames within the selection."""

    selection: range
    fps: float
    people: tuple[Row, ...]
    """Empty without labelled tracks."""
    tracks: tuple[Row, ...]


def timeline_of(tracks: Tracks, labels: Labels, video: Video) -> Timeline:
    verdicts = Verdicts.of(tracks, labels)
    if verdicts is None:
        return Timeline(video.selection, video.fps, (), _rows(tracks, tracks.ids))
    people = _rows(verdicts.truth, verdicts.found_by, verdicts.found_before_by)
    hit_ids = np.where(verdicts.is_hit, verdicts.result.ids, UNMATCHED)
    return Timeline(video.selection, video.fps, people, _rows(verdicts.result, hit_ids))


def _rows(boxes: Tracks, track_ids: Array, ids_before: Array | None = None) -> tuple[Row, ...]:
    """A row per id of `boxes`; a span is a run of consecutive frames with one value of `track_ids`."""
    if not len(boxes):
        return ()
    order = np.lexsort((boxes.frames, boxes.ids))
    rows = []
    for own in np.split(order, np.flatnonzero(np.diff(boxes.ids[order])) + 1):
        breaks = np.flatnonzero((np.diff(boxes.frames[own]) != 1) | (np.diff(track_ids[own]) != 0)) + 1
        spans = (
            Span(int(boxes.frames[run[0]]), int(boxes.frames[run[-1]]) + 1, int(track_ids[run[0]]))
            for run in np.split(own, breaks)
        )
        switches = []
        if ids_before is not None:
            switched = own[ids_before[own] != UNMATCHED]
            switches = [
                Switch(int(boxes.frames[row]), switch_text(ids_before[row], track_ids[row])) for row in switched
            ]
        rows.append(Row(int(boxes.ids[own[0]]), tuple(spans), tuple(switches)))
    return tuple(rows)
