"""Does a chain pass from one object to another near this place? It turns, grows or changes its looks in company."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.along import local_means, smooth_curves
from jointmc.features.appearance import trajectory_features
from jointmc.features.boxes import boxes_of
from jointmc.features.calibration import Calibration
from jointmc.features.overlaps import covered_shares
from jointmc.features.paths import Paths
from jointmc.features.table import Table, length, log

GHOST_STEPS = np.arange(1, 9)
"""A chain that ends or starts may be hidden in another chain's box for this long."""
SPANS = {"near": 4, "far": 12}
CARRIED = (
    *("gap", "rate", "near_detected", "near_strength", "chain_strength", "boxes", "to_end", "border"),
    *("doubled", "leading", "inside", "around", "near_doubled", "near_leading", "near_inside", "near_around"),
    *("centre_jitter", "size_jitter", "usual_jitter", "off_centre", "off_size", "shrunk"),
)
"""The features of a box that count here too."""


def switch_features(paths: Paths, calibration: Calibration, of_boxes: Table) -> Table:
    offsets, owners, states = paths.runs.offsets, paths.runs.owners, paths.states.copy()
    states[:2] -= paths.between(calibration.camera)
    curve, places = smooth_curves(offsets, states, paths.detected, 3.0), np.arange(len(owners))
    company = np.array([_ghost_cover(paths), np.maximum(of_boxes["inside"], of_boxes["around"]), of_boxes["leading"]])
    features = {name: of_boxes[name] for name in CARRIED}
    features["usual_miss"] = np.full(len(places), calibration.errors[1, 3])
    for name, span in SPANS.items():
        before, after = np.maximum(places - span, offsets[owners]), np.minimum(places + span, offsets[owners + 1] - 1)
        arriving = (curve - curve.take(before, axis=1)) * paths.units
        leaving = (curve.take(after, axis=1) - curve) * paths.units
        across = paths.chains.rows[np.column_stack([before, after])]
        around = local_means(offsets, np.vstack([company, paths.detected]), span)
        features |= {
            f"{name}_turn_across": log(leaving[0] - arriving[0], 0.03),
            f"{name}_turn_down": log(leaving[1] - arriving[1], 0.03),
            f"{name}_travel": log(length(arriving[:2]) + length(leaving[:2]), 0.03),
            f"{name}_widening": log(arriving[2] + leaving[2], 0.02),
            f"{name}_growing": log(arriving[3] + leaving[3], 0.02),
            f"{name}_bulge": arriving[2] - leaving[2],
            f"{name}_new_looks": _change_of_looks(paths, before, after),
            **{f"{name}_{key}": values for key, values in trajectory_features(paths.boxes, across).items()},
            **{f"{name}_company_{number}": values for number, values in enumerate(around)},
        }
    return features | {"has_looks": np.full(len(places), paths.boxes.descriptors is not None)}


def _ghost_cover(paths: Paths) -> Array:
    firsts, lasts, boxes = paths.runs.offsets[:-1], paths.runs.offsets[1:] - 1, boxes_of(paths.states)
    times = np.concatenate([paths.times[firsts, None] - GHOST_STEPS, paths.times[lasts, None] + GHOST_STEPS]).ravel()
    order = np.argsort(times)
    ghosts = boxes[np.concatenate([firsts, lasts])[order // len(GHOST_STEPS)]]
    return covered_shares(times[order], ghosts, paths.times, boxes)


def _change_of_looks(paths: Paths, before: Array, after: Array) -> Array:
    """Against the video's usual change over the same time; 0 without descriptors."""
    if paths.boxes.descriptors is None:
        return np.zeros(len(before), np.float32)
    looks = local_means(paths.runs.offsets, paths.boxes.descriptors[paths.chains.rows].T, 2)
    change = np.log(((looks.take(after, axis=1) - looks.take(before, axis=1)) ** 2).sum(axis=0) + 1e-4)
    return change - np.median(change)
