"""Dense masks: the FBMS-59 protocol on every pixel, DAVIS's J and boundary F, and the F of fixed-camera benchmarks."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import RegionLabels
from jointmc.core.trajectories import BACKGROUND
from jointmc.metrics.boundaries import boundary_f
from jointmc.metrics.contingency import Contingency
from jointmc.metrics.counts import Counts, percent
from jointmc.metrics.regions import RegionCounts, mask_iou, region_counts


@dataclass(frozen=True)
class DenseCounts(Counts):
    """The shares are sums over sequences."""

    regions: RegionCounts
    pixel_f: float
    iou: float
    boundary_f: float
    davis_sequences: int
    """Those that count in `iou` and `boundary_f`: they have a labelled frame between their first and their last."""

    def figures(self) -> dict[str, float]:
        figures = self.regions.figures()
        if self.davis_sequences:
            figures["IoU"] = percent(self.iou, self.davis_sequences)
            figures["boundary_F"] = percent(self.boundary_f, self.davis_sequences)
        figures["pixel_F"] = percent(self.pixel_f, self.regions.sequences)
        return {f"dense_{key}": value for key, value in figures.items()}


class DenseScorer:
    """Scores label maps; `add` takes each of `frames` once."""

    def __init__(self, labels: RegionLabels, length: int) -> None:
        self.frames = frozenset(labels.frames)
        self._labels = labels
        self._overlaps = Contingency()
        self._inner = range(1, length - 1)
        """DAVIS skips the first and the last frame."""
        self._ious: list[float] = []
        self._boundary_fs: list[float] = []
        self._common_pixels = self._wrong_pixels = 0

    def add(self, frame: int, result: Array) -> None:
        truth = self._labels.load(frame)
        self._overlaps.add(truth.regions, result, truth.weights)
        scored = truth.regions >= 0
        objects, found = scored & (truth.regions != self._labels.background), scored & (result != BACKGROUND)
        self._common_pixels += int(np.count_nonzero(objects & found))
        self._wrong_pixels += int(np.count_nonzero(objects != found))
        if frame in self._inner:
            self._ious.append(mask_iou(objects, found))
            self._boundary_fs.append(boundary_f(objects, found))

    def counts(self, cluster_count: int) -> DenseCounts:
        table, inner_frames = self._overlaps.table(), max(len(self._ious), 1)
        return DenseCounts(
            regions=region_counts(table, len(table), cluster_count),
            pixel_f=pixel_f(self._common_pixels, self._wrong_pixels),
            iou=sum(self._ious) / inner_frames,
            boundary_f=sum(self._boundary_fs) / inner_frames,
            davis_sequences=int(bool(self._ious)),
        )


def pixel_f(common: int, wrong: int) -> float:
    """From the foreground pixels that were found, and those that are missed or false. No error is a full score."""
    return 2 * common / (2 * common + wrong) if wrong else 1.0
