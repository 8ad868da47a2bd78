"""How likely each trajectory is to lie on a moving object: first from its own motion, then in context."""

from dataclasses import dataclass

import cv2
import numba
import numpy as np

from jointmc.core.arrays import Array, rows_of
from jointmc.core.logits import probability, soft_logit
from jointmc.features.colours import blurred, colour_bins, colour_counts, colour_evidence
from jointmc.features.distances import Distances
from jointmc.motion.camera import MAPS
from jointmc.motion.points import CUES, Motion

KEPT = (
    *("log_steps", "variation", "disagreement", "texture", "residual_over_noise"),
    *("segment_share", "segment_rim", "segment_steps"),
)
"""The features that are looked at again in context."""
STILL = 0.05
"""Motion below this many units a frame is noise in any video."""
MOST_PARALLAX = 30
"""Parallax explains no motion above this many times the frame's median."""
SAMPLES = 6
"""A trajectory is described by this many of its points, spread over its life."""


@dataclass(frozen=True)
class Neighbours:
    pairs: Array
    distances: Distances
    continued: Array
    misses: Array
    """The asynchronous pairs, and how far each start is from where the end was heading."""
    segments: Array
    """Each trajectory's cluster by motion alone."""


def unit_of(motion: Motion) -> float:
    """Lengths are measured in pixels of a 480p frame, so that the fits hold at any size."""
    return float(np.sqrt(motion.width * motion.height / (854 * 480)))


def signal_levels(motion: Motion) -> Array:
    """Per frame and map, (noise, signal): the median and the 98th percentile, smoothed over time."""
    levels = motion.steps["levels"].copy()
    levels[:, 1, 1] = _off_the_scenery(levels[:, 1, 1], levels[:, 1, 0], levels[:, 0, 0])
    levels = np.log(levels.reshape(len(levels), -1) + STILL * unit_of(motion))
    smooth = cv2.GaussianBlur(levels, (1, 0), sigmaX=0.1, sigmaY=2, borderType=cv2.BORDER_REPLICATE)
    return np.exp(smooth).reshape(-1, 2, len(MAPS))


def _off_the_scenery(epipolar: Array, residual: Array, noise: Array) -> Array:
    """Where a still or panning camera shows no parallax, any epipolar geometry fits, even the objects' own."""
    return np.maximum(epipolar, residual - MOST_PARALLAX * noise)


class ForegroundFeatures:
    def __init__(self, motion: Motion, neighbours: Neighbours) -> None:
        trajectories = motion.trajectories
        ages = ((np.arange(SAMPLES) + 0.5) / SAMPLES * (trajectories.lengths[:, None] - 1)).astype(np.int32)
        points, frames = trajectories.offsets[:-1, None] + ages, trajectories.starts[:, None] + ages
        self.own = _own_features(motion, points, frames)
        self.own |= _segment_features(motion, neighbours.segments, self.own)
        self._context = _Context(motion, neighbours, points, frames)

    def in_context(self, logits: Array) -> dict[str, Array]:
        return {name: self.own[name] for name in KEPT} | {"own": logits} | self._context.features(probability(logits))


def _own_features(motion: Motion, points: Array, frames: Array) -> dict[str, Array]:
    unit, levels = unit_of(motion), np.log(signal_levels(motion))
    cues, (on_smooth, on_lines) = motion.cues.take(points, axis=0), map(CUES.index, ("residual", "epipolar"))
    cues[..., on_lines] = _off_the_scenery(
        cues[..., on_lines], cues[..., on_smooth], motion.steps["levels"][frames, 0, 0]
    )
    cues = np.log(cues + np.float32(STILL * unit))
    features = {"log_steps": np.log(np.clip(motion.trajectories.lengths - 1, 1, 20))}
    for index, name in enumerate(MAPS):
        values = cues[..., CUES.index(name)]
        features[f"{name}_over_noise"] = (values - levels[:, 0, index][frames]).mean(axis=1)
        features[f"{name}_over_signal"] = (values - levels[:, 1, index][frames]).mean(axis=1)
    residual = cues[..., CUES.index("residual")]
    for name in ("variation", "disagreement"):
        features[name] = (cues[..., CUES.index(name)] - residual).mean(axis=1)
    features["unsteady"] = residual.std(axis=1)
    features["texture"] = np.log(motion.lab[:, 3][points].mean(axis=1) + 4)
    return features


def _segment_features(motion: Motion, segments: Array, own: dict[str, Array]) -> dict[str, Array]:
    trajectories = motion.trajectories
    sizes = np.bincount(segments, trajectories.lengths)

    def mean(values: Array) -> Array:
        return (np.bincount(segments, trajectories.lengths * values) / sizes)[segments]

    return {
        "segment_share": np.log(sizes / sizes.sum() + 3e-4)[segments],
        "segment_rim": np.sqrt(mean(trajectories.near_border(motion.width, motion.height))),
        "segment_steps": mean(own["log_steps"]),
        "segment_barrier": mean(own["barrier_over_noise"]),
        "segment_epipolar": mean(own["epipolar_over_noise"]),
    }


class _Context:
    """What the trajectories around one, and those of its colour, are believed to be."""

    def __init__(self, motion: Motion, neighbours: Neighbours, points: Array, frames: Array) -> None:
        trajectories, distances, unit = motion.trajectories, neighbours.distances, unit_of(motion)
        self.count, self.neighbours = len(trajectories), neighbours
        self.mass = np.sqrt(np.minimum(trajectories.lengths - 1, 20)).astype(np.float32)
        self.lengths = trajectories.lengths
        signal = signal_levels(motion)[:, 1, MAPS.index("residual")][frames].mean(axis=1)
        near = 1 / (1 + (distances.spatial / np.float32(2 * max(motion.sampling, 8 * unit))) ** 2)
        moves_alike = 1 / (1 + (distances.mean / (np.float32(0.12) * signal[neighbours.pairs[:, 0]])) ** 2) ** 2
        looks_alike = 1 / (1 + (distances.colour / 40) ** 2) ** 2
        self.kernels = {
            "near": near**2,
            "wide": np.ones_like(near),
            "moves_alike": moves_alike,
            "looks_alike": looks_alike * near,
            "all_alike": looks_alike * moves_alike,
        }
        self.unlike = np.log1p(distances.motion)
        self.totals = {name: self._summed(neighbours.pairs, w, self.mass) for name, w in self.kernels.items()}
        self.colours = colour_bins(motion.lab.take(points, axis=0))
        cell = 40 * unit
        self.shape = (len(motion.steps) // 3 + 1, int(motion.height / cell) + 1, int(motion.width / cell) + 1)
        cells = (trajectories.points / cell).astype(np.int32)
        self.cells = np.ravel_multi_index((trajectories.point_frames() // 3, cells[:, 1], cells[:, 0]), self.shape)
        self.owners, self.points = rows_of(trajectories.offsets), points
        self.crowd = np.bincount(self.cells, minlength=int(np.prod(self.shape))).reshape(self.shape)

    def features(self, belief: Array) -> dict[str, Array]:
        pairs, weighted, features = self.neighbours.pairs, belief * self.mass, {}
        for name, weights in self.kernels.items():
            features[name] = soft_logit(
                (self._summed(pairs, weights, weighted) + 0.1 * belief) / (self.totals[name] + 0.1)
            )
        continued, ones = self.neighbours.continued, np.ones(len(self.neighbours.continued), np.float32)
        features["continued"] = soft_logit(
            (self._summed(continued, ones, weighted) + belief) / (self._summed(continued, ones, self.mass) + 1)
        )
        segments = self.neighbours.segments
        in_segment = np.bincount(segments, belief * self.lengths) / np.bincount(segments, self.lengths)
        features["segment"] = soft_logit(in_segment)[segments]
        # The camera's model is global, but the background next door also shows the parallax here.
        scenery = (1 - belief) ** 2 * self.mass
        company = self._summed(pairs, self.kernels["wide"], scenery) + 0.3
        features["against_scenery"] = self._summed(pairs, self.unlike, scenery) / company
        occupied = np.bincount(self.cells, belief[self.owners], self.crowd.size).reshape(self.shape)
        region = blurred(occupied, (1.5, 1.5, 1.5)) / (blurred(self.crowd, (1.5, 1.5, 1.5)) + 1e-3)
        around = region.ravel()[self.cells[self.points]].mean(axis=1)
        peak = region.max(axis=(1, 2), keepdims=True)
        features["region"] = soft_logit(around)
        features["region_to_peak"] = (region / (peak + 1e-3)).ravel()[self.cells[self.points]].mean(axis=1)
        features["colour"] = self._colour_evidence(belief, 1 - belief)
        features["local_colour"] = self._colour_evidence(belief * around, (1 - belief) * around)
        return features

    def _summed(self, pairs: Array, weights: Array, values: Array) -> Array:
        """Each trajectory's weighted sum of its partners' values."""
        return _sums_over_partners(pairs, weights.astype(np.float32, copy=False), values.astype(np.float64))

    def _colour_evidence(self, on_object: Array, elsewhere: Array) -> Array:
        """The log likelihood ratio of each trajectory's colours."""
        counts = (colour_counts(self.colours, np.repeat(one * self.lengths, SAMPLES)) for one in (on_object, elsewhere))
        return colour_evidence(*counts)[self.colours].mean(axis=1)


@numba.njit(cache=True, nogil=True)
def _sums_over_partners(pairs: Array, weights: Array, values: Array) -> Array:
    sums = np.zeros(len(values))
    for row in range(len(pairs)):
        one, other = pairs[row, 0], pairs[row, 1]
        sums[one] += weights[row] * values[other]
        sums[other] += weights[row] * values[one]
    return sums
