"""HOTA (Luiten et al. 2021), as TrackEval computes it."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.metrics.comparison import Comparison
from jointmc.metrics.counts import Counts
from jointmc.metrics.matching import ROUNDING, Overlaps

IOU_THRESHOLDS = np.arange(0.05, 0.99, 0.05)


@dataclass(frozen=True)
class HotaCounts(Counts):
    hits: Array
    association: Array
    """The sum of the hits' association scores. Like `hits`, one value per IoU threshold."""
    boxes: int
    """Labelled boxes and result boxes together."""

    def figures(self) -> dict[str, float]:
        detection = self.hits / np.maximum(self.boxes - self.hits, 1)
        association = self.association / np.maximum(self.hits, 1)
        shares = {"HOTA": np.sqrt(detection * association), "DetA": detection, "AssA": association}
        return {key: 100 * float(share.mean()) for key, share in shares.items()}


def hota(comparison: Comparison) -> HotaCounts:
    matches = aligned_matches(comparison)
    pairs = comparison.identity_pairs(matches)
    common = np.array([np.bincount(pairs.pair_of, matches.iou >= least - ROUNDING) for least in IOU_THRESHOLDS])
    association = (common * common / (pairs.lengths - common)).sum(axis=1)
    return HotaCounts(common.sum(axis=1), association, len(comparison.truth) + len(comparison.result))


def aligned_matches(comparison: Comparison) -> Overlaps:
    """Each frame's one-to-one matching, which favours tracks that agree elsewhere too."""
    return comparison.overlaps.match(_alignment(comparison) * comparison.overlaps.iou)


def _alignment(comparison: Comparison) -> Array:
    """For each overlap, how well its two tracks agree over the whole sequence, before any matching."""
    overlaps = comparison.overlaps
    rivals = sum(np.bincount(rows, overlaps.iou)[rows] for rows in (overlaps.truth_rows, overlaps.result_rows))
    pairs = comparison.identity_pairs(overlaps)
    common = np.bincount(pairs.pair_of, overlaps.iou / (rivals - overlaps.iou))
    return (common / (pairs.lengths - common))[pairs.pair_of]
