"""J and boundary F for each object, by the unsupervised protocol of DAVIS 2017 (Caelles et al. 2019)."""

from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from jointmc.core.arrays import Array, run_starts
from jointmc.core.boxes import intersection
from jointmc.core.labels import RegionLabels
from jointmc.core.trajectories import BACKGROUND
from jointmc.metrics.boundaries import boundary_f, tolerance_in
from jointmc.metrics.counts import Counts, percent
from jointmc.metrics.regions import mask_iou


@dataclass(frozen=True)
class ObjectCounts(Counts):
    scores: tuple[tuple[float, float], ...]
    """Each object's mean J and F."""
    sequences: int = 1

    def figures(self) -> dict[str, float]:
        means = np.mean(self.scores, axis=0) if self.scores else np.empty(0)
        figures = {f"dense_object_{key}": percent(mean, 1) for key, mean in zip("JF", means, strict=False)}
        if self.sequences == 1 and len(self.scores) > 1:
            for number, pair in enumerate(self.scores, 1):
                figures |= {
                    f"dense_object_{number}_{key}": percent(one, 1) for key, one in zip("JF", pair, strict=True)
                }
        return figures


class ObjectScorer:
    """Every labelled frame counts. An object and a track that are both absent from one agree fully there."""

    def __init__(self, labels: RegionLabels) -> None:
        self.frames, self._labels = frozenset(labels.frames), labels
        self._objects = [region for region in range(labels.region_count) if region != labels.background]
        self._sums = defaultdict[tuple[int, int], Array](lambda: np.zeros(2))
        self._object_frames, self._track_frames = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)

    def add(self, frame: int, result: Array) -> None:
        truth = self._labels.load(frame).regions
        objects = _masks_in(truth, ignored=(-1, self._labels.background))
        tracks = _masks_in(np.where(truth < 0, BACKGROUND, result), ignored=(BACKGROUND,))
        for present, frames_of in ((objects, self._object_frames), (tracks, self._track_frames)):
            for number in present:
                frames_of[number].add(frame)
        # Outlines that are further apart than this score nothing, which spares most pairs.
        grown = (tolerance_in(truth.shape) + 2) * np.array([-1, -1, 2, 2])
        for region, (true_mask, true_box) in objects.items():
            for track, (mask, box) in tracks.items():
                if intersection(true_box + grown, box):
                    self._sums[region, track] += mask_iou(true_mask, mask), boundary_f(true_mask, mask)

    def counts(self, cluster_count: int) -> ObjectCounts:
        """Each object gets the track that suits it best, or an empty one where there are too few."""
        tracks = list(self._track_frames)
        tracks += [-1] * (len(self._objects) - len(tracks))
        scores = np.zeros((len(self._objects), len(tracks), 2))
        for row, region in enumerate(self._objects):
            for column, track in enumerate(tracks):
                both_absent = len(self.frames) - len(self._object_frames[region] | self._track_frames[track])
                scores[row, column] = (self._sums.get((region, track), 0) + both_absent) / len(self.frames)
        return ObjectCounts(tuple(map(tuple, scores[linear_sum_assignment(scores.sum(axis=2), maximize=True)])))


def _masks_in(label_map: Array, ignored: tuple[int, ...]) -> dict[int, tuple[Array, Array]]:
    """Each number's mask, and the box around it."""
    pixels = label_map.ravel()
    masks = {number: label_map == number for number in np.setdiff1d(pixels[run_starts(pixels)], ignored).tolist()}
    return {number: (mask, np.array(cv2.boundingRect(mask.view(np.uint8)))) for number, mask in masks.items()}
