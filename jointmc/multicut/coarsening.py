"""Gathers nodes into small groups that attract each other, to be moved as one."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.multicut.adjacency import NONE, Graph, count_nodes, kernel, singletons

LARGEST_GROUP = 24
LEAST_SHRINKING = 0.1
"""The share of its nodes that a level must lose, or else its groups may grow past that size."""
SLACK = 2.0
"""A group's size counts against it once it outweighs the node about this many times."""
SETTLED = 0.15
"""A node is settled if the edges that its label violates weigh less than this share of its hold."""
LOCAL_RUN = 64
"""Nodes are visited in runs of this many, the runs in random order: nearby ids share cache lines."""


def coarsen(graph: Graph, guide: Array, weights: Array, random: np.random.Generator) -> tuple[Array, int]:
    """(groups, their number). Nodes with different `guide` values stay apart; `weights` are their sizes."""
    count = count_nodes(graph)
    run = min(LOCAL_RUN, count // 256 + 1)
    order = (random.permutation(-(-count // run))[:, None] * run + random.permutation(run)).ravel()
    order = order[order < count].astype(np.uint32)
    groups, sizes = np.full(count, NONE, np.uint32), np.zeros(count, np.uint32)
    leaders, weights, pull = singletons(count), weights.copy(), np.zeros(count)
    _gather(*graph, guide, order, leaders, sizes, weights, pull, LARGEST_GROUP)
    if sizes.max(initial=0) == LARGEST_GROUP and sizes.sum() < LEAST_SHRINKING * count:
        # A hub's followers have nobody else to join, and a few at a level would take quadratic time.
        _gather(*graph, guide, order[leaders[order] == order], leaders, sizes, weights, pull, count)
    return groups, _number(leaders, groups, sizes)


@kernel
def _gather(
    offsets: Array,
    neighbours: Array,
    costs: Array,
    guide: Array,
    order: Array,
    leaders: Array,
    followers: Array,
    weights: Array,
    pull: Array,
    largest: int,
) -> None:
    """Each node that is still alone joins the group with the most pull for its size.

    Small groups win ties with large ones, so no cluster swallows its neighbours before they have formed.
    """
    for node in order:
        if followers[node]:
            continue
        for arc in range(offsets[node], offsets[node + 1]):
            pull[leaders[neighbours[arc]]] += costs[arc]
        best, best_score, slack = node, 0.0, SLACK * weights[node]
        for arc in range(offsets[node], offsets[node + 1]):
            leader = leaders[neighbours[arc]]
            total = pull[leader]
            pull[leader] = 0.0
            # Squared, so that the common case is one comparison that fails.
            size = weights[leader] + slack
            better = total * abs(total) > best_score * size
            if better and followers[leader] < largest and guide[leader] == guide[node]:
                best, best_score = leader, total * total / size
        if best != node:
            leaders[node] = best
            followers[best] += 1
            weights[best] += weights[node]


@kernel
def _number(leaders: Array, groups: Array, scratch: Array) -> int:
    count = 0
    for node in range(len(leaders)):
        if leaders[node] == node:
            scratch[node] = count
            count += 1
    for node in range(len(leaders)):
        groups[node] = scratch[leaders[node]]
    return count


def borders_apart(graph: Graph, labels: Array) -> Array:
    """A guide for `coarsen` that leaves single every node that its edges pull away from its cluster."""
    guide = labels.copy()
    _mark_strained(*graph, labels, guide)
    return guide


@kernel
def _mark_strained(offsets: Array, neighbours: Array, costs: Array, labels: Array, guide: Array) -> None:
    for node in range(len(labels)):
        own, held, strained = labels[node], 0.0, 0.0
        for arc in range(offsets[node], offsets[node + 1]):
            inside = labels[neighbours[arc]] == own
            held += costs[arc] * inside
            strained += max(-costs[arc] if inside else costs[arc], 0.0)
        if strained >= SETTLED * held:
            guide[node] = len(labels) + node
