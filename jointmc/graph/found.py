"""Between a window's trajectories and what was found in its frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array, group_by, offsets_of, rows_of
from jointmc.core.images import size_of
from jointmc.core.logits import soft_logit
from jointmc.graph.builders import LowLevel
from jointmc.graph.edges import Edges
from jointmc.motion.points import Motion
from jointmc.multicut import solve

REGION_PULL = 30
"""A trajectory's edges to its regions count as much as this many edges to its neighbours, of which it has more."""
SHORTEST_WITNESS = 4
"""Frames. A shorter trajectory cuts no region."""


@dataclass(frozen=True)
class GridPoints:
    """Where the trajectories' points lie on the grid, frame by frame."""

    owners: list[Array]
    cells: list[Array]
    foreground: Array
    """Each trajectory's logit of lying on an object, by the beliefs under its points."""

    @staticmethod
    def of(motion: Motion, beliefs: Sequence[Array]) -> GridPoints:
        trajectories, (columns, rows) = motion.trajectories, size_of(beliefs[0])
        offsets, order = group_by(trajectories.point_frames(), len(beliefs))
        # Beliefs are read at twice the grid's size, which places an outline between the cells.
        to_finer = np.array([2 * columns / motion.width, 2 * rows / motion.height], np.float32)
        x, y = ((trajectories.points.take(order, axis=0) + 0.5) * to_finer).astype(np.int32).T
        owners, finer, cells = rows_of(trajectories.offsets)[order], y * 2 * columns + x, y // 2 * columns + x // 2
        under = [
            cv2.resize(belief, None, fx=2, fy=2).take(places)
            for belief, places in zip(beliefs, np.split(finer, offsets[1:-1]), strict=True)
        ]
        on_object = np.bincount(owners, np.concatenate(under), len(trajectories)) / trajectories.lengths
        by_frame = (np.split(values, offsets[1:-1]) for values in (owners, cells))
        return GridPoints(*by_frame, soft_logit(on_object).astype(np.float32))  # type: ignore[call-arg, arg-type]

    def witnesses(self, frame: int, clusters: Array) -> tuple[Array, Array]:
        """The cells and the clusters of the frame's points that have one."""
        theirs = clusters[self.owners[frame]]
        return self.cells[frame][theirs >= 0], theirs[theirs >= 0]

    def region_edges(self, frames: range, labels: Sequence[Array]) -> Edges:
        """To the regions of these frames, which count from their first."""
        firsts, pairs = offsets_of(np.array([one.max() for one in labels])), []
        for frame, one, first in zip(frames, labels, firsts, strict=False):
            regions = one.take(self.cells[frame])
            pairs.append(np.column_stack([self.owners[frame], first + regions - 1])[regions > 0])
        joined = np.concatenate(pairs, dtype=np.int32)
        shares = (REGION_PULL / np.bincount(joined[:, 0])[joined[:, 0]]).astype(np.float32)
        return Edges(joined, self.foreground[joined[:, 0]] * shares)


def moving_clusters(motion: Motion, low: LowLevel) -> Array:
    """A multicut of the trajectories on objects by their own edges. The others, and the short ones, get -1."""
    assert low.foreground is not None
    on_object = low.foreground > 0
    among = low.edges.select(on_object[low.edges.pairs[:, 0]] & on_object[low.edges.pairs[:, 1]])
    clusters = solve(among.pairs, among.costs, node_count=len(on_object)).labels.astype(np.int64)
    return np.where(on_object & (motion.trajectories.lengths >= SHORTEST_WITNESS), clusters, -1)
