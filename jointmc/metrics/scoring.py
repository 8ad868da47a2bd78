"""Scores one sequence's result with every metric that its labels allow, and sums sequences."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Protocol

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import FramePoints, Segmentation
from jointmc.core.video import Video
from jointmc.metrics.clear import clear_mot
from jointmc.metrics.comparison import Comparison
from jointmc.metrics.counts import Counts
from jointmc.metrics.hota import hota
from jointmc.metrics.identity import identity_f1
from jointmc.metrics.masks import DenseScorer
from jointmc.metrics.objects import ObjectScorer
from jointmc.metrics.regions import SparseScorer
from jointmc.metrics.vsb100 import Vsb100Scorer


class _FrameScorer(Protocol):
    frames: frozenset[int]

    def add(self, frame: int, result: Any) -> None: ...

    def counts(self, cluster_count: int) -> Counts: ...


@dataclass(frozen=True)
class Scores:
    families: tuple[Counts, ...]

    def figures(self) -> dict[str, float]:
        """The entries of `metrics.json`: shares in percent, counts as ints. Empty without labels."""
        return {key: value for counts in self.families for key, value in counts.figures().items()}


def score_sequence(
    labels: Labels,
    video: Video,
    tracks: Tracks | None = None,
    segmentation: Segmentation | None = None,
    masks: Iterable[Array] | None = None,
) -> Scores:
    """`masks` holds a label map per frame. It is read once and to its end, even without labels."""
    families: list[Counts] = []
    if tracks is not None and labels.tracks is not None and len(labels.tracks):
        comparison = Comparison.of(labels.tracks, tracks, labels.unscored)
        families += [hota(comparison), identity_f1(comparison), clear_mot(comparison, len(video))]
    if segmentation is not None and labels.regions is not None:
        families += _score_frames([SparseScorer(labels.regions)], segmentation.frames())
    if masks is not None:
        scorers: list[_FrameScorer] = []
        if labels.regions:
            scorers += [DenseScorer(labels.regions, len(video)), ObjectScorer(labels.regions)]
        if labels.annotations:
            scorers.append(Vsb100Scorer(labels.annotations))
        families += _score_frames(scorers, masks)
    return Scores(tuple(families))


def overall(scores: Sequence[Scores]) -> dict[str, float]:
    """Each family's figures from its counts, summed over the sequences that have them."""
    by_family: dict[type, list[Counts]] = {}
    for sequence in scores:
        for counts in sequence.families:
            by_family.setdefault(type(counts), []).append(counts)
    return Scores(tuple(reduce(operator.add, family) for family in by_family.values())).figures()


def _score_frames(scorers: Sequence[_FrameScorer], results: Iterable[Any]) -> list[Counts]:
    frame = highest_label = -1
    for frame, result in enumerate(results):
        if scorers:
            labels = result.labels if isinstance(result, FramePoints) else result
            highest_label = max(highest_label, int(labels.max())) if labels.size else highest_label
        for scorer in scorers:
            if frame in scorer.frames:
                scorer.add(frame, result)
    last_labelled = max((max(scorer.frames, default=-1) for scorer in scorers), default=-1)
    if last_labelled > frame:
        raise UserError(
            f"The result has {frame + 1} frames, but the labels need {last_labelled + 1}. "
            "Score it on the frames that it was made from."
        )
    return [scorer.counts(highest_label + 1) for scorer in scorers if scorer.frames]
