"""What cannot well be an object. The labelled videos hold too few such things to teach the judge, so it is stated."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.table import Table

DOUBT = 3.0
"""In logits, where a description fits in full. Each pair below is where it begins to fit, and where it does so."""
UNSEEN_MOTION, SHORT_TRAVEL = (0.28, 0.12), (1.3, 0.9)
FLEEING, HALF_BELIEVED = (0.2, 0.45), (0.9, 0.82)
SPECK_MASS = (-3.0, -5.0)


def doubts(table: Table) -> Array:
    """To be taken off each group's logit. `table` has their `object_features`."""
    # It differs from the plate, but neither its points nor its box go anywhere.
    light = table["has_plate"] * _fits(table["belief"], UNSEEN_MOTION) * _fits(table["travel_with_plate"], SHORT_TRAVEL)
    # It flees from the middle of a travelling camera's picture, and the finder is not sure of it.
    roadside = _fits(table["fleeing"], FLEEING) * _fits(table["score"], HALF_BELIEVED)
    # It comes from nowhere or vanishes, while something far larger lasts.
    speck = _fits(table["mass_to_heaviest"], SPECK_MASS) * (table["loose_ends"] > 0)
    return DOUBT * np.max([light, roadside, speck], axis=0)


def _fits(values: Array, span: tuple[float, float]) -> Array:
    return np.clip((values - span[0]) / (span[1] - span[0]), 0, 1)
