"""Paths with a box in every frame, also before their first detection and after their last, and what the detections
that the trajectories carry there say of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array, offsets_of, ranges
from jointmc.core.boxes import area, intersection
from jointmc.core.logits import soft_logit
from jointmc.features.along import local_means
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.chains import Chains
from jointmc.features.meetings import carried_to, overlap
from jointmc.features.overlaps import largest_of, overlapping_pairs
from jointmc.features.paths import Paths
from jointmc.features.table import Table, log
from jointmc.motion.carrying import REACH

FURTHER_FRAMES = 4
"""A path is followed this far past the frames where the detector would have seen it next."""
WITNESSES = {"near": (1, 3.0), "wide": (4, 8.0)}
"""So many detections on either side are carried to a frame, and count half from this many frames away."""
LEAST_SCALE = 0.002


@dataclass(frozen=True)
class Followed:
    """A *place* is one run of a path in one frame."""

    paths: Paths
    chains: Chains
    """One for each run. Its rows are the place of `paths` in that frame, or the last one before it, or the first."""
    frames: Array
    smoothed: Array
    """(4, places of `paths`)."""

    @staticmethod
    def of(paths: Paths, smoothed: Array) -> Followed:
        boxes, runs = paths.boxes, paths.runs
        assert boxes.camera is not None
        firsts, lasts = runs.offsets[:-1], runs.offsets[1:] - 1
        starts, ends, shots = paths.frames[firsts], paths.frames[lasts], boxes.camera.shots
        further = min(boxes.step + FURTHER_FRAMES, REACH)
        lows = np.maximum(starts - further, np.searchsorted(shots, shots[starts]))
        highs = np.minimum(ends + further + 1, np.searchsorted(shots, shots[starts], side="right"))
        # Two runs of one path share the gap between them.
        split = np.flatnonzero(np.diff(paths.chains.owners[firsts]) == 0)
        middles = (ends[split] + starts[split + 1]) // 2 + 1
        highs[split], lows[split + 1] = np.minimum(highs[split], middles), np.maximum(lows[split + 1], middles)
        counts = highs - lows
        frames, owners = ranges(lows, counts), np.repeat(np.arange(len(runs)), counts)
        places = np.clip(firsts[owners] + (frames - starts[owners]) // boxes.step, firsts[owners], lasts[owners])
        return Followed(paths, Chains(places, offsets_of(counts)), frames.astype(np.int32), smoothed)

    @property
    def boxes(self) -> Boxes:
        return self.paths.boxes

    @cached_property
    def detected(self) -> Array:
        return self.paths.detected[self.chains.rows] & (self._lags == 0)

    @cached_property
    def beyond(self) -> Array:
        """Whether each place lies outside its run's detections."""
        is_last = np.roll(self.paths.runs.starts, -1)[self.chains.rows]
        return (self._lags < 0) | (is_last & (self._lags > 0))

    @cached_property
    def states(self) -> Array:
        """On the smoothed path; beyond it, where the nearest detections are carried."""
        return np.where(self.beyond, self._carried["near"], self.between(self.smoothed))

    @cached_property
    def units(self) -> Array:
        return np.concatenate([np.exp(-self.states[2:]), np.ones_like(self.states[2:])])

    def between(self, values: Array) -> Array:
        """From the places of `paths`, along the last axis."""
        places, progress = self.chains.rows, (self._lags * ~self.beyond / self.boxes.step).astype(np.float32)
        before, after = values.take(places, axis=-1), values.take(places + (progress > 0), axis=-1)
        return before + (after - before) * progress

    def correction_features(self) -> tuple[Table, Array]:
        """A row for each place along x, then for each along y; and the (2, rows) scales of its centre and its size."""
        count, line = len(self.frames), np.where(self.beyond, self.states, self.between(self.paths.states))
        candidates = self._carried | {"line": line}
        offsets = {name: ((one - self.states) * self.units).reshape(2, -1) for name, one in candidates.items()}
        scales = np.mean(np.abs(list(offsets.values())), axis=0) + np.float32(LEAST_SCALE)
        usual = np.broadcast_to(self.paths.jitters[0], (4, count)).reshape(2, -1)
        features = {name: np.tile(values, 2) for name, values in self._evidence.items()}
        for row, part in enumerate(("centre", "size")):
            features |= {f"{part}_{name}": offset[row] / scales[row] for name, offset in offsets.items()}
            features |= {f"{part}_scale": np.log(scales[row]), f"{part}_jitter": np.log(usual[row])}
        return features, scales

    def verdict_features(self, states: Array, verdicts: Array) -> Table:
        """`verdicts` say from the boxes alone how likely each place of `paths` is to be on an object."""
        assert self.boxes.carried is not None
        paths, boxes, verdict = self.paths, boxes_of(states), self.between(verdicts)
        order = np.argsort(self.frames, kind="stable")
        pairs, common = overlapping_pairs(self.frames[order], boxes[order])
        one, other = np.concatenate([order[pairs], order[pairs[:, ::-1]]]).T
        common, areas = np.tile(common, 2), area(boxes)
        standing = verdict + self.detected - self.beyond
        by_better = common * (standing[other] > standing[one]) * (verdict[other] > 0.5) * ~self.beyond[other]
        missed = np.average(~paths.detected, weights=verdicts + 1e-3)
        return self._evidence | {
            "verdict": soft_logit(verdict),
            "near_verdict": soft_logit(self.between(local_means(paths.runs.offsets, verdicts[None], 4)[0])),
            "doubled": largest_of(one, by_better / (areas[one] + areas[other] - common), len(boxes)),
            "hidden": largest_of(one, by_better / areas[one], len(boxes)),
            "in_view": intersection(boxes, np.array([0, 0, *self.boxes.carried.frame_size])) / areas,
            "usually_missed": np.full(len(boxes), np.log(missed + 0.005)),
            "on_carried": overlap(states, self._carried["wide"]),
        }

    @cached_property
    def _lags(self) -> Array:
        return self.frames - self.paths.frames[self.chains.rows]

    @cached_property
    def _detections(self) -> Chains:
        """Of each run."""
        return self.paths.runs.keep(self.paths.detected)

    @cached_property
    def _latest(self) -> Array:
        """For each place, the place among `_detections` of its run's latest. Before the first, it is one less."""
        return (np.cumsum(self.paths.detected) - 1)[self.chains.rows] - (self._lags < 0)

    def _witness(self, offset: int) -> tuple[Array, Array]:
        """The detection so many after each place's latest, or else its run's nearest; and whether there is one."""
        offsets, owners = self._detections.offsets, self.chains.owners
        places = np.clip(self._latest + offset, offsets[owners], offsets[owners + 1] - 1)
        return self._detections.rows[places], places == self._latest + offset

    @cached_property
    def _carried(self) -> dict[str, Array]:
        """For each choice of witnesses, the mean of their states in each place's frame."""
        boxes, means = self.boxes, {}
        for name, (count, half_lag) in WITNESSES.items():
            total, mass = np.zeros((4, len(self.frames)), np.float32), np.zeros(len(self.frames), np.float32)
            for rows, exists in map(self._witness, range(1 - count, count + 1)):
                states, likeness = carried_to(boxes, rows, self.frames)
                lags = (self.frames - boxes.detections.frames[rows]) / half_lag
                weights = exists * (boxes.strengths[rows] + 0.1) * (likeness**2 + 1e-3) / (1 + lags**2)
                total, mass = total + weights * states, mass + weights
            means[name] = (total / mass).astype(np.float32)
        return means

    @cached_property
    def _evidence(self) -> Table:
        """How far each place is from a detection, and how well the trajectories lead from one to the next there."""
        boxes, detections, frames = self.boxes, self._detections, self.boxes.detections.frames
        (before, _), (after, _) = self._witness(0), self._witness(1)
        lags = np.abs(self.frames - frames[[before, after]])
        (one, likeness), (other, other_likeness) = (carried_to(boxes, rows, self.frames) for rows in (before, after))
        # Each detection is carried to the next of its run; the last, to the one before it.
        places, is_last = np.arange(len(detections.rows)), np.roll(detections.starts, -1)
        partners = detections.rows[np.where(is_last, places - ~detections.starts, places + 1)]
        arrivals = overlap(carried_to(boxes, detections.rows, frames[partners])[0], boxes.states[:, partners])
        near_arrivals, latest = local_means(detections.offsets, arrivals[None], 3)[0], self._latest + (self._lags < 0)
        return {
            "detected": self.detected,
            "beyond": self.beyond,
            "step": np.full(len(lags[0]), np.log(boxes.step)),
            "nearer_lag": np.log1p(lags.min(axis=0)),
            "farther_lag": np.log1p(lags.max(axis=0)),
            "steps_beyond": self.beyond * np.minimum(lags.min(axis=0) / boxes.step, FURTHER_FRAMES),
            "nearer_likeness": np.where(lags[0] <= lags[1], likeness, other_likeness),
            "farther_likeness": np.where(lags[0] <= lags[1], other_likeness, likeness),
            "disagreement": log(1 - overlap(one, other), 0.03),
            "near_miss": log(1 - near_arrivals[latest], 0.03),
            "run_miss": log(1 - detections.mean(arrivals)[self.chains.owners], 0.03),
            "usual_miss": np.full(len(lags[0]), log(1 - np.median(arrivals), 0.03)),
            "crowding": np.maximum(boxes.crowding[before], boxes.crowding[after]),
            "boxes": np.log(np.minimum(detections.lengths, 30))[self.chains.owners],
        }
