"""Which labelled boxes and result boxes overlap, and one-to-one matchings among those pairs."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, ranges
from jointmc.core.boxes import iou
from jointmc.core.labels import UnscoredBoxes
from jointmc.core.tracks import Tracks

ROUNDING = float(np.finfo(np.float64).eps)
MATCH_IOU = 0.5 - ROUNDING
_PAIRS_AT_ONCE = 2**18
_LARGEST_TABLE = 2**20
_SURE_ROUNDS = 3


@dataclass(frozen=True)
class Overlaps:
    """Pairs of a labelled box and a result box in one frame, in frame order."""

    frames: Array
    truth_rows: Array
    result_rows: Array
    iou: Array

    def select(self, pairs: Array) -> Overlaps:
        return Overlaps(self.frames[pairs], self.truth_rows[pairs], self.result_rows[pairs], self.iou[pairs])

    def matchable(self) -> Overlaps:
        return self.select(self.iou >= MATCH_IOU)

    def contests(self) -> tuple[Array, list[Array]]:
        """Whether each pair has both its boxes to itself, and the positions of the other pairs by frame."""
        alone = _occurs_once(self.truth_rows) & _occurs_once(self.result_rows)
        others = np.flatnonzero(~alone)
        return alone, np.split(others, np.flatnonzero(np.diff(self.frames[others])) + 1) if len(others) else []

    def match(self, weights: Array) -> Overlaps:
        """In every frame, the one-to-one matching of the highest total weight."""
        chosen, open_pairs = np.zeros(len(weights), bool), np.arange(len(weights))
        for _ in range(_SURE_ROUNDS):
            # A pair that outweighs the best rivals of both its boxes together is in every best matching.
            ends, own = (self.truth_rows[open_pairs], self.result_rows[open_pairs]), weights[open_pairs]
            sure = own > _best_rival(ends[0], own) + _best_rival(ends[1], own)
            chosen[open_pairs[sure]] = True
            open_pairs = open_pairs[np.all([np.bincount(end, sure)[end] == 0 for end in ends], axis=0)]
        rest = self.select(open_pairs)
        chosen[open_pairs], contests = rest.contests()
        for pairs in contests:
            rows = open_pairs[pairs]
            chosen[rows] = heaviest_matching(self.truth_rows[rows], self.result_rows[rows], weights[rows])
        return self.select(chosen)


def find_overlaps(truth_frames: Array, truth_boxes: Array, result: Tracks) -> Overlaps:
    """Every pair with a positive IoU. The result is in frame order; the labels may be in any."""
    order = np.argsort(truth_frames, kind="stable")
    firsts = np.searchsorted(result.frames, truth_frames[order])
    partners = np.searchsorted(result.frames, truth_frames[order], side="right") - firsts
    truth_boxes, result_boxes = truth_boxes.astype(np.float64), result.boxes.astype(np.float64)
    found = []
    for block in np.array_split(np.arange(len(order)), partners.sum() // _PAIRS_AT_ONCE + 1):
        rows, columns = np.repeat(order[block], partners[block]), ranges(firsts[block], partners[block])
        values = iou(truth_boxes.take(rows, axis=0), result_boxes.take(columns, axis=0))
        found.append((rows[values > 0], columns[values > 0], values[values > 0]))
    rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    return Overlaps(truth_frames[rows], rows, columns, values)


def heaviest_matching(rows: Array, columns: Array, weights: Array) -> Array:
    """Which of these distinct (row, column) pairs, with positive weights, the Hungarian method picks."""
    from scipy.optimize import linear_sum_assignment

    if not len(rows):
        return np.zeros(0, bool)
    rows, columns = _ranks(rows), _ranks(columns)
    if (rows.max() + 1) * (columns.max() + 1) > _LARGEST_TABLE:
        return _sparse_matching(rows, columns, weights)
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    table[rows, columns] = weights
    picked = np.zeros(table.shape, bool)
    picked[linear_sum_assignment(table, maximize=True)] = True
    return picked[rows, columns]


def _sparse_matching(rows: Array, columns: Array, weights: Array) -> Array:
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Every row must be matched, so each gets a spare column of its own; every weight gains 1, since 0 is no edge.
    table = hstack([csr_array((weights + 1.0, (rows, columns))), eye_array(rows.max() + 1)], format="csr")
    table = csr_array((table.data, table.indices.astype(np.int32), table.indptr.astype(np.int32)), table.shape)
    return min_weight_full_bipartite_matching(table, maximize=True)[1][rows] == columns


def without_distractors(result: Tracks, truth: Tracks, unscored: UnscoredBoxes) -> Tracks:
    """MOT16: match against the labelled boxes of all classes, and drop what a distractor took."""
    frames = np.concatenate([truth.frames, unscored.frames])
    boxes = np.concatenate([truth.boxes, unscored.boxes])
    distracting = np.concatenate([np.zeros(len(truth), bool), unscored.distracting])
    overlaps = find_overlaps(frames, boxes, result).matchable()
    matches = overlaps.match(overlaps.iou)
    return result.select(np.delete(np.arange(len(result)), matches.result_rows[distracting[matches.truth_rows]]))


def _best_rival(rows: Array, weights: Array) -> Array:
    """For each pair, the highest weight among the other pairs of its row."""
    best, second = np.zeros((2, rows.max(initial=0) + 1))
    np.maximum.at(best, rows, weights)
    leads = weights == best[rows]
    leads &= np.bincount(rows, leads)[rows] == 1
    np.maximum.at(second, rows[~leads], weights[~leads])
    return np.where(leads, second[rows], best[rows])


def _occurs_once(rows: Array) -> Array:
    return np.bincount(rows)[rows] == 1


def _ranks(numbers: Array) -> Array:
    """The inverse of `np.unique` at a fraction of its overhead, for numbers that lie close together."""
    numbers = numbers - numbers.min()
    return np.bincount(numbers).astype(bool).cumsum()[numbers] - 1
