"""What cannot well be an object, and what only rests. The labelled videos hold too few of these to teach them."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.table import Table

DOUBT = 3.0
"""In logits, where a description fits in full. Each pair below is where it begins to fit, and where it does so."""
UNSEEN_MOTION, SHORT_TRAVEL = (0.28, 0.12), (1.3, 0.9)
FLEEING, HALF_BELIEVED = (0.2, 0.45), (0.9, 0.82)
SPECK_MASS, FAINT_SCORE = (-3.0, -5.0), 0.75
HANDOVER_FRAMES, HANDOVER_STEP, HANDOVER_GROWTH = 3.5, 0.8, 2.0
"""The step is in the larger one's sizes."""


def doubts(table: Table) -> Array:
    """To be taken off each group's logit. `table` has their `object_features`."""
    # It differs from the plate, but neither its points nor its box go anywhere.
    light = table["has_plate"] * _fits(table["belief"], UNSEEN_MOTION) * _fits(table["travel_with_plate"], SHORT_TRAVEL)
    # It flees from the middle of a travelling camera's picture, and the finder is not sure of it.
    roadside = _fits(table["fleeing"], FLEEING) * _fits(table["score"], HALF_BELIEVED)
    # It is faint, comes from nowhere or vanishes, while something far larger lasts.
    speck = _fits(table["mass_to_heaviest"], SPECK_MASS) * ((table["loose_ends"] > 0) | (table["score"] < FAINT_SCORE))
    return DOUBT * np.max([light, roadside, speck], axis=0)


def sets_off_or_stops(groups: Table, pairs: Array, features: Table) -> Array:
    """Whether one of two groups rests, and a far traveller begins or ends just there. Alone, it would seem light."""
    travels = groups["travel_with_plate"]
    rests, goes_far = (groups["belief"] < UNSEEN_MOTION[0]) & (travels < 0), travels > SHORT_TRAVEL[0]
    takes_over = features["follows"] & (np.abs(np.sinh(features["gap"])) <= HANDOVER_FRAMES)
    is_in_place = (features["step"] < np.log(HANDOVER_STEP)) & (features["size_step"] < np.log(HANDOVER_GROWTH))
    return rests[pairs].any(axis=1) & goes_far[pairs].any(axis=1) & takes_over & is_in_place


def _fits(values: Array, span: tuple[float, float]) -> Array:
    return np.clip((values - span[0]) / (span[1] - span[0]), 0, 1)
