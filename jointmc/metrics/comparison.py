"""A tracker's result laid beside the labels: the input of CLEAR MOT, IDF1 and HOTA."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import UnscoredBoxes
from jointmc.core.tracks import Tracks
from jointmc.metrics.matching import Overlaps, find_overlaps, without_distractors


@dataclass(frozen=True)
class IdentityPairs:
    """The distinct (labelled id, result id) pairs among some overlaps."""

    truth_ids: Array
    result_ids: Array
    pair_of: Array
    """The pair that each overlap belongs to."""
    lengths: Array
    """The number of boxes in a pair's two tracks together."""


@dataclass(frozen=True)
class Comparison:
    truth: Tracks
    result: Tracks
    """Both in frame order; `overlaps` names their rows."""
    overlaps: Overlaps

    @staticmethod
    def of(truth: Tracks, result: Tracks, unscored: UnscoredBoxes | None = None) -> Comparison:
        truth, result = truth.in_frame_order(), result.in_frame_order()
        if unscored is not None:
            result = without_distractors(result, truth, unscored)
        return Comparison(truth, result, find_overlaps(truth.frames, truth.boxes, result))

    def identity_pairs(self, overlaps: Overlaps) -> IdentityPairs:
        _, truth_ids, truth_lengths = np.unique(self.truth.ids, return_inverse=True, return_counts=True)
        _, result_ids, result_lengths = np.unique(self.result.ids, return_inverse=True, return_counts=True)
        stride = len(result_lengths) + 1
        keys = truth_ids[overlaps.truth_rows] * stride + result_ids[overlaps.result_rows]
        distinct, pair_of = np.unique(keys, return_inverse=True)
        first, second = np.divmod(distinct, stride)
        return IdentityPairs(first, second, pair_of, truth_lengths[first] + result_lengths[second])
