"""Uses a known number of objects."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import centres
from jointmc.core.tracks import Tracks
from jointmc.features.chains import Chains

MOST_OVERLAP = 0.2
"""The share of a track's frames that the object which takes it may have already."""


def owners_by_count(tracks: Tracks, evidence: Array, count: int) -> Array:
    """For each id, the id that takes its boxes, or -1 if none does. At most `count` ids remain.

    `evidence` has an entry for each id. The strongest track goes first. It starts an object if one is left and all
    others are seen at the same time, and else continues the nearest one that is not.
    """
    if not len(tracks):
        return np.full(len(evidence), -1)
    order = np.lexsort((tracks.frames, tracks.ids))
    lives = Chains.starting_at(order, np.diff(tracks.ids[order], prepend=-1) != 0)
    ids, owners, taken = tracks.ids[lives.firsts], np.full(len(evidence), -1), dict[int, Array]()
    for life in np.argsort(-evidence[ids], kind="stable"):
        rows = lives.rows[lives.offsets[life] : lives.offsets[life + 1]]
        free = [
            one for one, own in taken.items() if np.isin(tracks.frames[rows], tracks.frames[own]).mean() <= MOST_OVERLAP
        ]
        if free:
            owner = min(free, key=lambda one: _distance(tracks, rows, taken[one]))
            taken[owner] = np.concatenate([taken[owner], rows])
        elif len(taken) < count:
            owner = ids[life]
            taken[owner] = rows
        else:
            continue
        owners[ids[life]] = owner
    return owners


def renamed(tracks: Tracks, owners: Array) -> Tracks:
    """Under their owners' ids, in frame order. Where two boxes of a frame get one id, the owner's own stays."""
    tracks = tracks.select(np.flatnonzero(owners[tracks.ids] >= 0))
    tracks = tracks.select(np.argsort(owners[tracks.ids] != tracks.ids, kind="stable"))
    ids = owners[tracks.ids].astype(np.int32)
    firsts = np.unique(tracks.frames.astype(np.int64) << 32 | ids, return_index=True)[1]
    return tracks.with_columns(ids=ids).select(firsts)


def _distance(tracks: Tracks, rows: Array, others: Array) -> float:
    """How far an object would have to stray to pass from the others to one end of the rows. It may wander at random."""
    ends = rows[[0, -1]]
    gaps = np.abs(tracks.frames[others] - tracks.frames[ends, None])
    steps = centres(tracks.boxes[ends]) - centres(tracks.boxes[others[gaps.argmin(axis=1)]])
    return float((np.hypot(*steps.T) / np.sqrt(gaps.min(axis=1) + 1)).sum())
