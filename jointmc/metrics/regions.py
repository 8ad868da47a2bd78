"""The FBMS-59 protocol (Ochs, Malik and Brox 2014) and the variation of information."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import RegionLabels
from jointmc.core.trajectories import FramePoints
from jointmc.metrics.contingency import Contingency
from jointmc.metrics.counts import Counts, f_measure, percent
from jointmc.metrics.matching import heaviest_matching

EXTRACTED_F = 0.75


@dataclass(frozen=True)
class RegionCounts(Counts):
    """The shares and entropies are sums over sequences."""

    sequences: int
    precision: float
    recall: float
    extracted: int
    vi_precision: float
    vi_recall: float

    def figures(self) -> dict[str, float]:
        precision, recall = percent(self.precision, self.sequences), percent(self.recall, self.sequences)
        return {
            "P": precision,
            "R": recall,
            "F": f_measure(precision, recall),
            "O": self.extracted,
            "VI": (self.vi_precision + self.vi_recall) / self.sequences,
            "VI_precision": self.vi_precision / self.sequences,
            "VI_recall": self.vi_recall / self.sequences,
        }


@dataclass(frozen=True)
class SparseCounts(Counts):
    regions: RegionCounts
    density: float
    objects: int

    def figures(self) -> dict[str, float]:
        figures = list(self.regions.figures().items())
        density = percent(self.density, self.regions.sequences)
        return dict([("D", density), *figures[:4], ("O_total", self.objects), *figures[4:]])


class SparseScorer:
    """Scores labelled points; `add` takes each of `frames` once."""

    def __init__(self, labels: RegionLabels) -> None:
        self.frames = frozenset(labels.frames)
        self._labels = labels
        self._overlaps = Contingency()
        self._areas = np.zeros(labels.region_count)
        self._covered = np.zeros(labels.region_count)

    def add(self, frame: int, result: FramePoints) -> None:
        truth = self._labels.load(frame)
        height, width = truth.regions.shape
        x, y = (result.points + np.float32(0.5)).astype(np.int64).T
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        pixels = (y * width + x)[inside]
        regions = truth.regions.ravel()
        weights = None if truth.weights is None else truth.weights.ravel()[pixels]
        self._overlaps.add(regions[pixels], result.labels[inside], weights)
        self._areas += self._count(regions)
        self._covered += self._count(regions[np.unique(pixels)])

    def counts(self, cluster_count: int) -> SparseCounts:
        visible = self._areas > 0
        density = (self._covered[visible] / self._areas[visible]).sum() / max(int(visible.sum()), 1)
        region_count = int(visible.sum())
        regions = region_counts(self._overlaps.table(), region_count, cluster_count)
        return SparseCounts(regions, float(density), max(region_count - 1, 0))

    def _count(self, regions: Array) -> Array:
        return np.array([np.count_nonzero(regions == region) for region in range(self._labels.region_count)])


def region_counts(table: Array, region_count: int, cluster_count: int) -> RegionCounts:
    """Matches regions (rows) and clusters for the highest total F.

    Where regions outnumber clusters, the surplus has P = 1 and R = 0. Any other unmatched region has P = R = 0.
    """
    rows, columns = np.nonzero(table)
    common = table[rows, columns]
    precision, recall = common / table.sum(axis=0)[columns], common / table.sum(axis=1)[rows]
    f = 2 * precision * recall / (precision + recall)
    matched = heaviest_matching(rows, columns, f)
    share = common / table.sum()
    return RegionCounts(
        sequences=1,
        precision=float(precision[matched].sum() + max(region_count - cluster_count, 0)) / max(region_count, 1),
        recall=float(recall[matched].sum()) / max(region_count, 1),
        extracted=max(int((f[matched] > EXTRACTED_F).sum()) - 1, 0),
        vi_precision=float(share @ np.log(1 / recall)),
        vi_recall=float(share @ np.log(1 / precision)),
    )


def mask_iou(first: Array, second: Array) -> float:
    """Two empty masks agree fully."""
    union = np.count_nonzero(first | second)
    return float(np.count_nonzero(first & second) / union) if union else 1.0
