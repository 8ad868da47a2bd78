"""Groups of boxes as chains in time, with at most one box a frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array, offsets_of, ranges, rows_of
from jointmc.core.detections import Proposals


@dataclass(frozen=True)
class Chains:
    """Chain i is `rows[offsets[i]:offsets[i + 1]]`. A *place* is a position in `rows`."""

    rows: Array
    """Detections, by chain and frame."""
    offsets: Array

    @staticmethod
    def of_clusters(proposals: Proposals, of_nodes: Array) -> tuple[Chains, Array]:
        """Each cluster's best box in every frame, and each chain's cluster. A negative cluster has no chain."""
        detections, members = proposals.detections, proposals.members[of_nodes >= 0]
        rows, clusters = members.ravel(), np.repeat(of_nodes[of_nodes >= 0], members.shape[1])
        # Within a frame, detections are sorted by falling score.
        order = np.argsort(clusters.astype(np.int64) * len(detections) + rows)
        rows, clusters = rows[order], clusters[order]
        new_cluster = np.diff(clusters, prepend=-1) != 0
        best = new_cluster | (np.diff(detections.frames[rows], prepend=-1) != 0)
        return Chains.starting_at(rows[best], new_cluster[best]), clusters[new_cluster]

    @staticmethod
    def starting_at(rows: Array, starts: Array) -> Chains:
        return Chains(rows, np.append(np.flatnonzero(starts), len(rows)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Array:
        """The chain at each place."""
        return rows_of(self.offsets)

    @cached_property
    def starts(self) -> Array:
        """Whether a chain starts at each place."""
        starts = np.zeros(len(self.rows), bool)
        starts[self.offsets[:-1]] = True
        return starts

    @cached_property
    def firsts(self) -> Array:
        return self.rows[self.offsets[:-1]]

    @cached_property
    def lasts(self) -> Array:
        return self.rows[self.offsets[1:] - 1]

    def mean(self, values: Array) -> Array:
        """Each chain's mean of `values`, which has one entry per place along its last axis."""
        return np.add.reduceat(values, self.offsets[:-1], axis=-1) / self.lengths.astype(np.float32)

    def cut_before(self, places: Array) -> Chains:
        return Chains.starting_at(self.rows, self.starts | places)

    def keep(self, places: Array) -> Chains:
        return Chains.starting_at(self.rows[places], np.diff(self.owners[places], prepend=-1) != 0)

    def joined(self, clusters: Array) -> Chains:
        """One chain for each cluster of chains. Those of a cluster follow each other in time."""
        order = np.argsort(clusters.astype(np.int64) << 32 | self.firsts)
        sizes = np.bincount(clusters, self.lengths).astype(np.int64)
        return Chains(self.rows[ranges(self.offsets[order], self.lengths[order])], offsets_of(sizes[sizes > 0]))
