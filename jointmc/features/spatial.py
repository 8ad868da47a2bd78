"""Spatial indexes: the points inside boxes, and the boxes near boxes."""

import numpy as np

from jointmc.core.arrays import Array, group_by, ranges
from jointmc.core.detections import MASK_SIZE, Detections


class PointGrid:
    def __init__(self, frames: Array, points: Array, shape: tuple[int, int, int], cell: int) -> None:
        """`shape` is (frames, height, width)."""
        self.cell, self.rows, self.columns = cell, shape[1] // cell + 1, shape[2] // cell + 1
        cells = (points / cell).astype(np.int32)
        keys = (frames.astype(np.int64) * self.rows + cells[:, 1]) * self.columns + cells[:, 0]
        self.offsets, self.order = group_by(keys, shape[0] * self.rows * self.columns)

    def sample(self, frames: Array, boxes: Array, limit: float) -> tuple[Array, Array, Array]:
        """(box, point, stride) for the points in the cells that each box touches.

        A box over more than `limit` cells gets every stride-th point of every stride-th row.
        """
        size = (self.columns, self.rows)
        first = np.clip(boxes[:, :2] // self.cell, 0, size).astype(np.int64)
        last = np.clip((boxes[:, :2] + boxes[:, 2:]) // self.cell + 1, 0, size).astype(np.int64)
        strides = np.maximum(np.ceil(np.sqrt((last - first).prod(axis=1) / limit)), 1).astype(np.int64)
        # The phase changes with the frame, so that every trajectory gets its turn.
        top = first[:, 1] + frames % strides
        row_counts = np.maximum(-(-(last[:, 1] - top) // strides), 0)
        box = np.repeat(np.arange(len(boxes), dtype=np.int32), row_counts)
        stride, line = strides[box], ranges(np.zeros_like(top), row_counts)
        base = (frames[box].astype(np.int64) * self.rows + top[box] + line * stride) * self.columns
        start = self.offsets[base + first[box, 0]] + (frames[box] // stride + line) % stride
        counts = np.maximum(-(-(self.offsets[base + last[box, 0]] - start) // stride), 0)
        box, stride = np.repeat(box, counts), np.repeat(stride, counts)
        return (box, self.order[np.repeat(start, counts) + ranges(np.zeros_like(start), counts) * stride], stride)


def template_values(detections: Detections, rows: Array, points: Array) -> Array:
    """T(x, y) of 2016, eq. 4, in [0, 1]: the mask of detection `rows[i]` at `points[i]`, and 0 outside its box."""
    assert detections.masks is not None and detections.mask_ids is not None
    boxes = detections.boxes.take(rows, axis=0)
    x, y = ((points[:, axis] - boxes[:, axis]) / boxes[:, axis + 2] * MASK_SIZE for axis in range(2))
    inside = np.flatnonzero((x >= 0) & (x < MASK_SIZE) & (y >= 0) & (y < MASK_SIZE))
    values = np.zeros(len(rows), np.float32)
    values[inside] = detections.masks[detections.mask_ids[rows[inside]], y[inside].astype(int), x[inside].astype(int)]
    return values / 255


def nearby_pairs(frames: Array, x: Array, reach: Array, gaps: Array) -> Array:
    """(m, 2) boxes `gaps` frames apart, whose x differs by at most the earlier one's `reach`.

    `reach` is (boxes, gaps). Boxes are indexed by frame and x, so crowds cost what their neighbours do.
    """
    if not len(frames):
        return np.empty((0, 2), np.int32)
    x = x - x.min()
    span = x.max() + 1
    order = np.argsort(frames * span + x, kind="stable")
    keys = (frames * span + x)[order]
    later = frames[:, None] + gaps
    first = np.searchsorted(keys, later * span + np.maximum(x[:, None] - reach, 0))
    last = np.searchsorted(keys, later * span + np.minimum(x[:, None] + reach, span - 0.5))
    counts = last - first
    one = np.repeat(np.arange(len(frames)), counts.sum(axis=1))
    other = order[ranges(first.ravel(), counts.ravel())]
    pairs = np.stack([one, other], axis=1).astype(np.int32)
    # Within a frame, the box that reaches further names the pair, whichever of the two is listed first.
    own_reach = np.broadcast_to(reach, later.shape)[:, np.argmin(gaps)]
    names_it = (own_reach[one] > own_reach[other]) | ((own_reach[one] == own_reach[other]) & (one < other))
    same_frame = frames[one] == frames[other]
    pairs[same_frame] = np.sort(pairs[same_frame], axis=1)
    return pairs[~same_frame | names_it]
