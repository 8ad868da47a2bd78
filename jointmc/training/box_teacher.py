"""What labelled tracks say of the questions about boxes: the right answers, and how much each one matters."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import centres
from jointmc.core.detections import Detections
from jointmc.core.labels import Labels
from jointmc.core.tracks import Tracks
from jointmc.features.boxes import boxes_of
from jointmc.features.chains import Chains
from jointmc.features.followed import Followed
from jointmc.features.paths import Paths
from jointmc.metrics.comparison import Comparison
from jointmc.metrics.hota import aligned_matches
from jointmc.metrics.matching import MATCH_IOU, find_overlaps
from jointmc.training.truth import NOBODY, majority

LOOSE_IOU = 0.3
END_BOXES = 20
"""A piece may have strayed, so each of its ends goes by the boxes near it."""
SWITCH_BOXES = 5
MOST_STAKE = 30
ONE_FALSE_END = 0.3
LARGEST_CORRECTION = 3.0
Answers = tuple[Array, Array]


@dataclass
class BoxTeacher:
    labels: Labels
    detections: Detections
    _ends: tuple[Chains, tuple[Array, Array, Array]] | None = field(default=None, repr=False)

    def __call__(self, role: str, subjects: Any) -> Answers | None:
        if role in ("pairs", "links", "looks", "meetings", "rivals"):
            return self._links(subjects[0], subjects[1], only_next=role == "rivals")
        if role == "switches":
            return self._switches(subjects)
        if role in ("boxes", "followed"):
            return self._boxes(*subjects)
        return self._corrections(*subjects) if role in ("smoothing", "detours") else self._pairs(subjects)

    @cached_property
    def truth(self) -> Tracks:
        """With ids from 1, in frame order. Distractors are objects too, but have a score of 0."""
        tracks, unscored = self.labels.tracks, self.labels.unscored
        assert tracks is not None
        parts = [(tracks.frames, np.unique(tracks.ids, return_inverse=True)[1] + 1, tracks.boxes, np.ones(len(tracks)))]
        if unscored is not None:
            rows = np.flatnonzero(unscored.distracting)
            parts.append((unscored.frames[rows], len(tracks) + 1 + rows, unscored.boxes[rows], np.zeros(len(rows))))
        return Tracks(*(np.concatenate(column) for column in zip(*parts, strict=True))).in_frame_order()

    @cached_property
    def identities(self) -> Array:
        """Each detection's labelled object, one to one; NOBODY for a false box, and -1 on a distractor."""
        found, truth = self.detections, self.truth
        overlaps = find_overlaps(
            truth.frames, truth.boxes, Tracks(found.frames, found.frames, found.boxes, found.scores)
        )
        overlaps = overlaps.select(overlaps.iou >= LOOSE_IOU)
        # Of two boxes on one object, the stronger should be the one that is tracked.
        ranks = np.argsort(np.argsort(found.scores, kind="stable")) / max(len(found), 1)
        matches = overlaps.match(overlaps.iou**2 * (1 + 0.5 * ranks[overlaps.result_rows]))
        identities = np.full(len(found), NOBODY)
        identities[matches.result_rows] = np.where(truth.scores > 0, truth.ids, -1)[matches.truth_rows]
        return identities

    def _links(self, pieces: Chains, links: Array, only_next: bool) -> Answers:
        """Whether two pieces are one object and, if `only_next`, no other piece of it begins between them."""
        if self._ends is None or self._ends[0] is not pieces:
            self._ends = pieces, self._end_identities(pieces)
        (tails, heads, next_frames), (first, second) = self._ends[1], links.T
        one, other = tails[first], heads[second]
        same = (one == other) & (one > NOBODY)
        if only_next:
            same &= self.detections.frames[pieces.firsts[second]] == next_frames[first]
        relevance = np.array([0, ONE_FALSE_END, 1])[(one > NOBODY).astype(int) + (other > NOBODY)]
        stake = np.sqrt(np.minimum(np.minimum(pieces.lengths[first], pieces.lengths[second]), MOST_STAKE))
        return same, stake * relevance * (np.minimum(one, other) >= NOBODY)

    def _end_identities(self, pieces: Chains) -> tuple[Array, Array, Array]:
        """The object at each piece's tail and head, and the frame where the tail's object next begins a piece."""
        identities, frames, owners = self.identities[pieces.rows], self.detections.frames, pieces.owners
        places, ends = np.arange(len(owners)), []
        for distance in (pieces.offsets[owners + 1] - 1 - places, places - pieces.offsets[owners]):
            near = distance < END_BOXES
            say = np.where(identities[near] == NOBODY, 0.3, 1) / (4 + distance[near])
            ends.append(majority(owners[near], identities[near] + 1, len(pieces), say)[0] - 1)
        starts = np.sort(ends[1] << 32 | frames[pieces.firsts])
        following = np.searchsorted(starts, ends[0] << 32 | frames[pieces.lasts], side="right")
        return ends[0], ends[1], starts[np.minimum(following, len(starts) - 1)] & 0xFFFFFFFF

    def _matches(self, paths: Paths | Followed, states: Array) -> tuple[Array, Array]:
        """The labelled box that the metrics would match with each place, or -1, and their IoU."""
        frames = paths.frames
        result = Tracks(frames, paths.chains.owners, boxes_of(states), frames, np.arange(len(frames))).in_frame_order()
        overlaps = find_overlaps(self.truth.frames, self.truth.boxes, result)
        matches = aligned_matches(Comparison(self.truth, result, overlaps.select(overlaps.iou > 0.15)))
        rows, ious, places = np.full(len(frames), -1), np.zeros(len(frames)), result.detections[matches.result_rows]
        rows[places], ious[places] = matches.truth_rows, matches.iou
        return rows, ious

    def _boxes(self, paths: Paths | Followed, states: Array) -> Answers:
        """A box counts for as much as it overlaps its object. One on a distractor is not scored."""
        rows, ious = self._matches(paths, states)
        on_distractor = (rows >= 0) & (self.truth.scores[rows] == 0)
        return ious * ~on_distractor, ~(on_distractor & (ious >= MATCH_IOU))

    def _switches(self, paths: Paths) -> Answers:
        """Whether the chain is on another object a few boxes later than a few boxes earlier."""
        rows, ious = self._matches(paths, paths.states)
        known = np.flatnonzero(paths.detected & (ious >= LOOSE_IOU) & (self.truth.scores[rows] > 0))
        owners, positions = paths.chains.owners, np.searchsorted(known, np.arange(len(rows)))
        firsts, ends = (np.searchsorted(known, paths.chains.offsets)[owners + side] for side in range(2))
        objects = np.append(self.truth.ids[rows[known]], NOBODY)
        before, after = np.maximum(positions - SWITCH_BOXES, firsts), np.minimum(positions + SWITCH_BOXES, ends - 1)
        return objects[before] != objects[after], paths.detected & (ends > firsts)

    def _corrections(self, paths: Paths | Followed, scales: Array) -> Answers:
        rows, ious = self._matches(paths, paths.states)
        wanted = self.truth.boxes[rows]
        wanted = np.concatenate([centres(wanted), np.log(np.maximum(wanted[:, 2:], 1))], axis=1).T
        errors = ((wanted - paths.states) * paths.units).reshape(2, -1)
        # A detector's constant bias is its own, and would be wrong for the next one.
        known = np.tile((ious > LOOSE_IOU) & (self.truth.scores[rows] > 0), 2)
        for axis in np.split(np.arange(len(known)), 2):
            if known[axis].any():
                errors[:, axis] -= np.median(errors[:, axis[known[axis]]], axis=1, keepdims=True)
        # IoU falls in proportion to an error, not to its square.
        targets, sizes = errors / scales, np.abs(errors).sum(axis=0) + scales.sum(axis=0)
        return np.clip(targets, -LARGEST_CORRECTION, LARGEST_CORRECTION).T, known * scales.sum(axis=0) ** 2 / sizes

    def _pairs(self, pairs: Array) -> Answers:
        """Whether two boxes, which may be doubles, are on one object."""
        found, truth = self.detections, self.truth
        overlaps = find_overlaps(
            truth.frames, truth.boxes, Tracks(found.frames, found.frames, found.boxes, found.scores)
        )
        overlaps = overlaps.select(np.argsort(overlaps.iou, kind="stable"))
        identities, best = np.full(len(found), NOBODY), np.zeros(len(found))
        identities[overlaps.result_rows], best[overlaps.result_rows] = truth.ids[overlaps.truth_rows], overlaps.iou
        one, other = (identities * (best >= LOOSE_IOU))[pairs.T]
        # A box that half fits a person says little, and two false ones may well be the same lamp post.
        clear = np.where((best >= MATCH_IOU) | (best < 0.15), 1, 0.15)[pairs.T].min(axis=0)
        relevance = np.array([0, ONE_FALSE_END, 1])[(one > NOBODY).astype(int) + (other > NOBODY)]
        return (one == other) & (one > NOBODY), clear * relevance
