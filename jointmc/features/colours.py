"""Colour models that a video fits to itself: which colours are an object's, and which its surroundings'."""

import numpy as np

from jointmc.core.arrays import Array

BINS = 16
LOWEST, BIN_WIDTHS = (0, 88, 88), (16, 5, 5)
"""In 8-bit CIELab: most things are nearly grey."""
SMOOTHING = 0.6
"""In bins."""
RARE = 2e-4
"""A colour with a lower share says little."""
_BIN_OF = np.clip((np.arange(256)[:, None] - LOWEST) // BIN_WIDTHS, 0, BINS - 1) * BINS ** np.arange(2, -1, -1)
_LIGHTNESS, _A, _B = _BIN_OF.T.astype(np.int16, order="C")


def colour_bins(lab: Array) -> Array:
    """One number for each colour along the last axis."""
    return _LIGHTNESS.take(lab[..., 0]) + _A.take(lab[..., 1]) + _B.take(lab[..., 2])


def colour_counts(bins: Array, weights: Array) -> Array:
    return np.bincount(bins.ravel(), weights.ravel(), BINS**3)


def colour_evidence(on_object: Array, elsewhere: Array) -> Array:
    """Each bin's log likelihood ratio, from two sets of counts."""
    smooth = (blurred(counts.reshape((BINS,) * 3), (SMOOTHING,) * 3).ravel() for counts in (on_object, elsewhere))
    first, second = (counts / (counts.sum() + 1e-9) + RARE for counts in smooth)
    return np.log(first / second).astype(np.float32)


def blurred(volume: Array, sigmas: tuple[float, ...]) -> Array:
    for axis, sigma in enumerate(sigmas):
        places = np.arange(volume.shape[axis])
        kernel = np.exp(-0.5 * ((places[:, None] - places) / sigma) ** 2)
        volume = np.moveaxis(np.tensordot(kernel, volume, (1, axis)), 0, axis)
    return volume
