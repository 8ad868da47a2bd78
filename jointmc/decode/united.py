"""One box for each object in each frame, from a detector's tracks and from those of the video's own regions."""

from dataclasses import replace

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import area, from_corners, intersection, to_corners
from jointmc.core.tracks import Tracks

LEAST_SEEN = 0.4
"""A detector's track that holds less of what moves with it, on average, is only a part, such as a cart's driver."""


def united(detected: Tracks, own: Tracks) -> tuple[Tracks, Array]:
    """In frame order, and whether each box is the detector's. An id may occur several times a frame in `detected`."""
    detected = _one_box_each(detected)
    _, rows, own_rows = np.intersect1d(_keys(detected), _keys(own), assume_unique=True, return_indices=True)
    seen, ids = intersection(detected.boxes[rows], own.boxes[own_rows]) / area(own.boxes[own_rows]), own.ids[own_rows]
    is_part = (np.bincount(ids, seen) < LEAST_SEEN * np.bincount(ids))[ids]
    boxes, boxed = detected.boxes.copy(), np.ones(len(detected), bool)
    boxes[rows[is_part]], boxed[rows[is_part]] = own.boxes[own_rows[is_part]], False
    unseen = replace(own.select(np.setdiff1d(np.arange(len(own)), own_rows)), detections=np.empty(0, np.int64))
    tracks = Tracks.join(replace(detected, boxes=boxes), unseen)
    order = np.argsort(_keys(tracks))
    return tracks.select(order), np.append(boxed, np.zeros(len(unseen), bool))[order]


def _one_box_each(tracks: Tracks) -> Tracks:
    """The box around an id's boxes, with the detection and the score of the largest."""
    tracks = tracks.select(np.lexsort((-area(tracks.boxes), _keys(tracks))))
    starts, corners = np.flatnonzero(np.diff(_keys(tracks), prepend=-1)), to_corners(tracks.boxes)
    low, high = np.minimum.reduceat(corners[:, :2], starts), np.maximum.reduceat(corners[:, 2:], starts)
    return tracks.select(starts).with_columns(boxes=from_corners(np.hstack([low, high])))


def _keys(tracks: Tracks) -> Array:
    return tracks.frames.astype(np.int64) << 32 | tracks.ids
