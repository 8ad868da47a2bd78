"""What a choice of potentials provides: one builder per edge type."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections, Proposals
from jointmc.features.boxes import Boxes
from jointmc.features.calibration import Calibration
from jointmc.features.chains import Chains
from jointmc.features.classes import Classes
from jointmc.graph.cutting import Cutting
from jointmc.graph.edges import Edges
from jointmc.motion.points import Motion
from jointmc.potentials.scorers import Scorers


@dataclass(frozen=True)
class LowLevel:
    """The edges between trajectories, and what was learnt of each trajectory on the way."""

    edges: Edges
    foreground: Array | None = None
    """The logit of not being background."""


@dataclass(frozen=True)
class Knowledge:
    """What the levels have found out about a video's boxes."""

    classes: Classes
    calibration: Calibration
    quality: Array
    """How likely each box is to be on an object."""


@dataclass(frozen=True)
class Groups:
    """The detection nodes of the joint level: the source's own nodes, or the chains that earlier levels made."""

    of_nodes: Array
    """The group of each of the source's nodes; -1 where it was dropped."""
    edges: Edges
    """Between groups."""
    apart: bool = False
    """No two groups can be one object."""
    chains: Chains | None = None
    known: Knowledge | None = None
    first_level: tuple[Edges, Array] | None = None
    """The edges between single boxes, with their final costs, and each box's cluster."""

    @staticmethod
    def of_single_nodes(proposals: Proposals, edges: Edges) -> Groups:
        return Groups(np.arange(len(proposals.members), dtype=np.int32), edges)

    @staticmethod
    def of_chains(count: int, chains: Chains, apart: bool, known: Knowledge, edges: Edges, first: Chains) -> Groups:
        of_nodes, clusters = np.full(count, -1, np.int32), np.arange(len(first), len(first) + count, dtype=np.int32)
        of_nodes[chains.rows], clusters[first.rows] = chains.owners, first.owners
        return Groups(of_nodes, Edges.empty(), apart, chains, known, (edges, clusters))


class LowBuilder(Protocol):
    def build(self, motion: Motion, scorers: Scorers) -> LowLevel: ...


class HighBuilder(Protocol):
    @property
    def needs_looks(self) -> bool: ...

    def build(self, proposals: Proposals, boxes: Boxes, scorers: Scorers, cutting: Cutting) -> Groups: ...


class CrossBuilder(Protocol):
    def build(self, motion: Motion, low: LowLevel, detections: Detections, scorers: Scorers) -> Edges:
        """Pairs of (trajectory, detection), whose frames count as the motion's do."""


def onto_nodes(edges: Edges, proposals: Proposals) -> Edges:
    """2016, eq. 6: a tracklet's cost to a trajectory is the sum of its detections' costs."""
    members = proposals.members
    if members.shape[1] == 1:
        node_of = np.full(len(proposals.detections), -1, np.int32)
        node_of[members[:, 0]] = np.arange(len(members))
        pairs, costs = np.stack([edges.pairs[:, 0], node_of[edges.pairs[:, 1]]], axis=1), edges.costs
        edges = Edges(pairs, costs).select(pairs[:, 1] >= 0)
    else:
        from scipy.sparse import csr_array

        count = len(proposals.detections)
        nodes = np.repeat(np.arange(len(members)), members.shape[1])
        membership = csr_array((np.ones(members.size, "f4"), (members.ravel(), nodes)), (count, len(members)))
        shape = (edges.pairs[:, 0].max(initial=0) + 1, count)
        summed = (csr_array((edges.costs, tuple(edges.pairs.T)), shape) @ membership).tocoo()
        edges = Edges(np.stack(summed.coords, axis=1).astype(np.int32), summed.data)
    return replace(edges, costs=edges.costs * np.float32(proposals.cross_weight))
