"""The papers' equations, with the corrections in docs/method.md. A positive cost attracts."""

import math

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.logits import probability

COST_LIMIT = 6.9
"""The cost of a probability of 0.999; certain edges would have infinite costs."""


def clip_costs(costs: Array) -> Array:
    return np.clip(costs, -COST_LIMIT, COST_LIMIT).astype(np.float32, copy=False)


def cost_of_cut_probability(cut: Array) -> Array:
    """2015, section 3."""
    cut = np.clip(cut, 1e-6, 1 - 1e-6)
    return clip_costs(np.log((1 - cut) / cut))


def prior_shift(prior: float) -> float:
    """2015, eq. 4: what a prior cut probability other than 0.5 adds to a cost."""
    return -math.log(prior / (1 - prior))


def trajectory_join_score(motion_term: Array, near_score: Array, bias: float) -> Array:
    """2015, eq. 7: closeness in place and colour can only add attraction."""
    return np.maximum(near_score, bias) - motion_term


def template_cut_probability(template: Array, distance: Array, sigma: float) -> Array:
    """2016, eq. 4."""
    return np.select([template > 0.5, distance > sigma], [1 - template, 1], 0.5)


def overlap_cut_probability(
    overlap: Array, distance: Array, bounds: tuple[float, float], slopes: tuple[float, float]
) -> Array:
    """2016, eq. 5. The bounds and slopes are those of the overlap and of the distance."""
    alike, apart = probability(slopes[0] * (bounds[0] - overlap)), probability(slopes[1] * (distance - bounds[1]))
    return np.select([overlap > bounds[0], distance > bounds[1]], [alike, apart], 0.5)
