"""The table of overlaps between labelled regions and a result's clusters, summed over frames."""

from collections import defaultdict

import numpy as np

from jointmc.core.arrays import Array, run_starts
from jointmc.core.errors import UserError


class Contingency:
    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], float] = defaultdict(float)

    def add(self, regions: Array, clusters: Array, weights: Array | None = None) -> None:
        """Counts points or pixels, given as arrays of one shape. Those in a negative region are left out."""
        if regions.shape != clusters.shape:
            raise UserError(
                f"The result's label maps have (height, width) {clusters.shape}, but the labels have "
                f"{regions.shape}. Score masks of the labels' size."
            )
        regions, clusters = regions.ravel(), clusters.ravel()
        if not len(regions):
            return
        starts = run_starts(regions, clusters)
        if weights is None:
            sizes = np.diff(starts, append=len(regions))
        else:
            sizes = np.add.reduceat(weights.ravel(), starts, dtype=np.float64)
        keys = (regions[starts].astype(np.int64) << 32) | clusters[starts].astype(np.uint32)
        distinct, cell_of = np.unique(keys, return_inverse=True)
        for key, size in zip(distinct.tolist(), np.bincount(cell_of, sizes).tolist(), strict=True):
            if key >= 0 and size > 0:
                self._cells[divmod(key, 2**32)] += size

    def table(self) -> Array:
        """A row for each region that was met, a column for each cluster."""
        cells = np.array(list(self._cells), np.int64).reshape(-1, 2)
        regions, rows = np.unique(cells[:, 0], return_inverse=True)
        clusters, columns = np.unique(cells[:, 1], return_inverse=True)
        table = np.zeros((len(regions), len(clusters)))
        table[rows, columns] = list(self._cells.values())
        return table
