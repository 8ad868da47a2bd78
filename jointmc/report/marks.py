"""Where a result departs from its labels, for the overlay and the timeline."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import Labels
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.metrics.clear import match_events
from jointmc.metrics.comparison import Comparison

UNMATCHED = -1
SWITCH_SECONDS = 0.6
"""A switch stays marked for this long, or nobody would see it in a playing video."""


@dataclass(frozen=True)
class Verdicts:
    truth: Tracks
    result: Tracks
    found_by: Array
    """For each labelled box, the id of the track that found it, or UNMATCHED."""
    found_before_by: Array
    """The id that it had before a switch in this frame, or UNMATCHED."""
    is_hit: Array
    """For each of the result's boxes."""

    @staticmethod
    def of(tracks: Tracks, labels: Labels) -> Verdicts | None:
        if not labels.tracks:
            return None
        comparison = Comparison.of(labels.tracks, tracks, labels.unscored)
        events, result = match_events(comparison), comparison.result
        # A miss's row of -1 picks the appended entry.
        found_by = np.append(result.ids, UNMATCHED)[events.result_rows]
        found = np.flatnonzero(events.result_rows >= 0)
        by_object = found[np.argsort(comparison.truth.ids[found], kind="stable")]
        before = np.full(len(found_by), UNMATCHED)
        before[by_object[1:]] = found_by[by_object[:-1]]
        is_hit = np.isin(np.arange(len(result)), events.result_rows)
        return Verdicts(comparison.truth, result, found_by, np.where(events.switches, before, UNMATCHED), is_hit)


@dataclass(frozen=True)
class Mark:
    box: Array
    text: str


def switch_text(before: int, after: int) -> str:
    return f"track {before} became {after}"


def marks_of(tracks: Tracks, labels: Labels, video: Video) -> dict[int, list[Mark]]:
    """By frame."""
    marks, verdicts = defaultdict[int, list[Mark]](list), Verdicts.of(tracks, labels)
    if verdicts is None:
        return marks
    truth, result = verdicts.truth, verdicts.result
    for row in np.flatnonzero(verdicts.found_by == UNMATCHED):
        marks[int(truth.frames[row])].append(Mark(truth.boxes[row], f"missed label {truth.ids[row]}"))
    for row in np.flatnonzero(~verdicts.is_hit):
        marks[int(result.frames[row])].append(Mark(result.boxes[row], "false box"))
    for row in np.flatnonzero(verdicts.found_before_by != UNMATCHED):
        text = switch_text(verdicts.found_before_by[row], verdicts.found_by[row])
        soon = np.arange(row, np.searchsorted(truth.frames, truth.frames[row] + SWITCH_SECONDS * video.fps))
        for later in soon[(truth.ids[soon] == truth.ids[row]) & (verdicts.found_by[soon] == verdicts.found_by[row])]:
            marks[int(truth.frames[later])].append(Mark(truth.boxes[later], text))
    return marks
