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

    def followed(self, ids: Array, frames: Array, detected: Array) -> Array:
        """Whether points of its cluster last through the whole gap that each box is in, or that it begins.

        Boxes are by id and frame. Points that come and go within a gap are mostly on whatever hides the object.
        """
        start, span = _gaps(ids, detected)
        leads_on = self.at(ids, frames)[1] & (np.diff(ids, append=-1) == 0)
        return (np.bincount(start, leads_on)[start] == span) & (span > 1)

    def detours(self, ids: Array, frames: Array, centres: Array, detected: Array) -> Array:
        """How far its cluster's points lead each box off its line across a gap."""
        (start, span), moves = _gaps(ids, detected), self.at(ids, frames)[0]
        followed = self.followed(ids, frames, detected)
        followed &= frames[np.minimum(start + span, len(ids) - 1)] - frames[start] == span
        beside_the_line = (moves - np.diff(centres, axis=0, append=0)) * followed[:, None]
        walked = np.pad(np.cumsum(beside_the_line, axis=0), ((1, 0), (0, 0)))
        # The detour ends on the next detection.
        overshoot, progress = walked[start + span] - walked[start], (np.arange(len(ids)) - start) / span
        return walked[:-1] - walked[start] - overshoot * progress[:, None]


def _gaps(ids: Array, detected: Array) -> tuple[Array, Array]:
    """For each box, the row of its track's latest detection, and the number of rows from there to the next."""
    starts = np.flatnonzero(detected | (np.diff(ids, prepend=-1) != 0))
    spans = np.diff(starts, append=len(ids))
    return np.repeat(starts, spans), np.repeat(spans, spans)
