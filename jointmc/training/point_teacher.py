"""What labels say of the questions about trajectories: the right answers, and how much each one matters."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import Labels
from jointmc.features.contacts import Contacts
from jointmc.motion.points import Motion
from jointmc.training.truth import NOBODY, TrajectoryTruth, majority

MERGE_COST = 6.0
"""Few pairs join two objects, but the multicut needs every one of them to hold the objects apart."""
Answers = tuple[Array, Array]


@dataclass
class PointTeacher:
    labels: Labels
    frames: range
    """Those of the window that the questions are about."""
    _truth: TrajectoryTruth | None = None

    def __call__(self, role: str, subjects: Any) -> Answers | None:
        motion, *rest = (subjects,) if isinstance(subjects, Motion) else subjects
        truth = self._truth = self._truth or TrajectoryTruth.of(motion, self.frames, self.labels)
        if role.startswith("cross_"):
            return _contacts(truth, len(rest[0]), rest[1])
        return _pairs(truth, rest[0]) if rest else (truth.foreground, truth.weights)


def _pairs(truth: TrajectoryTruth, pairs: Array) -> Answers:
    """Whether two trajectories are on the same object, given that both are on one."""
    regions, known = truth.regions[pairs.T], (truth.weights > 0)[pairs.T]
    same = regions[0] == regions[1]
    return same, (known & (regions != NOBODY)).all(axis=0) * np.where(same, 1, MERGE_COST)


def _contacts(truth: TrajectoryTruth, count: int, contacts: Contacts) -> Answers:
    """A detection belongs to the region of most of the trajectories on its mask, be that the background."""
    trajectory, box = contacts.pairs.T
    known = truth.weights[trajectory] > 0
    regions, support = majority(box, truth.regions[trajectory], count, known * (contacts.template > 0.5))
    return regions[box] == truth.regions[trajectory], known * (support[box] > 0) * np.sqrt(contacts.weights)
