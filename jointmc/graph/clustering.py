"""The step from a joint graph to clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from jointmc.core.arrays import Array
from jointmc.core.trajectories import Trajectories
from jointmc.graph.edges import JointGraph

Solver = Callable[[JointGraph], Array]


class Clustering(Protocol):
    def cluster(self, graph: JointGraph, trajectories: Trajectories, solve: Solver) -> Array:
        """A cluster, from 0, for every node. `solve` is the configured multicut solver."""


@dataclass(frozen=True)
class Multicut:
    def cluster(self, graph: JointGraph, trajectories: Trajectories, solve: Solver) -> Array:
        return solve(graph)
