"""Box geometry. A box is (left, top, width, height) in pixels, along the last axis."""

import numpy as np

from jointmc.core.arrays import Array


def centres(boxes: Array) -> Array:
    return boxes[..., :2] + boxes[..., 2:] / 2


def from_corners(corners: Array) -> Array:
    """Boxes from two opposite corners (x1, y1, x2, y2), in either order."""
    first, second = corners[..., :2], corners[..., 2:]
    return np.concatenate([np.minimum(first, second), np.abs(second - first)], axis=-1)


def to_corners(boxes: Array) -> Array:
    return np.concatenate([boxes[..., :2], boxes[..., :2] + boxes[..., 2:]], axis=-1)


def rescaled(boxes: Array, size: tuple[int, int], new_size: tuple[int, int]) -> Array:
    """Boxes, or pairs of points, in the same picture at another width and height."""
    return boxes * np.tile(np.divide(new_size, size), 2)


def area(boxes: Array) -> Array:
    return boxes[..., 2] * boxes[..., 3]


def intersection(a: Array, b: Array) -> Array:
    """The common area of boxes that broadcast against each other."""
    width = np.minimum(a[..., 0] + a[..., 2], b[..., 0] + b[..., 2]) - np.maximum(a[..., 0], b[..., 0])
    height = np.minimum(a[..., 1] + a[..., 3], b[..., 1] + b[..., 3]) - np.maximum(a[..., 1], b[..., 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(a: Array, b: Array) -> Array:
    """Intersection over union; `iou(a[:, None], b[None])` gives all pairs. Empty boxes give 0."""
    common = intersection(a, b)
    return common / np.maximum(area(a) + area(b) - common, 1e-12)


def containment(a: Array, b: Array) -> Array:
    """The share of the smaller box that lies in the other."""
    return intersection(a, b) / np.minimum(area(a), area(b))
