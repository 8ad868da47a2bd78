"""The default solver: cycles of coarsening and refinement, with a wider search where the graph is small.

Effort is counted in arcs visited, not in seconds, so that results repeat on any machine.
"""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.multicut import gaec
from jointmc.multicut.adjacency import Graph, connected_clusters, contract, count_labels, per_group, singletons
from jointmc.multicut.coarsening import borders_apart, coarsen
from jointmc.multicut.moves import anneal, move_nodes
from jointmc.multicut.problem import Outcome, Search

MOST_LEVELS = 40
"""Where each join only enables the next, levels barely shrink; greedy contraction then finishes the job."""
SMALL_NODES = 1000
SMALL_EFFORT = 8e7
"""What a dense graph of at most SMALL_NODES may take, if it proves hard."""
CALL_EFFORT = 150_000
"""What the Python around one attempt costs."""
AGREEMENTS = 12
"""The search of a small graph ends once this many attempts have ended at its best energy."""
HEAT = (0.2, 0.7)
LEAST_EFFORT = 3
"""The borders of a large graph get this many times its arcs, and more while attempts still gain."""
MOST_ATTEMPTS = 8
WORTH_AN_ATTEMPT = 2e-4
"""A gain, as a share of the energy."""
LARGE_NODES, SPARSE_DEGREE = 20_000, 7
WORTH_A_CYCLE = 2e-3
BORDER_SWEEPS, BORDER_HEAT = 6, 0.5


def minimise(graph: Graph, labels: Array, search: Search) -> Outcome:
    if not search.seconds_left():
        return Outcome(labels)
    whole = _Level(graph, np.ones(len(labels)), search)
    if len(labels) >= LARGE_NODES and len(graph.costs) <= SPARSE_DEGREE * len(labels):
        return Outcome(_search_sparse(whole, labels))
    labels = whole.fresh() if count_labels(labels) == len(labels) else whole.improved(labels)
    if len(labels) <= SMALL_NODES:
        return Outcome(_search_small(whole, labels))
    # From here on single nodes matter only at the borders, which are a small part of most graphs.
    groups, count = coarsen(graph, borders_apart(graph, labels), whole.weights, search.random)
    borders = whole.contracted(groups, count)
    labels = _search_borders(borders, _renumbered(per_group(labels, groups)), LEAST_EFFORT * len(graph.costs))[groups]
    move_nodes(graph, labels)
    return Outcome(labels)


@dataclass(frozen=True)
class _Level:
    graph: Graph
    weights: Array
    """How many of the given nodes each node stands for."""
    search: Search
    depth: int = 0

    @property
    def attempt_effort(self) -> int:
        return 10 * len(self.graph.costs) + CALL_EFFORT

    def contracted(self, groups: Array, count: int) -> _Level:
        return _Level(
            contract(self.graph, groups, count), np.bincount(groups, self.weights), self.search, self.depth + 1
        )

    def fresh(self) -> Array:
        """A cycle from nothing: clusters grow side by side, and are refined at every level on the way back."""
        if self.depth > MOST_LEVELS:
            return self.greedy(singletons(len(self.weights)))
        groups, count = coarsen(self.graph, np.zeros(len(self.weights), np.uint32), self.weights, self.search.random)
        deeper = count < len(groups) and self.search.seconds_left()
        labels = self.contracted(groups, count).fresh()[groups] if deeper else groups
        move_nodes(self.graph, labels)
        return labels

    def improved(self, labels: Array) -> Array:
        """A cycle that coarsens within the clusters, so that ever larger parts of them can move."""
        if self.depth > MOST_LEVELS:
            return self.greedy(labels)
        groups, count = coarsen(self.graph, labels, self.weights, self.search.random)
        deeper = count < len(groups) and self.search.seconds_left()
        labels = self._improved_by(groups, count, labels) if deeper else labels.copy()
        move_nodes(self.graph, labels)
        return labels

    def crossed(self, better: Array, other: Array) -> tuple[Array, float]:
        """Takes over from `other` whatever gains, by moving the pieces on which the two labellings agree."""
        pieces, _ = connected_clusters(self.graph, _renumbered(better.astype(np.int64) * len(better) + other))
        labels = self._improved_by(pieces, count_labels(pieces), better)
        move_nodes(self.graph, labels)
        return connected_clusters(self.graph, labels)

    def greedy(self, labels: Array) -> Array:
        return _renumbered(gaec.minimise(self.graph, labels, self.search).labels)

    def _improved_by(self, groups: Array, count: int, labels: Array) -> Array:
        return self.contracted(groups, count).improved(_renumbered(per_group(labels, groups)))[groups]


def _search_sparse(level: _Level, labels: Array) -> Array:
    """With few neighbours, one noisy edge misleads a node. Joining the strongest edges first gives a better start."""
    labels = level.greedy(labels)
    move_nodes(level.graph, labels)
    labels, energy = connected_clusters(level.graph, labels)
    for _ in range(MOST_ATTEMPTS):
        before, (labels, energy) = energy, connected_clusters(level.graph, level.improved(labels))
        if before - energy <= WORTH_A_CYCLE * abs(energy) or not level.search.seconds_left():
            break
    return labels


def _search_borders(level: _Level, best: Array, effort: float) -> Array:
    best, energy = connected_clusters(level.graph, best)
    for _ in range(MOST_ATTEMPTS):
        labels = level.fresh()
        anneal(level.graph, labels, BORDER_SWEEPS, BORDER_HEAT, level.search.random)
        labels, found = connected_clusters(level.graph, labels)
        before, (best, energy) = energy, level.crossed(labels, best) if found < energy else level.crossed(best, labels)
        effort -= level.attempt_effort
        if (effort <= 0 and before - energy <= WORTH_AN_ATTEMPT * abs(energy)) or not level.search.seconds_left():
            break
    return level.improved(best)


def _search_small(level: _Level, best: Array) -> Array:
    """Ever longer annealings from independent starts, each crossed with the best so far."""
    graph, random = level.graph, level.search.random
    # Sparse graphs are mostly easy, yet their attempts seldom agree in every detail.
    effort = SMALL_EFFORT * min(3 * len(graph.costs) / len(best) ** 2, 1) ** 2
    best, energy = connected_clusters(graph, best)
    attempt = agreements = 0
    while effort > 0 and agreements < AGREEMENTS and level.search.seconds_left():
        attempt += 1
        sweeps = int(min(4 * attempt, effort / len(graph.costs) / 4))
        effort -= level.attempt_effort + sweeps * len(graph.costs)
        labels = level.fresh()
        anneal(graph, labels, sweeps, random.uniform(*HEAT), random)
        labels, found = connected_clusters(graph, labels)
        if abs(found - energy) <= 1e-12 * abs(energy):
            agreements += 1
            continue
        labels, found = level.crossed(labels, best) if found < energy else level.crossed(best, labels)
        if found < energy:
            best, energy, agreements = labels, found, 0
    return best


def _renumbered(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1].astype(np.uint32)
