"""Averages, lines and smooth curves along chains, each in one pass."""

import numba
import numpy as np

from jointmc.core.arrays import Array

INERTIA = 0.05
"""In steps squared: pulls the slope of a line through very few boxes to 0."""
LEAST_WEIGHT = 1e-4
"""A video's lowest negative scores weigh 0, and no line goes through fewer than two weighted places."""
LONGEST_FADE = 3
"""A gap fades the past like this many steps at most, since nothing newer has taken its place."""
TENSION = 0.01
"""The cost of a curve's slope against that of its bend: in a long gap, a velocity fades within about 10 steps."""


def local_means(offsets: Array, values: Array, memory: float) -> Array:
    """(k, n): each value's mean with those of its chain around it, whose weights fade within `memory` places."""
    means = np.empty(values.shape, np.float32)
    _local_means(offsets, np.ascontiguousarray(values, np.float32), np.exp(-1 / memory), means)
    return means


def lines_up_to(starts: Array, times: Array, values: Array, weights: Array, wanted: Array, memory: float) -> Array:
    """(2, k, wanted): the value and the slope of a line through the past of each wanted place.

    `values` is (n, k), `starts` marks the first place of each chain, and `wanted` ascends.
    """
    lines = np.empty((2, values.shape[1], len(wanted)), np.float32)
    fades = np.exp(-np.arange(LONGEST_FADE + 1) / memory)
    weights = np.maximum(weights, LEAST_WEIGHT)
    _lines_up_to(starts, times, values, weights, wanted, fades, lines, np.zeros((2, values.shape[1])))
    return lines


def smooth_curves(offsets: Array, values: Array, weights: Array, stiffness: float) -> Array:
    """(k, n): the curve that best trades closeness to the weighted values against bending (Whittaker 1922).

    Places are consecutive steps, and a gap has the weight 0.
    """
    curves = np.array(values, np.float64, order="C")
    _smooth_curves(offsets, curves, weights.astype(np.float64), stiffness, np.zeros((3, len(weights) + 2)))
    return curves.astype(np.float32)


@numba.njit(cache=True, nogil=True)
def _local_means(offsets: Array, values: Array, fade: float, means: Array) -> None:
    for channel in range(len(values)):
        for chain in range(len(offsets) - 1):
            first, end = offsets[chain], offsets[chain + 1]
            total = mass = 0.0
            for place in range(first, end):
                total, mass = fade * total + values[channel, place], fade * mass + 1
                means[channel, place] = total / mass
            total = mass = 0.0
            for place in range(end - 1, first - 1, -1):
                total, mass = fade * total + values[channel, place], fade * mass + 1
                means[channel, place] = (means[channel, place] + total / mass) / 2


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _lines_up_to(
    starts: Array, times: Array, values: Array, weights: Array, wanted: Array, fades: Array, lines: Array, sums: Array
) -> None:
    """Weighted least squares by running sums, whose origin of time moves along."""
    mass = first = second = 0.0
    found = 0
    for place in range(len(times)):
        if found == len(wanted):
            return
        lag = 0 if starts[place] else times[place] - times[place - 1]
        fade, weight = 0.0 if starts[place] else fades[min(lag, LONGEST_FADE)], weights[place]
        second = fade * (second - 2 * lag * first + lag * lag * mass)
        first = fade * (first - lag * mass)
        mass = fade * mass + weight
        for k in range(values.shape[1]):
            sums[1, k] = fade * (sums[1, k] - lag * sums[0, k])
            sums[0, k] = fade * sums[0, k] + weight * values[place, k]
        if place == wanted[found]:
            scale, share = 1 / (mass * (second + INERTIA * weight) - first * first), 1 / mass
            for k in range(values.shape[1]):
                slope = (mass * sums[1, k] - first * sums[0, k]) * scale
                lines[0, k, found], lines[1, k, found] = (sums[0, k] - slope * first) * share, slope
            found += 1


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _smooth_curves(offsets: Array, curves: Array, weights: Array, stiffness: float, factors: Array) -> None:
    """Solves each chain's five-band system in place, by its LDL' factors. Two unused places precede the factors."""
    pivots, near, far = factors[0], factors[1], factors[2]
    for chain in range(len(offsets) - 1):
        first, end = offsets[chain], offsets[chain + 1]
        for place in range(first, end):
            before, after, at = place - first, end - 1 - place, place + 2
            bend_ahead, bend_here, bend_behind = after >= 2, before >= 1 and after >= 1, before >= 2
            slopes = (before >= 1) + (after >= 1) + 0.0
            diagonal = weights[place] + stiffness * (bend_ahead + 4.0 * bend_here + bend_behind + TENSION * slopes)
            beside = -stiffness * (2.0 * bend_ahead + 2.0 * bend_here + TENSION * (after >= 1))
            pivots[at] = diagonal - near[at - 1] ** 2 * pivots[at - 1] - far[at - 2] ** 2 * pivots[at - 2]
            near[at] = (beside - near[at - 1] * far[at - 1] * pivots[at - 1]) / pivots[at]
            far[at] = stiffness * bend_ahead / pivots[at]
    for curve in curves:
        last = before_last = 0.0
        for place in range(len(curve)):
            before_last, last = last, weights[place] * curve[place] - near[place + 1] * last - far[place] * before_last
            curve[place] = last
        for place in range(len(curve) - 1, -1, -1):
            at = place + 2
            before_last, last = last, curve[place] / pivots[at] - near[at] * last - far[at] * before_last
            curve[place] = last
