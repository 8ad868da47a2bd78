"""Motion, spatial and colour distances between trajectories (2015, eq. 5 and 6)."""

from dataclasses import dataclass

import numba
import numpy as np

from jointmc.core.arrays import Array
from jointmc.motion.points import CUES, Motion

SPAN = 5
"""Displacements are compared over this many steps, or all common ones if there are fewer."""
MAX_SPANS = 16
"""A long common life is sampled at about this many spans, which still cover all of it."""
LAB_SCALE = (10 * 100 / 255, 1.275, 1.275)
"""The authors' scaling of CIELab, for OpenCV's 8-bit encoding."""


@dataclass(frozen=True)
class Distances:
    """One value per pair, over its common life. Lengths are in pixels."""

    steps: Array
    motion: Array
    """Eq. 6: the largest difference in displacement, divided by the smaller summed flow variation."""
    largest: Array
    mean: Array
    """The largest and the mean difference in displacement per step."""
    drift: Array
    """The difference in displacement over the whole common life."""
    spatial: Array
    colour: Array

    def select(self, rows: Array) -> Distances:
        return Distances(*(values[rows] for values in vars(self).values()))


def pair_distances(motion: Motion, pairs: Array, variation_floor: float) -> Distances:
    trajectories = motion.trajectories
    variation = np.zeros(len(motion.cues) + 1)
    np.cumsum(motion.cues[:, CUES.index("variation")] + variation_floor, out=variation[1:], dtype=np.float64)
    return Distances(
        *_distances(trajectories.starts, trajectories.offsets, trajectories.points, motion.lab, variation, pairs)
    )


@numba.njit(cache=True, nogil=True)
def _distances(starts: Array, offsets: Array, xy: Array, lab: Array, variation: Array, pairs: Array) -> Array:
    out = np.empty((7, len(pairs)), np.float32)
    for edge in range(len(pairs)):
        one, other = pairs[edge, 0], pairs[edge, 1]
        first = max(starts[one], starts[other])
        a, b = offsets[one] + first - starts[one], offsets[other] + first - starts[other]
        steps = min(offsets[one + 1] - a, offsets[other + 1] - b) - 1
        span = min(SPAN, steps)
        motion = largest = total = 0.0
        spans = 0
        for t in range(0, steps - span + 1, min(1 + steps // MAX_SPANS, SPAN)):
            dx = xy[a + t + span, 0] - xy[a + t, 0] - xy[b + t + span, 0] + xy[b + t, 0]
            dy = xy[a + t + span, 1] - xy[a + t, 1] - xy[b + t + span, 1] + xy[b + t, 1]
            difference = np.sqrt(dx * dx + dy * dy)
            sigma = min(variation[a + t + span] - variation[a + t], variation[b + t + span] - variation[b + t])
            motion, largest = max(motion, difference / sigma), max(largest, difference)
            total += difference
            spans += 1
        spatial = colour = 0.0
        for t in (0, steps // 2, steps):
            spatial += np.sqrt((xy[a + t, 0] - xy[b + t, 0]) ** 2 + (xy[a + t, 1] - xy[b + t, 1]) ** 2)
            squares = 0.0
            for channel in range(3):
                squares += (LAB_SCALE[channel] * (float(lab[a + t, channel]) - lab[b + t, channel])) ** 2
            colour += np.sqrt(squares)
        dx = xy[a + steps, 0] - xy[a, 0] - xy[b + steps, 0] + xy[b, 0]
        dy = xy[a + steps, 1] - xy[a, 1] - xy[b + steps, 1] + xy[b, 1]
        out[0, edge], out[1, edge], out[2, edge] = steps, motion, largest / span
        out[3, edge], out[4, edge] = total / (spans * span), np.sqrt(dx * dx + dy * dy)
        out[5, edge], out[6, edge] = spatial / 3, colour / 3
    return out
