"""COCO's run-length masks: runs of 0 and 1 in turn, down the columns, as a list or packed into a string."""

from collections.abc import Sequence

import numpy as np

from jointmc.core.arrays import Array, ranges, run_starts

_FIRST_CHARACTER = ord("0")
_MORE, _SIGN, _BITS = 0x20, 0x10, 0x1F


def decode_rle(counts: str | Sequence[int], height: int, width: int) -> Array:
    """(height, width) bool. Raises ValueError when the runs do not fill that size."""
    runs = _unpack(counts) if isinstance(counts, str) else np.array(counts, np.int64)
    if (runs < 0).any() or (runs > height * width).any() or runs.sum() != height * width:
        raise ValueError(f"the run lengths do not fill a mask of {width}x{height}")
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(width, height).T


def encode_objects(label_map: Array) -> dict[int, tuple[str, int]]:
    """Each id's packed runs and its area, from one pass over the map."""
    pixels = label_map.ravel(order="F")
    starts = run_starts(pixels)
    labels, bounds = pixels[starts], np.column_stack([starts, np.append(starts[1:], len(pixels))])
    encoded = {}
    for label in np.unique(labels[labels > 0]).tolist():
        runs = np.trim_zeros(np.diff(bounds[labels == label].ravel(), prepend=0, append=len(pixels)), "b")
        encoded[label] = _packed(runs), int(runs[1::2].sum())
    return encoded


def empty_runs(pixel_count: int) -> str:
    return _packed(np.array([pixel_count]))


def _packed(runs: Array) -> str:
    runs = runs.copy()
    runs[3:] -= runs[1:-2].copy()
    characters = bytearray()
    for value in runs.tolist():
        more = True
        while more:
            group, value = value & _BITS, value >> 5
            more = value != (-1 if group & _SIGN else 0)
            characters.append(_FIRST_CHARACTER + group + _MORE * more)
    return characters.decode()


def _unpack(text: str) -> Array:
    """Numbers are groups of 5 bits, lowest first. From the fourth on, each adds to the last but one."""
    codes = np.frombuffer(text.encode(), np.uint8).astype(np.int64) - _FIRST_CHARACTER
    if not len(codes) or (codes >> 6).any() or codes[-1] & _MORE:
        raise ValueError("the run-length string is damaged")
    ends = np.flatnonzero(codes & _MORE == 0)
    lengths = np.diff(ends, prepend=-1)
    shifts = 5 * ranges(np.zeros_like(lengths), lengths)
    runs = np.add.reduceat((codes & _BITS) << shifts, ends - lengths + 1)
    runs -= (codes[ends] & _SIGN != 0).astype(np.int64) << 5 * lengths
    runs[1::2], runs[2::2] = np.cumsum(runs[1::2]), np.cumsum(runs[2::2])
    return runs
