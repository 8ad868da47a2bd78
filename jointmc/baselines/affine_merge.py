"""MC+pp: neighbouring clusters are merged while one affine motion explains both (2015, section 6)."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, rows_of
from jointmc.core.trajectories import Trajectories
from jointmc.graph.clustering import Solver
from jointmc.graph.edges import JointGraph

MOST_CLUSTERS = 256
"""Only the largest take part; the rest have too few points to fit a motion to."""
LEAST_STEPS = 12
NEAR = 24
"""Clusters are neighbours if two of their points are within this many pixels."""


@dataclass(frozen=True)
class AffineMerge:
    tolerance: Annotated[float, Meta(ge=0)]

    def cluster(self, graph: JointGraph, trajectories: Trajectories, solve: Solver) -> Array:
        labels = solve(graph)
        sizes = np.bincount(labels, trajectories.lengths - 1)
        large = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes >= LEAST_STEPS), MOST_CLUSTERS)]
        rank = np.full(len(sizes), -1)
        rank[large] = np.arange(len(large))
        moments = _moments(trajectories, rank[labels], len(large))
        ends = np.sort(rank[labels][graph.edges[_distances(trajectories, graph.edges) < NEAR]], axis=1)
        touching = np.unique(ends[(ends[:, 0] >= 0) & (ends[:, 0] != ends[:, 1])], axis=0)
        losses = {(a, b): _added_error(moments[a], moments[b]) for a, b in touching.tolist()}
        while losses and min(losses.values()) <= self.tolerance:
            kept, gone = min(losses, key=losses.__getitem__)
            moments[kept] += moments[gone]
            labels[labels == large[gone]] = large[kept]
            neighbours = {one for pair in losses if {kept, gone} & set(pair) for one in pair} - {kept, gone}
            losses = {pair: loss for pair, loss in losses.items() if not {kept, gone} & set(pair)}
            for other in sorted(neighbours):
                losses[min(kept, other), max(kept, other)] = _added_error(moments[kept], moments[other])
        return labels


def _distances(trajectories: Trajectories, pairs: Array) -> Array:
    """In each pair's first common frame."""
    starts = trajectories.starts[pairs.T]
    one, other = trajectories.points.take(trajectories.offsets[pairs.T] + starts.max(axis=0) - starts, 0, mode="clip")
    return np.hypot(*(one - other).T)


def _moments(trajectories: Trajectories, clusters: Array, count: int) -> Array:
    """(clusters, frames, 5, 5): the sums of the outer products of (1, x, y, u, v)."""
    owners, frames = clusters[rows_of(trajectories.offsets)], trajectories.point_frames()
    steps = np.setdiff1d(np.flatnonzero(owners >= 0), trajectories.offsets[1:] - 1, assume_unique=True)
    points, length = trajectories.points.astype(float), frames.max(initial=0) + 1
    terms = [np.ones(len(steps)), *(points[steps].T / 100), *(points[steps + 1] - points[steps]).T]
    cells = owners[steps] * length + frames[steps]
    sums = [np.bincount(cells, one * other, count * length) for one in terms for other in terms]
    return np.stack(sums, axis=1).reshape(count, length, 5, 5)


def _added_error(one: Array, other: Array) -> float:
    """How much a shared motion raises the error of the cluster that it suits less, over their common frames."""
    common = (one[:, 0, 0] > 0) & (other[:, 0, 0] > 0)
    if not common.any():
        return np.inf
    one, other = one[common], other[common]
    return max(_error(part, one + other) - _error(part, part) for part in (one, other))


def _error(moments: Array, fitted_to: Array) -> float:
    """The root mean square error of each frame's least-squares affine motion."""
    motion = np.linalg.solve(fitted_to[:, :3, :3] + 1e-3 * np.eye(3), fitted_to[:, :3, 3:])
    residual = np.concatenate([-motion, np.broadcast_to(np.eye(2), (len(motion), 2, 2))], axis=1)
    return float(np.sqrt(max((residual * (moments @ residual)).sum(), 0) / moments[:, 0, 0].sum()))
