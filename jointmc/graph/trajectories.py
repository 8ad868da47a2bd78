"""Learned edges between trajectories."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.logits import probability
from jointmc.features.distances import pair_distances
from jointmc.features.foreground import STILL, ForegroundFeatures, Neighbours, unit_of
from jointmc.graph.asynchronous import Continuation, continuations
from jointmc.graph.builders import LowLevel
from jointmc.graph.edges import Edges
from jointmc.graph.neighbours import Neighbourhood, neighbour_pairs
from jointmc.motion.points import CUES, Motion
from jointmc.multicut import solve
from jointmc.potentials.paper import clip_costs, cost_of_cut_probability
from jointmc.potentials.scorers import Scorers

VARIATION_FLOOR = 0.1
SEGMENT_BIAS, SEGMENT_WEIGHT, SEGMENT_CONTINUATION = 2.0, 0.18, 0.5
"""The costs of a first multicut by motion alone, like MC's, whose segments give the models context."""


@dataclass(frozen=True)
class LearnedTrajectoryEdges:
    neighbourhood: Neighbourhood
    continuation: Continuation
    continuation_weight: Annotated[float, Meta(ge=0)]
    correlation: Annotated[float, Meta(ge=0, le=1)]

    def build(self, motion: Motion, scorers: Scorers) -> LowLevel:
        neighbours = self.neighbours(motion)
        return self.given(motion, neighbours, self.foreground(motion, neighbours, scorers), scorers)

    def foreground(self, motion: Motion, neighbours: Neighbours, scorers: Scorers) -> Array:
        """Each trajectory's logit of lying on an object."""
        described = ForegroundFeatures(motion, neighbours)
        logits = scorers.ask("foreground", motion, described.own)
        for role in ("context_1", "context_2"):
            logits = scorers.ask(role, motion, described.in_context(logits))
        return logits

    def given(self, motion: Motion, neighbours: Neighbours, logits: Array, scorers: Scorers) -> LowLevel:
        """The edges, for these logits of lying on an object."""
        belief, parts = probability(logits), []
        for role, pairs, describe in (
            ("trajectory_pairs", neighbours.pairs, _pair_features),
            ("continuations", neighbours.continued, _continuation_features),
        ):
            # Whether two trajectories are on the same object matters only if both may be on one.
            asked = np.flatnonzero(belief[pairs[:, 0]] * belief[pairs[:, 1]] > 0.02)
            alike = neighbours.segments[pairs[:, 0]] == neighbours.segments[pairs[:, 1]]
            features = describe(motion, neighbours, asked, logits) | {"same_segment": alike[asked]}
            same_object = scorers.ask(role, (motion, pairs[asked]), features)
            parts.append(_edges(pairs, belief, np.float32(self.correlation) * alike, asked, same_object))
        together, following = parts
        return LowLevel(
            Edges.join(together, Edges(following.pairs, following.costs * self.continuation_weight)), logits
        )

    def neighbours(self, motion: Motion) -> Neighbours:
        unit = unit_of(motion)
        pairs = neighbour_pairs(motion, self.neighbourhood, unit)
        continued, misses = continuations(motion, self.continuation, unit)
        distances = pair_distances(motion, pairs, VARIATION_FLOOR * unit)
        by_motion = Edges.join(
            Edges(pairs, clip_costs(SEGMENT_BIAS - SEGMENT_WEIGHT * distances.motion)),
            Edges(continued, np.full(len(continued), SEGMENT_CONTINUATION)),
        )
        segments = solve(by_motion.pairs, by_motion.costs, node_count=len(motion.trajectories)).labels
        return Neighbours(pairs, distances, continued, misses, segments)


def _edges(pairs: Array, belief: Array, correlation: Array, asked: Array, same_object: Array) -> Edges:
    """Two trajectories belong together if both are background, or both are on objects and on the same."""
    one, other = belief[pairs[:, 0]], belief[pairs[:, 1]]
    both = one * other + correlation * (np.minimum(one, other) - one * other)
    cut = one + other - 2 * both
    cut[asked] += both[asked] * probability(-same_object)
    return Edges(pairs, cost_of_cut_probability(cut))


def _shared_features(motion: Motion, pairs: Array, logits: Array) -> tuple[dict[str, Array], Array]:
    """Also returns the faster one's speed against the camera, which is the scale of their differences."""
    trajectories = motion.trajectories
    speeds = np.add.reduceat(motion.cues[:, CUES.index("residual")], trajectories.offsets[:-1]) / trajectories.lengths
    both = (speeds + 4 * STILL * unit_of(motion)).astype(np.float32)[pairs.T]
    faster = both.max(axis=0)
    return {"less_foreground": logits[pairs.T].min(axis=0), "speed_ratio": both.min(axis=0) / faster}, faster


def _pair_features(motion: Motion, neighbours: Neighbours, rows: Array, logits: Array) -> dict[str, Array]:
    pairs, distances = neighbours.pairs[rows], neighbours.distances.select(rows)
    features, speed = _shared_features(motion, pairs, logits)
    unit = np.float32(unit_of(motion))
    spatial = distances.spatial + 4 * unit
    return features | {
        "log_steps": np.log(np.minimum(distances.steps, 30)),
        "log_motion": np.log(distances.motion + 0.05),
        "mean": np.sqrt(distances.mean / speed),
        "drift": np.sqrt(distances.drift / distances.steps / speed),
        "log_strain": np.log(distances.drift / spatial + 0.01),
        "log_spatial": np.log(spatial / unit),
        "log_colour": np.log(distances.colour + 20),
        "bridge": _bridges(motion, pairs, probability(logits)),
    }


def _bridges(motion: Motion, pairs: Array, belief: Array) -> Array:
    """The least belief in an object on the line between two trajectories, against their own: a gap parts them."""
    trajectories, cell = motion.trajectories, max(motion.sampling, 8 * unit_of(motion))
    shape = (len(motion.steps), int(motion.height / cell) + 1, int(motion.width / cell) + 1)

    def cells(frames: Array, points: Array) -> Array:
        x, y = (points / cell).astype(np.int32).T
        return (frames * shape[1] + y) * shape[2] + x

    occupied, size = cells(trajectories.point_frames(), trajectories.points), int(np.prod(shape))
    # A cell without points says nothing against a bridge.
    raster = (np.bincount(occupied, np.repeat(belief, trajectories.lengths), size) + 0.07) / (
        np.bincount(occupied, minlength=size) + 0.1
    )
    starts, ends = trajectories.starts[pairs.T], (trajectories.starts + trajectories.lengths - 1)[pairs.T]
    first, last, total = starts.max(axis=0), ends.min(axis=0), np.zeros(len(pairs))
    for frames in (first, (first + last) // 2, last):
        one, other = trajectories.points.take(trajectories.offsets[pairs.T] + frames - starts, axis=0)
        total += np.min([raster[cells(frames, one + share * (other - one))] for share in (0.3, 0.5, 0.7)], axis=0)
    return np.minimum(total / 3 / belief[pairs.T].min(axis=0), 1)


def _continuation_features(motion: Motion, neighbours: Neighbours, rows: Array, logits: Array) -> dict[str, Array]:
    pairs, misses = neighbours.continued[rows], neighbours.misses[rows]
    trajectories, (a, b) = motion.trajectories, pairs.T
    features, speed = _shared_features(motion, pairs, logits)
    first, last, steps = trajectories.offsets[:-1], trajectories.offsets[1:] - 1, trajectories.lengths - 1
    velocities = (trajectories.points[last] - trajectories.points[first]) / np.maximum(steps, 1)[:, None]
    colours = motion.lab[last[a], :3].astype(np.float32) - motion.lab[first[b], :3]
    return features | {
        "log_miss": np.log(misses / unit_of(motion) + 1),
        "turn": np.sqrt(np.hypot(*(velocities[a] - velocities[b]).T) / speed),
        "log_steps": np.log(np.clip(np.minimum(steps[a], steps[b]), 1, 30)),
        "log_colour": np.log(np.linalg.norm(colours, axis=1) + 5),
    }
