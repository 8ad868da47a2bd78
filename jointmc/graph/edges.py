"""Edges with costs, and the joint graph of the three edge types (2016, eq. 1)."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, rows_of

EDGE_TYPES = ("low", "high", "cross")
NODE_KINDS = ("trajectory", "detection")


@dataclass(frozen=True)
class Edges:
    pairs: Array
    """(m, 2) int32."""
    costs: Array
    """(m,) float32, at a prior of 0.5: -logit(p_cut), so positive attracts."""

    @staticmethod
    def empty() -> Edges:
        return Edges(np.empty((0, 2), np.int32), np.empty(0, np.float32))

    @staticmethod
    def join(*parts: Edges) -> Edges:
        pairs = np.concatenate([part.pairs for part in parts], dtype=np.int32)
        return Edges(pairs, np.concatenate([part.costs for part in parts], dtype=np.float32))

    def select(self, rows: Array) -> Edges:
        return Edges(self.pairs[rows], self.costs[rows])


@dataclass(frozen=True)
class JointGraph:
    """Trajectories are the first nodes, detections the rest. Edges are in the order of EDGE_TYPES."""

    trajectory_count: int
    node_count: int
    edges: Array
    costs: Array
    type_offsets: Array

    def high_edges(self) -> Edges:
        """With the detection nodes counted from 0."""
        rows = slice(*self.type_offsets[1:3])
        return Edges(self.edges[rows] - self.trajectory_count, self.costs[rows])

    def arrays(self, node_frames: Array, clusters: Array) -> dict[str, Array]:
        """The content of `graphs/NAME.npz`."""
        return {
            "edges": self.edges.astype(np.int32, copy=False),
            "costs": self.costs,
            "edge_type": rows_of(self.type_offsets).astype(np.uint8),
            "edge_type_names": np.array(EDGE_TYPES),
            "node_kind": (np.arange(self.node_count) >= self.trajectory_count).astype(np.uint8),
            "node_kind_names": np.array(NODE_KINDS),
            "node_frame": node_frames.astype(np.int32),
            "node_cluster": clusters,
        }

    def energies(self, clusters: Array) -> dict[str, float]:
        cut_costs = np.where(clusters[self.edges[:, 0]] != clusters[self.edges[:, 1]], self.costs, 0)
        parts = np.split(cut_costs, self.type_offsets[1:-1])
        by_type = {
            f"energy_{name}": float(part.sum(dtype=np.float64)) for name, part in zip(EDGE_TYPES, parts, strict=True)
        }
        return {"energy": sum(by_type.values()), **by_type}
