"""DAVIS's boundary F (Perazzi et al. 2016), by the rule of the benchmark's toolkit."""

import math

import numpy as np

from jointmc.core.arrays import Array
from jointmc.metrics.counts import f_measure

TOLERANCE = 0.008
"""Boundaries match within this share of the frame's diagonal, rounded up to a pixel."""


def tolerance_in(shape: tuple[int, ...]) -> int:
    return math.ceil(TOLERANCE * math.hypot(*shape))


def boundary_f(truth: Array, found: Array) -> float:
    """Between 0 and 1, for two boolean masks. Two masks without a boundary agree fully."""
    radius = tolerance_in(truth.shape)
    # The spare columns keep a search near one row's end out of the next row.
    stride = truth.shape[1] + radius
    true_line, found_line = _boundary(truth, stride), _boundary(found, stride)
    if not (len(true_line) and len(found_line)):
        return float(len(true_line) == len(found_line))
    precision = _share_near(found_line, true_line, radius, stride)
    recall = _share_near(true_line, found_line, radius, stride)
    return f_measure(precision, recall)


def _boundary(mask: Array, stride: int) -> Array:
    """The pixels that differ from their right, lower or lower right neighbour, as sorted `y * stride + x`."""
    differs = np.zeros((len(mask), stride), bool)
    in_frame = differs[:, : mask.shape[1]]
    in_frame[:, :-1] = mask[:, :-1] != mask[:, 1:]
    in_frame[:-1] |= mask[:-1] != mask[1:]
    in_frame[:-1, :-1] |= mask[:-1, :-1] != mask[1:, 1:]
    return np.flatnonzero(differs)


def _share_near(pixels: Array, others: Array, radius: int, stride: int) -> float:
    """The share of `pixels` with one of `others` in the disc around them, which is searched row by row."""
    unmatched = pixels
    for down in sorted(range(-radius, radius + 1), key=abs):
        middles, half_chord = unmatched + down * stride, math.isqrt(radius**2 - down**2)
        first_in_reach = others.take(np.searchsorted(others, middles - half_chord), mode="clip")
        unmatched = unmatched[np.abs(first_in_reach - middles) > half_chord]
    return 1 - len(unmatched) / len(pixels)
