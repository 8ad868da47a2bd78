"""Which classes a detector confuses. A car may be called a truck, but a dog does not turn into a person."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains

LOOKALIKES = (
    {"car", "truck", "bus", "van", "vehicle"},
    {"bicycle", "motorcycle", "motorbike"},
    {"person", "pedestrian", "people", "player", "goalkeeper", "referee"},
)
"""Detectors confuse these in any video. Other pairs must show it in the video at hand."""
SAME_BOX_IOU = 0.9
DOUBLE_IOU = 0.7
LEAST_CONFUSION = 0.01
"""As a share of the rarer class's boxes."""
CONFUSED_COST, OTHER_COST = -0.5, -20.0


@dataclass(frozen=True)
class Classes:
    kinds: Array
    """Each box's class, as a number."""
    confused: Array
    """(classes, classes) bool; every class is confused with itself."""

    @staticmethod
    def by_name(boxes: Boxes) -> Classes:
        if boxes.detections.classes is None:
            return Classes(np.zeros(len(boxes), np.intp), np.ones((1, 1), bool))
        names, kinds = np.unique(boxes.detections.classes, return_inverse=True)
        confused = np.eye(len(names), dtype=bool)
        for family in LOOKALIKES:
            members = np.array([name.casefold() in family for name in names], bool)
            confused |= np.outer(members, members)
        return Classes(kinds, confused)

    def with_confusions_in(self, boxes: Boxes, chains: Chains) -> Classes:
        """Two classes are confused if one box gets both, or if a chain goes from one to the other and back."""
        if self.confused.all():
            return self
        pairs, overlaps = boxes.overlaps
        kinds = self.kinds[chains.rows]
        spells = np.flatnonzero(chains.starts | (np.diff(kinds, prepend=-1) != 0))
        before, during, after = spells[:-2], spells[1:-1], spells[2:]
        returns = (kinds[before] == kinds[after]) & (chains.owners[before] == chains.owners[after])
        counts = np.zeros(self.confused.shape)
        usual_kinds, passing_kinds, spell_lengths = kinds[before], kinds[during], after - during
        np.add.at(counts, (usual_kinds[returns], passing_kinds[returns]), spell_lengths[returns])
        doubled = pairs[overlaps > SAME_BOX_IOU]
        np.add.at(counts, tuple(self.kinds[doubled.T]), 1)
        totals = np.bincount(self.kinds)
        often = counts + counts.T > LEAST_CONFUSION * np.minimum.outer(totals, totals)
        return Classes(self.kinds, self.confused | often)

    def may_be_one(self, rows: Array, others: Array) -> Array:
        return self.confused[self.kinds[rows], self.kinds[others]]

    def link_costs(self, rows: Array, others: Array) -> Array:
        """What the classes add to the logit that two boxes show one object."""
        costs = np.where(self.confused, CONFUSED_COST, OTHER_COST) * ~np.eye(len(self.confused), dtype=bool)
        return costs.astype(np.float32)[self.kinds[rows], self.kinds[others]]

    def doubles(self, boxes: Boxes) -> Array:
        """Marks the weaker of two boxes that give one object two classes. Stronger boxes come first in a frame."""
        pairs, overlaps = boxes.overlaps
        one, other = pairs[overlaps > DOUBLE_IOU].T
        twice = (self.kinds[one] != self.kinds[other]) & self.may_be_one(one, other)
        return np.bincount(np.maximum(one, other)[twice], minlength=len(boxes)) > 0
