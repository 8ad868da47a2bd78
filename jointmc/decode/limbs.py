"""Gives a track the stray clusters inside its boxes: legs and wheels move unlike the body that they belong to."""

from collections.abc import Iterable

import numpy as np

from jointmc.core.arrays import Array, ranges
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import BACKGROUND, LabelledTrajectories
from jointmc.features.contacts import normalised_distance

REACH = 1.3
"""In the units of 2016, eq. 3, where a box's corner is at 1.41."""


def owners_of_limbs(stretches: Iterable[LabelledTrajectories], tracks: Tracks, count: int, least_share: float) -> Array:
    """For each of `count` clusters, the track that holds this share of its points, or else the cluster itself.

    The tracks are in frame order, and their ids are clusters.
    """
    sizes, votes = np.zeros(count), [np.empty((0, 2), np.int64)]
    for part in stretches:
        strays = np.flatnonzero((part.labels != BACKGROUND) & ~np.isin(part.labels, tracks.ids))
        trajectories = part.trajectories.select(strays)
        frames, clusters = trajectories.point_frames(), np.repeat(part.labels[strays], trajectories.lengths)
        first = np.searchsorted(tracks.frames, frames)
        counts = np.searchsorted(tracks.frames, frames, side="right") - first
        point, box = np.repeat(np.arange(len(frames)), counts), ranges(first, counts)
        distances = normalised_distance(tracks.boxes[box], trajectories.points[point])
        near = np.flatnonzero(distances < REACH)
        near = near[np.lexsort((distances[near], point[near]))]
        nearest = near[np.diff(point[near], prepend=-1) != 0]
        votes.append(np.column_stack([clusters[point[nearest]], tracks.ids[box[nearest]]]))
        sizes += np.bincount(clusters, minlength=count)
    keys, held = np.unique(np.concatenate(votes) @ np.array([count, 1]), return_counts=True)
    owners, enough = np.arange(count), held >= least_share * sizes[keys // count]
    owners[keys[enough] // count] = keys[enough] % count
    return owners
