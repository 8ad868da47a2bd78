"""The settings that every solve honours: the prior, each edge type's weight and offset, and the solver."""

from dataclasses import asdict, dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, offsets_of
from jointmc.graph.edges import Edges, JointGraph
from jointmc.multicut import Options, Solution, solve
from jointmc.potentials.paper import prior_shift


@dataclass(frozen=True)
class Weighting:
    weight: Annotated[float, Meta(ge=0, le=1e9)]
    offset: Annotated[float, Meta(ge=-1e3, le=1e3)]

    def costs(self, logits: Array, shift: float) -> Array:
        return ((logits + (shift + self.offset)) * self.weight).astype(np.float32, copy=False)


@dataclass(frozen=True)
class Weightings:
    low: Weighting
    high: Weighting
    cross: Weighting


@dataclass(frozen=True)
class Cutting:
    prior: float
    weightings: Weightings
    solver: str
    options: Options

    @property
    def reports_bound(self) -> bool:
        return bool(self.options.lower_bound) or self.solver == "ilp"

    def low_costs(self, logits: Array) -> Array:
        return self.weightings.low.costs(logits, prior_shift(self.prior))

    def high_costs(self, logits: Array) -> Array:
        return self.weightings.high.costs(logits, prior_shift(self.prior))

    def solve(self, edges: Edges, node_count: int) -> Solution:
        return solve(edges.pairs, edges.costs, method=self.solver, node_count=node_count, **asdict(self.options))

    def joint_graph(self, counts: tuple[int, int], low: Edges, high: Edges, cross: Edges, apart: Array) -> JointGraph:
        """2016, eq. 1. `low` joins trajectories, `high` detections and `cross` one of each; `counts` are theirs.

        `apart` are pairs of detection nodes that cannot be one object.
        """
        first = np.int32(counts[0])
        low = Edges(low.pairs, self.low_costs(low.costs))
        high = Edges(high.pairs + first, self.high_costs(high.costs))
        cross = Edges(cross.pairs + np.array([0, first]), self.weightings.cross.costs(cross.costs, 0))
        high = Edges.join(high, kept_apart(apart + first, Edges.join(high, cross), sum(counts)))
        edges, sizes = Edges.join(low, high, cross), np.array([len(part.costs) for part in (low, high, cross)])
        return JointGraph(counts[0], sum(counts), edges.pairs, edges.costs, offsets_of(sizes))


def kept_apart(pairs: Array, edges: Edges, node_count: int) -> Edges:
    """States that these pairs cannot be one object: each repels more than all that attracts its two nodes."""
    if not len(pairs):
        return Edges.empty()
    attraction = np.bincount(edges.pairs.ravel(), np.repeat(np.maximum(edges.costs, 0), 2), node_count)
    return Edges(pairs, -1 - attraction[pairs].sum(axis=1))
