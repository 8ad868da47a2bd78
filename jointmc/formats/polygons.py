"""An object's outlines, each (points, 2) in pixels, as a box and a mask over that box."""

from collections.abc import Sequence

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import MASK_SIZE

_FAR_OUTSIDE = 1e4
"""In cells of the mask. Points are clipped to this, so that they fit OpenCV's integers."""


def box_around(outlines: Sequence[Array]) -> Array:
    points = np.concatenate(outlines)
    return np.concatenate([points.min(axis=0), np.ptp(points, axis=0)])


def fill(outlines: Sequence[Array], box: Array) -> Array:
    mask = np.zeros((MASK_SIZE, MASK_SIZE), np.uint8)
    for outline in outlines:
        cells = (outline - box[:2]) / box[2:] * MASK_SIZE - 0.5
        cv2.fillPoly(mask, [np.rint(cells.clip(-_FAR_OUTSIDE, _FAR_OUTSIDE)).astype(np.int32)], 255)
    return mask


def stack_masks(masks: Sequence[Array | None]) -> tuple[Array | None, Array | None]:
    """The `masks` and `mask_ids` of `Detections`. A box without a mask has the id -1."""
    present = np.array([mask is not None for mask in masks], bool)
    if not present.any():
        return None, None
    ids = np.where(present, np.cumsum(present) - 1, -1).astype(np.int32)
    return np.stack([mask for mask in masks if mask is not None]), ids


def meets_itself(outline: Array) -> bool:
    """Whether a closed outline crosses itself or returns to one of its points."""
    corners = outline[(outline != np.roll(outline, 1, axis=0)).any(axis=1)]
    if len(np.unique(corners, axis=0)) < len(corners):
        return True
    edges = np.roll(corners, -1, axis=0) - corners
    to_corners = corners[None] - corners[:, None]
    side = np.sign(edges[:, None, 0] * to_corners[..., 1] - edges[:, None, 1] * to_corners[..., 0])
    # Edge j straddles the line of edge i when its two ends lie on different sides.
    straddles = side * np.roll(side, -1, axis=1) < 0
    return bool((straddles & straddles.T).any())
