"""Finds the filled-in boxes whose object is behind the scenery, where a mask would lie on what hides it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.tracks import Tracks

LEAST_MOVING = 0.15
"""The share of its box that moves, from which an object counts as moving."""
MOST_LEFT = 0.2
"""The share of that motion that may be left in the box of a hidden object."""


def hidden_boxes(tracks: Tracks, moving_share: Callable[[int, Array], float]) -> set[tuple[int, int]]:
    """The frame and id of each. `moving_share` says how much of a box moves in a frame.

    An object is hidden where the detector lost it, and nothing moves in its box although it moved before and after.
    """
    hidden = set()
    for track in tracks.one_by_one():
        seen = np.flatnonzero(track.detections >= 0)
        # A detector that skips frames leaves gaps of one usual length, which say nothing.
        usual_gap = np.median(np.diff(seen)) if len(seen) > 1 else 1
        for before, after in pairwise(seen.tolist()):
            if after - before > usual_gap:
                gap = track.select(np.arange(before, after + 1))
                shares = np.array(list(map(moving_share, gap.frames.tolist(), gap.boxes, strict=True)))
                if (moving := min(shares[0], shares[-1])) >= LEAST_MOVING:
                    hidden |= {(int(frame), int(track.ids[0])) for frame in gap.frames[shares < MOST_LEFT * moving]}
    return hidden
