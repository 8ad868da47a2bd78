"""Tracked points frame by frame, as they are stored, and trajectory by trajectory, as the graph needs them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, offsets_of
from jointmc.core.trajectories import Trajectories

CUES = ("variation", "disagreement", "residual", "epipolar", "barrier")
"""What is known of the step that leaves a point, in pixels: the flow's local standard deviation, the
forward-backward error, and the maps of `motion.camera`. A last point repeats the step that reached it."""

POINT = np.dtype([("id", "i4"), ("xy", "f4", 2), ("lab", "u1", 4), ("cues", "f4", len(CUES))])
"""`lab` is OpenCV's 8-bit CIELab, then the texture's strength. A frame's points are sorted by id."""

STEP = np.dtype([("cut", "?"), ("repeat", "?"), ("shift", "f4", 2), ("levels", "f4", (2, 3)), ("model", "f4", (2, 6))])
"""From one frame to the next: whether a new shot begins or the frame repeats, and those fields of `Scenery`."""


@dataclass(frozen=True)
class Motion:
    """The trajectories of a stretch of frames, cut at its ends. Frames count from the stretch's first."""

    trajectories: Trajectories
    ids: Array
    """(n,) ascending; a trajectory has the same id in every stretch."""
    lab: Array
    cues: Array
    """Like `lab`, one row per point."""
    steps: Array
    """STEP, one per frame; the last frame repeats the step before it."""
    width: int
    height: int
    sampling: int


def shown_frames(steps: Array) -> Array:
    """For each frame, the last of its run of equal frames, which has the run's view."""
    lasts = np.flatnonzero(~steps["repeat"])
    return np.repeat(lasts, np.diff(lasts, prepend=-1))


def gather(frames: Sequence[Array], steps: Array, width: int, height: int, sampling: int) -> Motion:
    """Regroups the POINT arrays of consecutive frames by trajectory."""
    # Ids are handed out in order, so each frame's newcomers follow all ids seen before.
    newcomers, newest = [], -1
    for points in frames:
        newcomers.append(points["id"][np.searchsorted(points["id"], newest, side="right") :])
        newest = newcomers[-1][-1] if len(newcomers[-1]) else newest
    ids = np.concatenate(newcomers)
    starts = np.repeat(np.arange(len(frames), dtype=np.int32), [len(new) for new in newcomers])
    rows = [np.searchsorted(ids, points["id"]) for points in frames]
    offsets = offsets_of(np.bincount(np.concatenate(rows), minlength=len(ids)))
    ordered = np.empty(offsets[-1], POINT)
    as_bytes = f"V{POINT.itemsize}"  # NumPy copies opaque items far faster than fields.
    for frame, (points, row) in enumerate(zip(frames, rows, strict=True)):
        ordered.view(as_bytes)[offsets[row] + frame - starts[row]] = points.view(as_bytes)
    xy, lab, cues = (np.ascontiguousarray(ordered[field]) for field in ("xy", "lab", "cues"))
    return Motion(Trajectories(starts, offsets, xy), ids, lab, cues, steps, width, height, sampling)
