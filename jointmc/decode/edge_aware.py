"""Smoothing that stops at an image's edges: the fast global smoother of Min et al. 2014."""

import cv2
import numba
import numpy as np

from jointmc.core.arrays import Array, Image

ROUNDS = (1.0, 0.25)
"""The strength of each round of row and column passes. A weaker second one removes the first one's streaks."""


def smooth_within_edges(guide: Image, values: Array, strength: float, contrast: float) -> Array:
    """`values` is (height, width) or (height, width, k). A colour step of `contrast` passes on 1/e of the pull."""
    down, across = _couplings(guide, contrast), _couplings(cv2.transpose(guide), contrast)
    planes = []
    for plane in cv2.split(values.astype(np.float32, copy=False)):
        for share in ROUNDS:
            for couplings in (across, down):
                plane = cv2.transpose(plane)
                _smooth_columns(plane, couplings, np.float32(share * strength), np.empty_like(plane))
        planes.append(plane)
    return cv2.merge(planes)


def _couplings(guide: Image, contrast: float) -> Array:
    """Between each pixel and the one below; 0 in the last row."""
    couplings = np.zeros(guide.shape[:2], np.float32)
    if len(guide) > 1:
        steps = cv2.absdiff(guide[1:], guide[:-1]).astype(np.float32)
        squares = cv2.transform(steps * steps, np.full((1, 3), contrast**-2))
        couplings[:-1] = cv2.exp(-np.minimum(cv2.sqrt(squares), 30))
    return couplings


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _smooth_columns(values: Array, couplings: Array, strength: float, carried: Array) -> None:
    """Solves each column's tridiagonal system in place, all columns side by side so that the loops vectorise."""
    one = np.float32(1)
    for column in range(values.shape[1]):
        below = strength * couplings[0, column]
        carried[0, column] = below / (one + below)
        values[0, column] /= one + below
    for row in range(1, len(values)):
        here, before, carry, carry_before = values[row], values[row - 1], carried[row], carried[row - 1]
        up, down = couplings[row - 1], couplings[row]
        for column in range(len(here)):
            above, below = strength * up[column], strength * down[column]
            scale = one / (one + below + above * (one - carry_before[column]))
            carry[column] = below * scale
            here[column] = (here[column] + above * before[column]) * scale
    for row in range(len(values) - 2, -1, -1):
        here, after, carry = values[row], values[row + 1], carried[row]
        for column in range(len(here)):
            here[column] += carry[column] * after[column]
