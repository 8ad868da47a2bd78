"""Tracks as tables with a header and classes, for people and spreadsheets."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from jointmc.core.boxes import centres
from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video

HEADER = ("frame", "id", "class", "left", "top", "width", "height", "score", "detected")
OBJECT_HEADER = ("id", "class", "first_frame", "last_frame", "seconds", "score", "path_length", "mean_speed")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_track_table(path: Path, tracks: Tracks, video: Video) -> None:
    """Frames count from 1. `detected` is 0 for a box that no detection stands behind."""
    names = [""] * len(tracks) if tracks.classes is None else map(_as_text, tracks.classes.tolist())
    boxes, scores = tracks.boxes.astype(float).round(2).T.tolist(), tracks.scores.astype(float).round(4).tolist()
    frames, detected = video.to_whole(tracks.frames) + 1, (tracks.detections >= 0).astype(np.int8)
    rows = zip(frames.tolist(), tracks.ids.tolist(), names, *boxes, scores, detected.tolist(), strict=True)
    _write(path, HEADER, rows)


def write_object_table(path: Path, tracks: Tracks, video: Video) -> None:
    """One row for each track. The path is that of its boxes' centres, in pixels, and the speed in pixels a second."""
    rows = []
    for track in tracks.one_by_one():
        name = "" if track.classes is None else _as_text(str(track.classes[0]))
        first, last = (video.to_whole(track.frames[[0, -1]]) + 1).tolist()
        steps = int(track.frames[-1] - track.frames[0])
        path_length = float(np.hypot(*np.diff(centres(track.boxes), axis=0).T).sum())
        seconds, speed = (steps + 1) / video.fps, path_length * video.fps / max(steps, 1)
        measures = round(seconds, 3), round(float(track.scores.mean()), 4), round(path_length, 2), round(speed, 2)
        rows.append((int(track.ids[0]), name, first, last, *measures))
    _write(path, OBJECT_HEADER, rows)


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Without the byte order mark, Excel misreads a class name that is not ASCII.
    with atomic(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
