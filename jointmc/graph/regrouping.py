"""Puts the boxes that a level left out back into its chains."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import area
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.chains import Chains
from jointmc.features.classes import Classes
from jointmc.features.overlaps import overlapping_pairs
from jointmc.features.paths import Paths

LEAST_FIT = 0.3
"""The mean IoU of a chain's boxes with the gaps of a longer one."""


def restored(boxes: Boxes, before: Chains, pieces: Chains) -> Chains:
    """Each box that was set aside joins the nearest box of its old chain that was not, where there is room."""
    if len(pieces.rows) == len(before.rows):
        return pieces
    clusters = np.full(len(boxes), -1)
    clusters[pieces.rows] = pieces.owners
    clusters, times, places = clusters[before.rows], boxes.times[before.rows], np.arange(len(before.rows))
    earlier = np.maximum.accumulate(np.where(clusters >= 0, places, 0))
    later = np.minimum.accumulate(np.where(clusters >= 0, places, places[-1])[::-1])[::-1]
    anchors = np.array([earlier, later])
    usable = (clusters[anchors] >= 0) & (before.owners[anchors] == before.owners)
    distances = np.where(usable, np.abs(times[anchors] - times), np.inf)
    nearest = np.where(distances[0] <= distances[1], earlier, later)
    clusters = np.where(usable.any(axis=0), clusters[nearest], len(pieces) + before.owners)
    return _chains_of(before.rows, clusters, times, np.minimum(distances.min(axis=0), 255))


def absorbed(boxes: Boxes, chains: Chains, classes: Classes, longest_gap: float) -> Chains:
    """A chain that lies in the gaps of a longer one becomes part of it: a link has passed over it."""
    paths = Paths.of(boxes, chains, longest_gap)
    owners = paths.chains.owners
    # Only a chain with gaps can host one, and only a chain shorter than the longest gap fits in.
    places = np.flatnonzero(~paths.detected | (chains.lengths[owners] <= longest_gap))
    placed = boxes_of(paths.states.take(places, axis=1))
    pairs, common = overlapping_pairs(paths.times[places], placed)
    overlaps, (one, other) = common / (area(placed)[pairs].sum(axis=1) - common), places[pairs.T]
    guest, host = np.where(paths.detected[one], (one, other), (other, one))
    fits = (
        paths.detected[guest] & ~paths.detected[host] & (chains.lengths[owners[guest]] < chains.lengths[owners[host]])
    )
    fits &= classes.may_be_one(paths.chains.rows[guest], paths.chains.rows[host])
    keys, couples = np.unique(
        owners[guest[fits]].astype(np.int64) * len(chains) + owners[host[fits]], return_inverse=True
    )
    guests, hosts = np.divmod(keys, len(chains))
    fit = np.bincount(couples, overlaps[fits], len(keys)) / chains.lengths[guests]
    best_last = np.flatnonzero(fit >= LEAST_FIT)[np.argsort(fit[fit >= LEAST_FIT])]
    if not len(best_last):
        return chains
    clusters = np.arange(len(chains))
    clusters[guests[best_last]] = hosts[best_last]
    moved = clusters != np.arange(len(chains))
    return _chains_of(chains.rows, clusters[clusters][chains.owners], boxes.times[chains.rows], moved[chains.owners])


def _chains_of(rows: Array, clusters: Array, times: Array, remoteness: Array) -> Chains:
    """Of a cluster's boxes in one frame, the least remote one stays. Remoteness is at most 255."""
    order = np.argsort(remoteness.astype(np.uint8), kind="stable")
    keys, kept = np.unique((clusters << 40 | times)[order], return_index=True)
    return Chains.starting_at(rows[order[kept]], np.diff(keys >> 40, prepend=-1) != 0)
