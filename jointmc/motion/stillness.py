"""Under a still camera, flow is needed only where the picture changes."""

from collections.abc import Callable

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import area, from_corners, to_corners
from jointmc.core.images import size_of
from jointmc.motion.flow import SMALLEST_SIDE

Flows = tuple[Array, Array]
"""Forward and backward."""
EDGE_SHARE = 0.1
"""So much of a picture, where it is steepest, tells whether the camera has moved."""
STILL_SHIFT = 0.05
"""Pixels. Half of those edges must have moved less."""
LEAST_CHANGE, OVER_NOISE = 1.5, 3.5
"""A change is this many grey levels, plus this many times the picture's median change."""
TILE = 8
MARGIN_TILES = 2
MOST_COVER = 0.7
"""Of the picture. More costs as much as all of it."""


def flows_where_changed(first: Array, second: Array, between: Callable[[Array, Array], Flows]) -> Flows:
    """`between` computes the flows of two grey images, or of two equal parts of them."""
    windows = _changing_windows(first, second)
    if windows is None:
        return between(first, second)
    forward, backward = np.zeros((2, *first.shape, 2), np.float32)
    for left, top, right, bottom in to_corners(windows):
        part = np.s_[top:bottom, left:right]
        forward[part], backward[part] = between(np.ascontiguousarray(first[part]), np.ascontiguousarray(second[part]))
    return forward, backward


def _changing_windows(first: Array, second: Array) -> Array | None:
    """Boxes around all that changes, or None if the camera moves or too much does."""
    before, after = (cv2.blur(grey.astype(np.float32), (3, 3)) for grey in (first, second))
    change = cv2.absdiff(before, after)
    if _edge_shift(before, change) > STILL_SHIFT:
        return None
    changed = (change > LEAST_CHANGE + OVER_NOISE * np.median(change[::4, ::4])).view(np.uint8)
    in_tiles = cv2.dilate(changed, np.ones((TILE, TILE), np.uint8), anchor=(0, 0))[::TILE, ::TILE]
    tiles = cv2.dilate(in_tiles, np.ones((2 * MARGIN_TILES + 1,) * 2, np.uint8))
    windows = _boxes_around(tiles) * TILE
    sides = np.minimum(np.maximum(windows[:, 2:], SMALLEST_SIDE), size_of(first))
    corners = np.clip(windows[:, :2] - (sides - windows[:, 2:]) // 2, 0, size_of(first) - sides)
    windows = from_corners(np.hstack([corners, corners + sides]))
    return windows[np.argsort(area(windows))] if area(windows).sum() < MOST_COVER * first.size else None


def _edge_shift(image: Array, change: Array) -> float:
    across, down = image[1:-1:2, 2::2] - image[1:-1:2, :-2:2], image[2::2, 1:-1:2] - image[:-2:2, 1:-1:2]
    slopes = (np.hypot(across, down) / 2).ravel()
    count = int(EDGE_SHARE * len(slopes))
    steepest = np.argpartition(slopes, -count)[-count:]
    return float(np.median(change[1:-1:2, 1:-1:2].ravel()[steepest] / (slopes[steepest] + 1e-3)))


def _boxes_around(marked: Array) -> Array:
    """Boxes that would overlap become one."""
    while True:
        boxes = cv2.connectedComponentsWithStats(marked)[2][1:, :4]
        filled = np.zeros_like(marked)
        for left, top, right, bottom in to_corners(boxes):
            filled[top:bottom, left:right] = 1
        if np.array_equal(filled, marked):
            return boxes
        marked = filled
