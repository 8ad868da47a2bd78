"""Pairs of a trajectory that ends and one that starts where it was heading (2015, section 4 and figure 3)."""

from dataclasses import dataclass
from typing import Annotated

import numba
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, group_by
from jointmc.motion.points import Motion


@dataclass(frozen=True)
class Continuation:
    max_gap: Annotated[int, Meta(ge=1)]
    velocity_steps: Annotated[int, Meta(ge=1)]
    max_distance: Annotated[float, Meta(gt=0)]
    per_gap: Annotated[int, Meta(ge=1, le=64)]
    """An ending trajectory keeps this many of the nearest starts in each following frame."""


def continuations(motion: Motion, settings: Continuation, unit: float = 1.0) -> tuple[Array, Array]:
    """(m, 2) pairs of (ending, starting), and their distance max(r_AB, r_BA) in pixels."""
    trajectories = motion.trajectories
    xy, first, last = trajectories.points, trajectories.offsets[:-1], trajectories.offsets[1:] - 1
    span = np.minimum(last - first, settings.velocity_steps)
    divisor = np.maximum(span, 1)[:, None].astype(np.float32)
    heads = np.hstack([xy[first], (xy[first + span] - xy[first]) / divisor])
    tails = np.hstack([xy[last], (xy[last] - xy[last - span]) / divisor])
    reach = settings.max_distance * unit
    shape = (len(motion.steps), int(motion.height / reach) + 1, int(motion.width / reach) + 1)
    cells = (heads[:, :2] / reach).astype(np.int64)
    keys = np.ravel_multi_index((trajectories.starts, cells[:, 1], cells[:, 0]), shape, mode="clip")
    offsets, order = group_by(keys, int(np.prod(shape)))
    ends = trajectories.starts + last - first
    partners = np.full((len(ends), settings.max_gap, settings.per_gap), -1, np.int32)
    distances = np.full(partners.shape, reach, np.float32)
    _nearest_starts(tails, ends, heads[order], offsets, shape, reach, partners, distances)
    found = partners >= 0
    ending, starting = np.nonzero(found)[0], order[partners[found]]
    return np.column_stack([ending, starting]).astype(np.int32), distances[found]


@numba.njit(cache=True, nogil=True)
def _nearest_starts(
    tails: Array,
    ends: Array,
    heads: Array,
    offsets: Array,
    shape: tuple[int, int, int],
    reach: float,
    partners: Array,
    distances: Array,
) -> None:
    """Tails and heads are (x, y, velocity x, velocity y); heads are sorted by frame and cell."""
    frames, rows, columns = shape
    for a in range(len(tails)):
        for gap in range(1, min(partners.shape[1] + 1, frames - ends[a])):
            x, y = tails[a, 0] + gap * tails[a, 2], tails[a, 1] + gap * tails[a, 3]
            left, right = max(int(x / reach) - 1, 0), min(int(x / reach) + 2, columns)
            for row in range(max(int(y / reach) - 1, 0), min(int(y / reach) + 2, rows) if left < right else 0):
                base = ((ends[a] + gap) * rows + row) * columns
                for b in range(offsets[base + left], offsets[base + right]):
                    back_x, back_y = heads[b, 0] - gap * heads[b, 2], heads[b, 1] - gap * heads[b, 3]
                    ahead = (x - heads[b, 0]) ** 2 + (y - heads[b, 1]) ** 2
                    distance = np.sqrt(max(ahead, (back_x - tails[a, 0]) ** 2 + (back_y - tails[a, 1]) ** 2))
                    worst = 0
                    for slot in range(partners.shape[2]):
                        if distances[a, gap - 1, slot] > distances[a, gap - 1, worst]:
                            worst = slot
                    if distance < distances[a, gap - 1, worst]:
                        partners[a, gap - 1, worst], distances[a, gap - 1, worst] = b, distance
