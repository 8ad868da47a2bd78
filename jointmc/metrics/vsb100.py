"""Boundary and volume precision-recall (Galasso et al. 2013), against several people's segmentations."""

import math
from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import Annotations
from jointmc.core.opencv import require_contrib
from jointmc.metrics.contingency import Contingency
from jointmc.metrics.counts import Counts, f_measure, percent

BOUNDARY_TOLERANCE = 0.0075
"""Of the image diagonal."""


@dataclass(frozen=True)
class PrecisionRecall(Counts):
    correct: float = 0
    claimed: float = 0
    found: float = 0
    wanted: float = 0

    def figures(self) -> dict[str, float]:
        precision, recall = percent(self.correct, self.claimed), percent(self.found, self.wanted)
        return {"P": precision, "R": recall, "F": f_measure(precision, recall)}


@dataclass(frozen=True)
class Vsb100Counts(Counts):
    boundary: PrecisionRecall
    volume: PrecisionRecall

    def figures(self) -> dict[str, float]:
        families = {"BPR": self.boundary, "VPR": self.volume}
        return {f"{name}_{k}": v for name, counts in families.items() for k, v in counts.figures().items()}


class Vsb100Scorer:
    """Scores label maps; `add` takes each of `frames` once."""

    def __init__(self, annotations: Annotations) -> None:
        self.frames = frozenset(annotations.frames)
        self._annotations = annotations
        self._boundary = PrecisionRecall()
        self._volumes: defaultdict[int, Contingency] = defaultdict(Contingency)

    def add(self, frame: int, result: Array) -> None:
        people = self._annotations.load(frame)
        self._boundary += boundary_counts(boundaries_of(result), [p.boundaries for p in people.values()])
        for person, annotation in people.items():
            self._volumes[person].add(annotation.regions, result)

    def counts(self, cluster_count: int) -> Vsb100Counts:
        volumes = (volume_counts(overlaps.table()) for overlaps in self._volumes.values())
        return Vsb100Counts(self._boundary, sum(volumes, PrecisionRecall()))


def volume_counts(table: Array) -> PrecisionRecall:
    """Best overlaps, less what one volume for everything (precision) or one per pixel (recall) would get."""
    largest, volumes, pixels = table.sum(axis=1).max(initial=0), len(table), table.sum()
    return PrecisionRecall(
        correct=table.max(axis=0, initial=0).sum() - largest,
        claimed=pixels - largest,
        found=table.max(axis=1, initial=0).sum() - volumes,
        wanted=pixels - volumes,
    )


def boundaries_of(label_map: Array) -> Array:
    """Lines one pixel wide, through the pixels whose lower right corner lies between two labels."""
    require_contrib("Scoring VSB100")
    padded = np.pad(label_map, ((0, 1), (0, 1)), mode="edge")
    differs = (label_map != padded[:-1, 1:]) | (label_map != padded[1:, :-1]) | (label_map != padded[1:, 1:])
    # OpenCV's thinning leaves the outermost pixels alone, so give it a margin.
    lines = np.pad(differs.astype(np.uint8) * 255, 1)
    return cv2.ximgproc.thinning(lines, thinningType=cv2.ximgproc.THINNING_GUOHALL)[1:-1, 1:-1] > 0


def boundary_counts(boundaries: Array, truths: list[Array]) -> PrecisionRecall:
    """A result pixel is correct if it matches in any person's map; recall counts every person's pixels."""
    pixels = np.argwhere(boundaries)
    radius = BOUNDARY_TOLERANCE * math.hypot(*boundaries.shape)
    matched = [_match_pixels(pixels, np.argwhere(truth), radius) for truth in truths]
    return PrecisionRecall(
        correct=int(np.any(matched, axis=0).sum()),
        claimed=len(pixels),
        found=int(np.sum(matched)),
        wanted=sum(int(np.count_nonzero(truth)) for truth in truths),
    )


def _match_pixels(pixels: Array, targets: Array, radius: float) -> Array:
    """Which pixels a one-to-one matching within `radius` covers: as many as can be, then the nearest."""
    from scipy import sparse
    from scipy.spatial import KDTree

    if not len(pixels) or not len(targets):
        return np.zeros(len(pixels), bool)
    near = KDTree(pixels).sparse_distance_matrix(KDTree(targets), radius, output_type="ndarray")
    # Whole numbers above 0: the solver reads 0 as no edge, and can cycle on rounding errors.
    costs = np.rint(100 * near["v"]) + 1
    distances = sparse.csr_array((costs, (near["i"], near["j"])), shape=(len(pixels), len(targets)))
    staying_single = sparse.eye_array(len(pixels), format="csr") * math.ceil(2 * 100 * 100 * radius)
    _, partners = sparse.csgraph.min_weight_full_bipartite_matching(sparse.hstack([distances, staying_single]))
    return partners < len(targets)
