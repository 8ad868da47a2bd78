"""How the boxes of one frame lie on each other."""

import numba
import numpy as np

from jointmc.core.arrays import Array


def overlapping_pairs(times: Array, boxes: Array) -> tuple[Array, Array]:
    """(m, 2) boxes of one time that overlap, and their common area. The rows may come in any order."""
    left = boxes[:, 0].astype(np.float64) - boxes[:, 0].min(initial=0)
    order = np.argsort(times + left / (left.max(initial=0) + 1))
    times, boxes = times[order].astype(np.int64), np.ascontiguousarray(boxes[order], np.float32)
    pairs, areas = np.empty((2 * len(order), 2), np.int32), np.empty(2 * len(order), np.float32)
    while (count := _sweep(times, boxes, pairs, areas)) > len(areas):
        pairs, areas = np.empty((count, 2), np.int32), np.empty(count, np.float32)
    return order[pairs[:count]], areas[:count]


def largest_of(rows: Array, values: Array, count: int) -> Array:
    """The largest value of each of `count` rows, or 0."""
    largest = np.zeros(count, np.float32)
    np.maximum.at(largest, rows, values.astype(np.float32))
    return largest


@numba.njit(cache=True, nogil=True)
def _sweep(times: Array, boxes: Array, pairs: Array, areas: Array) -> int:
    """Boxes are sorted by time and left edge. Counts all pairs, and stores those that there is room for."""
    count = 0
    for one in range(len(times)):
        right, bottom = boxes[one, 0] + boxes[one, 2], boxes[one, 1] + boxes[one, 3]
        for other in range(one + 1, len(times)):
            if times[other] != times[one] or boxes[other, 0] >= right:
                break
            height = min(bottom, boxes[other, 1] + boxes[other, 3]) - max(boxes[one, 1], boxes[other, 1])
            if height > 0:
                if count < len(areas):
                    pairs[count, 0], pairs[count, 1] = one, other
                    areas[count] = height * min(right - boxes[other, 0], boxes[other, 2])
                count += 1
    return count


@numba.njit(cache=True, nogil=True)
def covered_shares(times: Array, boxes: Array, asked_times: Array, asked: Array) -> Array:
    """The largest share of each asked box that a box of its time covers. `times` ascend."""
    shares, firsts = np.zeros(len(asked), np.float32), np.searchsorted(times, asked_times)
    for row in range(len(asked)):
        left, top, width, height = asked[row, 0], asked[row, 1], asked[row, 2], asked[row, 3]
        for other in range(firsts[row], len(times)):
            if times[other] != asked_times[row]:
                break
            across = min(left + width, boxes[other, 0] + boxes[other, 2]) - max(left, boxes[other, 0])
            down = min(top + height, boxes[other, 1] + boxes[other, 3]) - max(top, boxes[other, 1])
            shares[row] = max(shares[row], max(across, 0) * max(down, 0) / (width * height))
    return shares
