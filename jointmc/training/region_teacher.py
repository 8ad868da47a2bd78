"""What labels say of the questions about a video's own regions: the right answers, and how much each one matters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from scipy.sparse import csr_array

from jointmc.core.arrays import Array
from jointmc.core.images import size_of
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.features.groups import RegionGroups
from jointmc.pipeline.sightings import Sightings
from jointmc.training.map_truth import labelled_frames, objects_in
from jointmc.training.truth import NOBODY, UNKNOWN

DOUBTFUL_SHARES = (0.2, 0.45)
"""A group with less of its area on objects is none, and one with more is one."""
Answers = tuple[Array, Array]


@dataclass
class RegionTeacher:
    labels: Labels
    video: Video
    sightings: Sightings
    tells_apart: bool
    """False for masks that give several objects one value."""

    def __call__(self, role: str, subjects: Any) -> Answers | None:
        if role == "objects":
            return self._objects(subjects)
        if role == "tracks":
            return self._tracks(subjects)
        return self._parts(*subjects) if role == "parts" else None

    @cached_property
    def _overlaps(self) -> csr_array:
        """(regions, objects): their common cells. The first object is the background."""
        regions, found = self.sightings.regions, [np.empty((2, 0), np.int64)]
        for frame in labelled_frames(self.labels, self.video) & set(regions.frames.tolist()):
            rows = self.sightings.painted(frame, np.arange(len(regions)) + 1) - 1
            truth = objects_in(self.labels, self.video, frame)
            # The labels are grown a little, or a thin thing would fall between the cells.
            truth = np.where(truth == NOBODY, cv2.dilate(truth, np.ones((3, 3), np.uint8)), truth)
            truth = cv2.resize(truth, size_of(rows), interpolation=cv2.INTER_NEAREST_EXACT)
            known = (rows >= 0) & (truth != UNKNOWN)
            found.append(np.array([rows[known], truth[known]]))
        rows, objects = np.concatenate(found, axis=1)
        return csr_array((np.ones(len(rows)), (rows, objects)), (len(regions), objects.max(initial=0) + 1))

    def _shares(self, groups: RegionGroups) -> tuple[Array, Array]:
        """(groups, objects): each group's shares; and whether any of its cells is labelled."""
        rows = np.arange(len(groups.of_regions))
        cells = (csr_array((np.ones(len(rows)), (groups.of_regions, rows))) @ self._overlaps).toarray()
        total = cells.sum(axis=1)
        return cells / np.maximum(total, 1)[:, None], total > 0

    def _objects(self, groups: RegionGroups) -> Answers:
        shares, known = self._shares(groups)
        return _is_object(shares), known * _stakes(groups)

    def _tracks(self, groups: RegionGroups) -> Answers:
        """A group is an object of its own if it holds most of what was found of that object in its frames."""
        (shares, known), cells = self._shares(groups), self._overlaps[:, 1:].toarray()
        if not (self.tells_apart and cells.size):
            return self._objects(groups)
        in_frames, main = np.zeros((len(self.video), cells.shape[1])), shares[:, 1:].argmax(axis=1)
        np.add.at(in_frames, groups.regions.frames, cells)
        own = np.bincount(groups.of_regions, cells[np.arange(len(cells)), main[groups.of_regions]])
        found = np.bincount(groups.lives.owners, in_frames[groups.frames, main[groups.lives.owners]])
        is_main_part = np.interp(own / np.maximum(found, 1), DOUBTFUL_SHARES, (0, 1))
        return _is_object(shares) * is_main_part, known * _stakes(groups)

    def _parts(self, groups: RegionGroups, pairs: Array) -> Answers:
        (shares, known), (small, large) = self._shares(groups), pairs.T
        is_object = _is_object(shares)
        on_objects = shares[:, 1:] / np.maximum(shares[:, 1:].sum(axis=1, keepdims=True), 1e-9)
        # Measured against the large group's main object, so that a part of a mixed group still counts as its part.
        same = (on_objects[small] * on_objects[large]).sum(axis=1) / on_objects.max(axis=1, initial=1e-9)[large]
        both, either = is_object[small] * is_object[large], np.maximum(is_object[small], is_object[large])
        telling = either * (self.tells_apart or 1 - both)
        return same * both, known[small] * known[large] * telling * _stakes(groups)[small]


def _is_object(shares: Array) -> Array:
    return np.interp(1 - shares[:, NOBODY], DOUBTFUL_SHARES, (0, 1))


def _stakes(groups: RegionGroups) -> Array:
    """A long group matters more to the tracks, and a large one to the masks."""
    return np.sqrt(groups.lives.lengths) * (groups.masses / groups.lives.lengths) ** 0.1
