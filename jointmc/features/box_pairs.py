"""The features behind the papers' logistic edges between pedestrians. Lengths are in box heights."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import containment, iou
from jointmc.features.appearance import trajectory_features
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.spatial import nearby_pairs
from jointmc.features.table import Table, length, log

FADING = ("across", "down", "height_change", "iou", "rival_low", "rival_high")
"""Geometry means less as time passes, and more when nothing else is known."""


def steady_states(boxes: Boxes) -> Array:
    states = boxes.states.copy()
    states[:2] -= boxes.camera.path[boxes.detections.frames].T if boxes.camera else 0
    return states


def pairs_within_reach(boxes: Boxes, gaps: Array, reach: float, speed: float) -> Array:
    """Pairs `gaps` steps apart, within `reach` heights plus `speed` heights a second."""
    distances = boxes.detections.boxes[:, 3:] * (reach + speed * gaps / boxes.rate)
    return nearby_pairs(boxes.times, steady_states(boxes)[0].astype(float), distances, gaps)


def pair_features(boxes: Boxes, pairs: Array) -> Table:
    """What needs frames is 0 without them."""
    (a, b), states = pairs.T, steady_states(boxes)
    first, second, gap = states[:, a], states[:, b], boxes.times[b] - boxes.times[a]
    shift, growth = (second[:2] - first[:2]) / np.exp((first[3] + second[3]) / 2), np.abs(second[2:] - first[2:])
    misfit = log(np.hypot(length(shift * [[1], [0.5]]), growth[1] / 3), 0.03)
    margins = [_margins(misfit, end * (gap.max(initial=0) + 1) + gap).clip(-3, 3) for end in (a, b)]
    features = {
        "same_frame": gap == 0,
        "steps": np.log(np.maximum(gap, 1)),
        "seconds": np.log(np.maximum(gap, 1) / boxes.rate),
        "across": log(shift[0], 0.03),
        "down": log(shift[1], 0.03),
        "width_change": growth[0],
        "height_change": growth[1],
        "iou": iou(boxes_of(first), boxes_of(second)),
        "containment": containment(boxes_of(first), boxes_of(second)),
        "crowding": np.maximum(boxes.crowding[a], boxes.crowding[b]),
        "weaker": np.minimum(boxes.ranks[a], boxes.ranks[b]),
        "stronger": np.maximum(boxes.ranks[a], boxes.ranks[b]),
        "rival_low": np.minimum(*margins),
        "rival_high": np.maximum(*margins),
        "colour": np.zeros(len(a)),
        **trajectory_features(boxes, pairs),
    }
    if boxes.looks and boxes.descriptors is not None:
        apart = ((boxes.descriptors[a] - boxes.descriptors[b]) ** 2).sum(axis=1)
        features["colour"] = log(apart / (boxes.descriptors.var(axis=0).sum() + 1e-9), 0.02)
    for name in FADING:
        features |= {f"{name} x {other}": features[name] * features[other] for other in ("steps", "seen")}
    return features


def _margins(misfit: Array, groups: Array) -> Array:
    """By how much each pair fits worse than the best other pair of its group."""
    best, runner_up = np.full((2, groups.max(initial=0) + 1), np.inf, misfit.dtype)
    np.minimum.at(best, groups, misfit)
    wins = misfit == best[groups]
    np.minimum.at(runner_up, groups[~wins], misfit[~wins])
    return misfit - np.where(wins, runner_up[groups], best[groups])
