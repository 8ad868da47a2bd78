"""Joins the clusters of overlapping windows, by one more multicut whose nodes they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from jointmc.core.arrays import Array, offsets_of, rival_ends
from jointmc.core.trajectories import BACKGROUND
from jointmc.features.chains import Chains
from jointmc.graph.builders import Groups
from jointmc.graph.cutting import Cutting, kept_apart
from jointmc.graph.edges import Edges

VOTE_WEIGHT = 20.0
LEAST_AGREEMENT = 0.25
"""Two clusters attract once they have this share of their members in the overlap in common."""


@dataclass(frozen=True)
class WindowClusters:
    trajectories: Array
    """Each trajectory's cluster: BACKGROUND, a positive number, or -1 if it was dropped."""
    trajectory_ids: Array
    nodes: Array
    """The positive cluster of each detection node in `node_rows`, or -1 if it was dropped."""
    node_rows: range
    seen_rows: range
    """The nodes in the frames that have trajectories."""
    owned_rows: range

    def nodes_in(self, rows: range) -> Array:
        return self.nodes[rows.start - self.node_rows.start : rows.stop - self.node_rows.start]


def stitch(windows: Sequence[WindowClusters], groups: Groups, cutting: Cutting) -> tuple[list[Array], Array]:
    """The clusters of the whole video: for each window's trajectories, and for all detection nodes.

    A detection edge between two windows counts in full, so a track can be hidden while the windows change.
    """
    counts = [max(one.trajectories.max(initial=0), one.nodes.max(initial=0)) for one in windows]
    firsts = offsets_of(np.array(counts))

    def renumbered(index: int, clusters: Array) -> Array:
        return np.where(clusters > BACKGROUND, clusters + firsts[index], clusters)

    of_nodes = np.concatenate([renumbered(i, one.nodes_in(one.owned_rows)) for i, one in enumerate(windows)])
    of_trajectories = [renumbered(index, one.trajectories) for index, one in enumerate(windows)]
    if len(windows) == 1:
        return of_trajectories, of_nodes

    votes = []
    for (index, one), (_, other) in pairwise(enumerate(windows)):
        _, here, there = np.intersect1d(one.trajectory_ids, other.trajectory_ids, True, return_indices=True)
        by_points = _votes(of_trajectories[index][here], of_trajectories[index + 1][there])
        shared = range(other.seen_rows.start, one.seen_rows.stop)
        by_boxes = _votes(renumbered(index, one.nodes_in(shared)), renumbered(index + 1, other.nodes_in(shared)))
        votes += [by_points, by_boxes]
    high = Edges(of_nodes[groups.edges.pairs], cutting.high_costs(groups.edges.costs))
    edges = Edges.join(high, *votes)
    window_of = np.searchsorted(firsts, np.arange(firsts[-1] + 1)) - 1
    # A window has had its say on its own clusters, but their repulsion still counts against a detour.
    apart = window_of[edges.pairs[:, 0]] != window_of[edges.pairs[:, 1]]
    edges = edges.select(apart | ((edges.costs < 0) & (edges.pairs[:, 0] != edges.pairs[:, 1])))
    count = int(firsts[-1]) + 1
    if groups.chains:
        edges = Edges.join(edges, _held_together(groups.chains, of_nodes, edges, count))
    rivals = np.concatenate([_rivals(part) for part in votes[::2]])
    edges = Edges.join(edges, kept_apart(rivals, edges, count))
    joined = np.append(cutting.solve(edges, count).labels, -1)
    return [joined[clusters] for clusters in of_trajectories], joined[of_nodes]


def one_cluster_each(groups: Array, of_nodes: Array, of_trajectories: list[Array]) -> Array:
    """For groups that must stay whole and apart: each takes its first node's cluster, or else a new one."""
    present, firsts = np.unique(groups, return_index=True)
    clusters = of_nodes[firsts]
    taken = np.ones(len(clusters), bool)
    taken[np.unique(clusters, return_index=True)[1]] = False
    unused = max(part.max(initial=0) for part in [of_nodes, *of_trajectories]) + 1
    clusters[taken] = unused + np.arange(np.count_nonzero(taken))
    return clusters[np.searchsorted(present, groups)]


def _held_together(chains: Chains, of_nodes: Array, edges: Edges, count: int) -> Edges:
    """States that a chain's clusters in successive windows are one object."""
    clusters = of_nodes[chains.rows]
    changes = np.flatnonzero((clusters[1:] != clusters[:-1]) & ~chains.starts[1:])
    bound = kept_apart(np.column_stack([clusters[changes], clusters[changes + 1]]), edges, count)
    return Edges(bound.pairs, -bound.costs)


def _votes(before: Array, after: Array) -> Edges:
    """From the clusters that two windows gave the same members."""
    known = (before >= 0) & (after >= 0)
    before, after = before[known], after[known]
    pairs, common = np.unique(np.column_stack([before, after]), axis=0, return_counts=True)
    agreement = 2 * common / (np.bincount(before)[pairs[:, 0]] + np.bincount(after)[pairs[:, 1]])
    edges = Edges(pairs, VOTE_WEIGHT * (agreement - LEAST_AGREEMENT))
    return edges.select((pairs != BACKGROUND).all(axis=1) & (edges.costs > 0))


def _rivals(votes: Edges) -> Array:
    """Two clusters of one window must not become one because a neighbouring window merged them."""
    return rival_ends(np.concatenate([votes.pairs, votes.pairs[:, ::-1]]))
