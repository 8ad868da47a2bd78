"""Divides a frame among its tracks, so that two masks that touch have a border."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import centres
from jointmc.core.images import Size, nearest_labels, size_of
from jointmc.core.tracks import Tracks

CORE = 0.5
"""The share of its box's width and height that a track without a region claims."""


def territories(claims: Array, tracks: Tracks, frame_size: Size) -> Array:
    """Each cell's nearest track. `claims` is a grid of their regions' ids, and 0 elsewhere."""
    claims = np.where(np.isin(claims, tracks.ids), claims, 0)
    to_cells = np.divide(size_of(claims), frame_size)
    for row in np.flatnonzero(~np.isin(tracks.ids, claims)):
        middle, half = centres(tracks.boxes[row]) * to_cells, CORE / 2 * tracks.boxes[row, 2:] * to_cells
        (left, top), (right, bottom) = np.maximum([middle - half, middle + half + 1], 0).astype(int)
        core = claims[top:bottom, left:right]
        core[core == 0] = tracks.ids[row]
    return nearest_labels(claims)
