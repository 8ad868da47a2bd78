"""Chains as paths with a box at every step, and the features that say how to smooth each box and whether to keep it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array, offsets_of, ranges
from jointmc.core.boxes import area
from jointmc.features.along import local_means, smooth_curves
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.calibration import FLOOR, Calibration, jitter_of
from jointmc.features.chains import Chains
from jointmc.features.classes import Classes
from jointmc.features.overlaps import largest_of, overlapping_pairs
from jointmc.features.table import Table, length, log

STIFFNESSES = (0.5, 6.0, 80.0, 1500.0)
LEAST_JITTER = 1e-3
SCORE_BINS = 12


@dataclass(frozen=True)
class Paths:
    boxes: Boxes
    chains: Chains
    """Its rows are the detection at each place or, in a gap, the one before it."""
    following: Array
    """The detection at each place or, in a gap, the one after it."""
    lags: Array
    """The steps since the last detection: 0 where there is one."""

    @staticmethod
    def of(boxes: Boxes, chains: Chains, longest_gap: float) -> Paths:
        """Fills the gaps of at most `longest_gap` steps."""
        gaps = np.diff(boxes.times[chains.rows], append=0)
        spans = np.where(~np.roll(chains.starts, -1) & (gaps <= longest_gap + 1), gaps, 1)
        before, lags = np.repeat(np.arange(len(spans)), spans), ranges(np.zeros_like(spans), spans)
        filled = Chains(chains.rows[before], offsets_of(spans)[chains.offsets])
        return Paths(boxes, filled, chains.rows[before + (lags > 0)], lags)

    @cached_property
    def times(self) -> Array:
        return self.boxes.times[self.chains.rows] + self.lags

    @cached_property
    def frames(self) -> Array:
        return self.boxes.detections.frames[self.chains.rows] + self.lags * self.boxes.step

    @cached_property
    def detected(self) -> Array:
        return self.lags == 0

    @cached_property
    def gaps(self) -> Array:
        return np.maximum(self.boxes.times[self.following] - self.boxes.times[self.chains.rows], 1)

    @cached_property
    def runs(self) -> Chains:
        """The chains, cut at the gaps that stay open."""
        return self.chains.cut_before(np.diff(self.times, prepend=0) != 1)

    def between(self, values: Array) -> Array:
        """The detections' values, along the last axis, at every place: on a straight line through the gaps."""
        before, after = values.take(self.chains.rows, axis=-1), values.take(self.following, axis=-1)
        return before + (after - before) * (self.lags / self.gaps).astype(np.float32)

    @cached_property
    def states(self) -> Array:
        return self.between(self.boxes.states)

    @cached_property
    def units(self) -> Array:
        """(4, places): what makes a change of state relative to the box's size."""
        return np.concatenate([np.exp(-self.states[2:]), np.ones_like(self.states[2:])])

    @cached_property
    def jitters(self) -> tuple[Array, Array]:
        """The detector's jitter in each state, relative to the box: (4, 1) in the video, and (4, places) locally."""
        jitter = jitter_of(self.runs, self.states, self.detected & np.roll(self.detected, 1)) * self.units
        known = ~np.isnan(jitter[0])
        sample = jitter[:, np.flatnonzero(known)[:: len(known) // 5000 + 1]]
        usual = (
            np.quantile(sample, 0.68, axis=1, keepdims=True).astype(np.float32) if known.any() else jitter[:, :1] > 0
        )
        local = local_means(self.runs.offsets, np.vstack([np.where(known, jitter, 0), known]), 8)
        floor, doubt = np.float32(LEAST_JITTER), np.float32(0.05)
        return usual + floor, (local[:4] + doubt * usual) / (local[4] + doubt) + floor

    @cached_property
    def gap_features(self) -> Table:
        nearest = np.minimum(self.lags, self.gaps - self.lags).astype(np.float32)
        offsets, owners = self.runs.offsets, self.runs.owners
        places = np.arange(len(owners))
        to_end = np.minimum(places - offsets[owners], offsets[owners + 1] - 1 - places)
        return {
            "filled": ~self.detected,
            "gap": np.log(self.gaps.astype(np.float32)),
            "into_gap": np.log1p(nearest),
            "to_end": np.log1p(np.minimum(to_end, 30).astype(np.float32)),
            "rate": np.full(len(owners), np.log(self.boxes.rate), np.float32),
        }


def smoothing_features(paths: Paths, calibration: Calibration, quality: Array) -> tuple[Table, Array]:
    """A row for each place along x, then for each along y; and the (2, rows) scales of its centre and its size.

    The features are the offsets of ever stiffer curves from the box, so a scorer can weigh them against the jitter.
    """
    boxes, offsets, states, count = paths.boxes, paths.runs.offsets, paths.states, len(paths.lags)
    own = paths.between(quality)
    weights = paths.detected * (own + np.float32(0.1)) ** 2
    steps, firsts = np.unique(boxes.times, return_index=True)
    camera = np.array([np.interp(paths.times, steps, axis[firsts]) for axis in calibration.camera], np.float32)
    channels = np.concatenate([states, states[:2] - camera])
    curves = np.array([smooth_curves(offsets, channels, weights, stiffness) - channels for stiffness in STIFFNESSES])
    curves[:, :2] *= paths.units[:2]
    curves[:, 4:] *= paths.units[:2]
    centre, size, steady = curves.reshape(len(STIFFNESSES), 3, 2 * count).swapaxes(0, 1)
    usual, local = (np.broadcast_to(jitter, (4, count)).reshape(2, -1) for jitter in paths.jitters)
    scales = local + np.array(
        [np.abs(centre).mean(axis=0) + np.abs(steady).mean(axis=0) / 2, np.abs(size).mean(axis=0)]
    )
    shared = paths.gap_features | {
        "quality": own,
        "against_neighbours": own - local_means(offsets, own[None], 3)[0],
        "crowding": paths.between(boxes.crowding),
        "border": boxes.border_distances(states),
    }
    features = {name: np.tile(values, 2) for name, values in shared.items()}
    features["vertical"] = np.arange(2 * count) >= count
    for row, name in enumerate(("centre", "size")):
        features |= {f"{name}_scale": np.log(scales[row]), f"{name}_jitter": np.log(local[row])}
        features[f"{name}_usual_jitter"] = np.log(usual[row])
    for number in range(len(STIFFNESSES)):
        features[f"centre_{number}"], features[f"steady_{number}"] = (
            centre[number] / scales[0],
            steady[number] / scales[0],
        )
        features[f"size_{number}"] = size[number] / scales[1]
        features[f"other_size_{number}"] = np.roll(features[f"size_{number}"], count)
    return features, scales


def box_features(paths: Paths, states: Array, calibration: Calibration, classes: Classes) -> Table:
    """Is the box at each place on an object that no better box is on? `states` may be smoothed."""
    boxes, chains, detected = paths.boxes, paths.chains, paths.detected.astype(np.float32)
    strengths, ranks = paths.between(boxes.strengths), paths.between(boxes.ranks)
    counts = (chains.mean(detected) * chains.lengths).astype(np.float32)
    log_counts = np.log(np.minimum(counts, 300))[chains.owners]
    standing = local_means(chains.offsets, (strengths * detected)[None], 4)[0] + np.float32(0.03) * log_counts
    covers = _cover_features(paths, states, standing, classes)
    certainty = -np.log(np.float32(1.005) - strengths)
    along = {"strength": strengths, "certainty": certainty, "rank": ranks, "detected": detected, **covers}
    stacked = np.array(list(along.values()))
    features = along | paths.gap_features
    for name, means in (
        ("near", local_means(chains.offsets, stacked, 3)),
        ("chain", chains.mean(stacked).take(chains.owners, axis=1)),
    ):
        features |= {f"{name}_{key}": values for key, values in zip(along, means, strict=True)}
    usual, local = paths.jitters
    curve = smooth_curves(paths.runs.offsets, paths.states, detected, STIFFNESSES[2])
    off_curve = (paths.states - curve) * paths.units
    crossed = (boxes.states.take(paths.following, axis=1) - boxes.states.take(chains.rows, axis=1)) * paths.units
    first, last = boxes.times[chains.firsts], boxes.times[chains.lasts]
    cut_short = (first <= boxes.times[0] + 1).astype(np.float32) + (last >= boxes.times[-1] - 1)
    bins = (ranks * np.float32(SCORE_BINS - 0.01)).astype(np.intp)
    lasting = np.bincount(bins, log_counts * detected) / (np.bincount(bins, detected) + 1e-3)
    return features | {
        "boxes": log_counts,
        "share_of_video": np.log(counts / (boxes.times[-1] - boxes.times[0] + 1) + 0.1)[chains.owners],
        "cut_short": cut_short[chains.owners],
        "peak_strength": np.maximum.reduceat(strengths, chains.offsets[:-1])[chains.owners],
        "lasting_at_this_score": lasting.astype(np.float32)[bins],
        "usual_strength": np.full(len(ranks), np.average(boxes.strengths[chains.rows], weights=log_counts + 0.01)),
        "centre_jitter": log(length(local[:2]), FLOOR / 2),
        "size_jitter": log(length(local[2:]), FLOOR / 2),
        "usual_jitter": np.full(len(ranks), np.log(usual.sum() + FLOOR)),
        "off_centre": log(length(off_curve[:2]), FLOOR),
        "off_size": log(length(off_curve[2:]), FLOOR),
        "shrunk": np.clip(states[2] + states[3] - local_means(chains.offsets, states[2:3] + states[3:], 15)[0], -1, 1),
        "crossed": log(length(crossed[:2]), FLOOR),
        "grown": log(length(crossed[2:]), FLOOR),
        "usual_miss": calibration.errors_at(paths.gaps)[1],
        "border": boxes.border_distances(states),
    }


def _cover_features(paths: Paths, states: Array, standing: Array, classes: Classes) -> dict[str, Array]:
    """Doubles and parts of bodies lie on a box of higher standing, whose class could be theirs."""
    boxes, count = boxes_of(states), len(standing)
    pairs, common = overlapping_pairs(paths.times, boxes)
    alike = classes.may_be_one(*paths.chains.rows[pairs.T])
    (one, other), common = pairs[alike].T, common[alike]
    weaker = np.where(standing[one] < standing[other], one, other)
    stronger, areas = one + other - weaker, area(boxes)
    overlaps = common / (areas[one] + areas[other] - common)
    return {
        "doubled": largest_of(weaker, overlaps, count),
        "inside": largest_of(weaker, common / areas[weaker], count),
        "around": largest_of(weaker, common / areas[stronger], count),
        "leading": largest_of(stronger, overlaps, count),
    }
