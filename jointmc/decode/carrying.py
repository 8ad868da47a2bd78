"""How each cluster's points move, so that its box can follow them where the detector failed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, rows_of
from jointmc.core.trajectories import BACKGROUND, LabelledTrajectories

LEAST_POINTS = 4


@dataclass(frozen=True)
class ClusterSteps:
    keys: Array
    """Ascending: cluster x 2^32 + frame."""
    steps: Array
    """(n, 2): the mean step of the cluster's points from that frame to the next."""

    @staticmethod
    def of(stretches: Iterable[LabelledTrajectories]) -> "ClusterSteps":
        keys, steps = [np.array([-1])], [np.zeros((1, 2))]
        for part in stretches:
            moving = np.flatnonzero(part.labels != BACKGROUND)
            trajectories = part.trajectories.select(moving)
            owners = rows_of(trajectories.offsets)
            rows = np.flatnonzero(owners[1:] == owners[:-1])
            found = part.labels[moving].astype(np.int64)[owners[rows]] << 32 | trajectories.point_frames()[rows]
            distinct, groups, counts = np.unique(found, return_inverse=True, return_counts=True)
            moves = trajectories.points[rows + 1] - trajectories.points[rows]
            means = np.column_stack([np.bincount(groups, move) / counts for move in moves.T])
            keys.append(distinct[counts >= LEAST_POINTS])
            steps.append(means[counts >= LEAST_POINTS])
        order = np.argsort(np.concatenate(keys))
        return ClusterSteps(np.concatenate(keys)[order], np.concatenate(steps)[order])

    def at(self, clusters: Array, frames: Array) -> tuple[Array, Array]:
        """The steps, and where they are known."""
        keys = clusters.astype(np.int64) << 32 | frames
        rows = np.searchsorted(self.keys, keys, side="right") - 1
        return self.steps[rows], self.keys[rows] == keys

    def detours(self, ids: Array, frames: Array, centres: Array, detected: Array) -> Array:
        """How far its cluster's points lead each box off its line across a gap. Boxes are by id and frame."""
        moves, known = self.at(ids, frames)
        follows = (np.diff(ids, prepend=-1) == 0) & (np.diff(frames, prepend=0) == 1)
        starts = np.flatnonzero(detected | ~follows)
        spans = np.diff(starts, append=len(ids))
        start, span = np.repeat(starts, spans), np.repeat(spans, spans)
        # Points that come and go within a gap are mostly on whatever hides the object.
        followed = (np.bincount(start, known & np.roll(follows, -1))[start] == span) & (span > 1)
        beside_the_line = (moves - np.diff(centres, axis=0, append=0)) * followed[:, None]
        walked = np.pad(np.cumsum(beside_the_line, axis=0), ((1, 0), (0, 0)))
        # The detour ends on the next detection.
        overshoot, progress = walked[start + span] - walked[start], (np.arange(len(ids)) - start) / span
        return walked[:-1] - walked[start] - overshoot * progress[:, None]
