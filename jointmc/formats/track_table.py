"""Tracks as a table with a header and classes, for people and spreadsheets."""

import csv
from pathlib import Path

import numpy as np

from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video

HEADER = ("frame", "id", "class", "left", "top", "width", "height", "score", "detected")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_track_table(path: Path, tracks: Tracks, video: Video) -> None:
    """Frames count from 1. `detected` is 0 for a box that no detection stands behind."""
    names = [""] * len(tracks) if tracks.classes is None else map(_as_text, tracks.classes.tolist())
    boxes, scores = tracks.boxes.astype(float).round(2).T.tolist(), tracks.scores.astype(float).round(4).tolist()
    frames, detected = video.to_whole(tracks.frames) + 1, (tracks.detections >= 0).astype(np.int8)
    rows = zip(frames.tolist(), tracks.ids.tolist(), names, *boxes, scores, detected.tolist(), strict=True)
    # Without the byte order mark, Excel misreads a class name that is not ASCII.
    with atomic(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
