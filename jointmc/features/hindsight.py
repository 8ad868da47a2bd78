"""Steadies what a network finds in single frames, by what it found in the frames before and after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.images import follow
from jointmc.core.logits import probability
from jointmc.features.cues import Side
from jointmc.features.table import Table

KEPT = (
    *("l", "a", "b", "texture", "rim", "belief", "later_x", "later_y", "speed_over_noise", "followed", "disagreement"),
    *("epipolar", "has_plate", "change", "change_over_noise", "peak_change", "unrest", "plate_l", "colour"),
)
"""The cues that go on to describe regions."""
TRAITS = (*KEPT, "alone", "earlier", "later", "usual")
STEPS = 24
"""A window's cues are held as bytes, in this many steps to the unit."""
MEMORY = 0.7
"""How much of what the frames before said passes through each frame."""
OWN_SAY, NEIGHBOUR_SAY = 0.58, 0.3
"""A frame that is sure outvotes both sides, whose flow may have lost a small or fast object."""
ON_OBJECT = 0.5
SPECK_CHANGE = np.log1p(9)
"""Nine times a pixel's usual noise."""
LARGEST_SPECK = 60
"""Cells."""
SPECK_BELIEF = 0.8


@dataclass(frozen=True)
class Look:
    """One frame, seen by itself."""

    belief: Array
    """The probability of lying on an object."""
    kept: Array
    to_earlier: Array | None
    to_later: Array | None

    @staticmethod
    def of(logits: Array, cues: Table, earlier: Side | None, later: Side | None) -> Look:
        kept = np.clip(np.array([cues[name] for name in KEPT], np.float32) * STEPS, -127, 127).astype(np.int8)
        return Look(probability(logits), kept, earlier.flow if earlier else None, later.flow if later else None)


@dataclass(frozen=True)
class Hindsight:
    """One frame, seen among the others."""

    look: Look
    earlier: Array
    later: Array
    usual: Array
    """The beliefs that the flow brings from either side, and the mean of all frames'."""

    @cached_property
    def belief(self) -> Array:
        steadied = np.float32(OWN_SAY) * self.look.belief + np.float32(NEIGHBOUR_SAY) * (self.earlier + self.later)
        return _with_specks(np.minimum(steadied, 1), self.look.kept[KEPT.index("peak_change")] / np.float32(STEPS))

    def traits_at(self, cells: Array) -> Array:
        """(len(TRAITS), cells)."""
        beliefs = [one.ravel()[cells] for one in (self.look.belief, self.earlier, self.later, self.usual)]
        return np.vstack([self.look.kept.reshape(len(KEPT), -1)[:, cells] / np.float32(STEPS), *beliefs])


def with_hindsight(looks: Sequence[Look]) -> list[Hindsight]:
    from_earlier = _carried([(look.belief, look.to_earlier) for look in looks])
    from_later = list(_carried([(look.belief, look.to_later) for look in reversed(looks)]))[::-1]
    usual = cv2.blur(sum(look.belief for look in looks) / np.float32(len(looks)), (5, 5))
    return [Hindsight(*frame, usual) for frame in zip(looks, from_earlier, from_later, strict=True)]


def _with_specks(belief: Array, peak_change: Array) -> Array:
    """Adds each clear change from the plate that touches nothing found so far. The network overlooks tiny things."""
    is_changed = peak_change > SPECK_CHANGE
    if not is_changed.any():
        return belief
    count, blobs, stats, _ = cv2.connectedComponentsWithStats(is_changed.view(np.uint8))
    is_speck = stats[:, cv2.CC_STAT_AREA] <= LARGEST_SPECK
    near_found = cv2.dilate(belief, np.ones((5, 5), np.uint8)) > ON_OBJECT
    is_speck &= np.bincount(blobs[near_found], minlength=count) == 0
    return np.where(is_speck[blobs] & is_changed, np.float32(SPECK_BELIEF), belief)


def _carried(frames: Sequence[tuple[Array, Array | None]]) -> Iterator[Array]:
    """For each belief and its flow to the frame before it: the beliefs of the frames before, moved along the flow."""
    memory = frames[0][0]
    for belief, flow in frames:
        memory = memory if flow is None else follow(memory, flow)
        yield memory
        memory = cv2.addWeighted(memory, MEMORY, belief, 1 - MEMORY, 0)
