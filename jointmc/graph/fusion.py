"""The level that unites a detector's tracks with the video's own moving objects, where only what moves is wanted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.sparse import csr_array

from jointmc.core.arrays import Array
from jointmc.core.boxes import containment, rescaled, to_corners
from jointmc.core.images import Size, size_of
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.features.overlaps import overlapping_pairs
from jointmc.graph.cutting import Cutting
from jointmc.graph.edges import Edges
from jointmc.graph.objects import Objects

LEAST_MOVING, LEAST_MOVING_OF_BEST = 0.15, 0.04
"""The share of a track's boxes that moving objects must fill; and of the track of which they fill most."""
ONE_BODY = 0.5
"""Two tracks attract where they overlap on one moving object in more than this share of the shorter one's frames."""
LEAST_OVERLAP = 0.15
LEAST_HELD = 0.3
"""A moving object is a track's, with all its parts, if the track's boxes hold this share of it."""
SURE_SCORES = (0.8, 0.97)
"""Mean scores over which a detector's silence goes from saying nothing to counting in full."""
UNSEEN_DOUBTS = (4.5, 2.0)
"""Taken off the logit of an object without a box, while the detector does see something else that moves: under a
moving camera, whose near scenery looks like an object, and under a still one."""


@dataclass(frozen=True)
class Cover:
    """Which of the video's own regions lie in the boxes of a detector's tracks."""

    cells: csr_array
    """(boxes, regions): their common cells."""
    box_cells: Array

    @staticmethod
    def of(tracks: Tracks, region_frames: Array, labels_of: Callable[[int], Array], frame_size: Size) -> Cover:
        """`labels_of` gives a frame's grid with its regions, numbered from 1. The tracks are in frame order."""
        found, box_cells = [np.empty((3, 0), np.int64)], np.ones(len(tracks))
        for frame in np.unique(tracks.frames).tolist():
            labels, first_region = labels_of(frame), np.searchsorted(region_frames, frame)
            for row in range(*np.searchsorted(tracks.frames, [frame, frame + 1])):
                corners = rescaled(to_corners(tracks.boxes[row]), frame_size, size_of(labels))
                left, top, right, bottom = np.maximum(corners, 0).astype(int)
                inside = labels[top : bottom + 1, left : right + 1]
                numbers, counts = np.unique(inside[inside > 0], return_counts=True)
                found.append(np.array([np.full(len(counts), row), first_region + numbers.astype(int) - 1, counts]))
                box_cells[row] = max(inside.size, 1)
        rows, regions, counts = np.concatenate(found, axis=1)
        return Cover(csr_array((counts.astype(float), (rows, regions)), (len(tracks), len(region_frames))), box_cells)


@dataclass(frozen=True)
class Fusion:
    """An *object* is numbered from 1, though not every number occurs. 0 is none."""

    tracks: Tracks
    """The detector's, in frame order."""
    objects: Objects
    cover: Cover
    cutting: Cutting

    @cached_property
    def of_boxes(self) -> Array:
        """Each box's object. Tracks that move as one body share one, as a rider and a horse do."""
        ids = self.tracks.ids
        clusters = self.cutting.solve(self._one_body(), len(self._moves)).labels
        return np.where(self._moves[ids], clusters[ids] + 1, 0)

    def of_regions(self, accepted: Array, least_chance: float) -> Array:
        """Each region's object. `accepted` says which regions lie on an object by their motion alone."""
        groups, areas = self.objects.groups.of_regions, self.objects.groups.regions.areas
        holders, group_count = self._holders, len(self.objects.logits)
        held = csr_array((areas * self.boxed_shares, (groups, holders)), (group_count, holders.max() + 1)).toarray()
        held[:, 0] = 0
        masses = self.objects.groups.masses
        hosts = np.where(held.sum(axis=1) >= LEAST_HELD * masses, held.argmax(axis=1), 0)
        stands_alone = probability(self.objects.logits - self._unseen_doubts()) >= least_chance
        own = stands_alone * (len(self._moves) + 1 + np.arange(group_count))
        by_motion = np.where(hosts > 0, hosts, own)[groups] * accepted
        return np.where(self.boxed_shares > 0.5, holders, by_motion)

    @cached_property
    def boxed_shares(self) -> Array:
        """How much of each region lies in the boxes of moving tracks."""
        return np.minimum((self.of_boxes > 0) @ self.cover.cells / self.objects.groups.regions.areas, 1)

    @cached_property
    def _holders(self) -> Array:
        """For each region, the object of the box that fits it best."""
        if not len(self.tracks):
            return np.zeros(len(self.objects.groups.regions), np.int64)
        fit = self.cover.cells * ((self.of_boxes > 0) / np.sqrt(self.cover.box_cells))[:, None]
        return self.of_boxes[fit.argmax(axis=0)] * (self.boxed_shares > 0)

    @cached_property
    def _moves(self) -> Array:
        """By track id."""
        chances, ids = probability(self.objects.logits)[self.objects.groups.of_regions], self.tracks.ids
        filled = np.bincount(ids, self.cover.cells @ chances / self.cover.box_cells, minlength=1)
        shares = filled / np.maximum(np.bincount(ids, minlength=1), 1)
        is_best = np.arange(len(filled)) == filled.argmax()
        return shares >= np.where(is_best, LEAST_MOVING_OF_BEST, LEAST_MOVING)

    def _unseen_doubts(self) -> Array:
        """For each group of regions, what it says against it that the detector sees other things move."""
        groups, moving = self.objects.groups, self.of_boxes > 0
        watched = np.isin(groups.frames, self.tracks.frames[moving])
        by_camera = np.interp(groups.traits["has_plate"], (0, 1), UNSEEN_DOUBTS)
        sureness = np.interp(self.tracks.scores[moving].mean(), SURE_SCORES, (0, 1)) if watched.any() else 0
        return by_camera * groups.lives.mean(watched.astype(np.float32)) * sureness

    def _one_body(self) -> Edges:
        """Between track ids. Two things of one class are two objects, however they move."""
        tracks, groups = self.tracks, self.objects.groups.of_regions
        membership = csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups)))
        in_groups = self.cover.cells @ membership
        pairs = overlapping_pairs(tracks.frames, tracks.boxes)[0]
        pairs = pairs[self._moves[tracks.ids[pairs]].all(axis=1)]
        if not len(pairs):
            return Edges.empty()
        one, other = pairs.T
        main_groups = in_groups.argmax(axis=1)
        together = containment(tracks.boxes[one], tracks.boxes[other]) > LEAST_OVERLAP
        together &= main_groups[one] == main_groups[other]
        if tracks.classes is not None:
            together &= tracks.classes[one] != tracks.classes[other]
        ids, meetings = np.unique(np.sort(tracks.ids[pairs]), axis=0, return_inverse=True)
        shares = np.bincount(meetings, together) / np.bincount(tracks.ids)[ids].min(axis=1)
        return Edges(ids, (shares - ONE_BODY).astype(np.float32))
