"""Array types, and the offsets + values layout that ragged data uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[np.uint8]
"""(height, width, 3), in OpenCV's BGR order."""


def offsets_of(lengths: Array) -> Array:
    """Row i of a ragged array is `values[offsets[i]:offsets[i + 1]]`."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def rows_of(offsets: Array) -> Array:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for every pair, concatenated."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def run_starts(*columns: Array) -> Array:
    """Where a run of equal rows begins. A label map is mostly long runs, so work on them is far less than on pixels."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(starts)


def group_by(keys: Array, count: int) -> tuple[Array, Array]:
    """(offsets, order): the positions that hold key k in [0, count) are `order[offsets[k]:offsets[k + 1]]`."""
    # NumPy's stable sort is a radix sort for 16-bit keys.
    narrow = keys.astype(np.uint16) if count <= 2**16 else keys
    return offsets_of(np.bincount(keys, minlength=count)), np.argsort(narrow, kind="stable")


def pairs_until(ends: Array) -> Array:
    """(m, 2): every (i, j) with i < j < `ends[i]`."""
    rows = np.arange(len(ends))
    later = ends - rows - 1
    return np.column_stack([np.repeat(rows, later), ranges(rows + 1, later)])


def rival_ends(pairs: Array) -> Array:
    """(m, 2): the second ends of every two pairs that share their first."""
    shared, others = pairs[np.argsort(pairs[:, 0], kind="stable")].T
    return others[pairs_until(np.searchsorted(shared, shared, side="right"))]
