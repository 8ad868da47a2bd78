"""From the groups of a video's own regions to its tracks."""

from dataclasses import replace

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.decode.counting import owners_by_count
from jointmc.decode.tracks import TrackSettings, tracks_of
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.features.groups import RegionGroups
from jointmc.graph.levels import judged
from jointmc.graph.objects import Objects
from jointmc.potentials.scorers import Scorers

LEAST_COUNTED = 0.02
"""Where the number of objects is known, a group that is only this likely may be one of them."""


def region_ids(objects: Objects, settings: TrackSettings) -> Array:
    """The track of each region, numbered from 1 in order of appearance; 0 where its group is no object."""
    groups, chances = objects.groups, probability(objects.logits)
    least = settings.min_confidence if settings.count is None else min(LEAST_COUNTED, settings.min_confidence)
    accepted = (chances >= least) & (groups.lives.lengths >= settings.min_detections)
    owners = np.where(accepted, np.arange(len(groups)), -1)
    if settings.count is not None and accepted.any():
        ids = groups.lives.owners
        candidates = Tracks(groups.frames, ids, groups.boxes, chances[ids]).select(accepted[ids])
        owners = owners_by_count(candidates, chances * groups.lives.lengths, settings.count)
    of_regions, ids = owners[groups.of_regions], np.zeros(len(groups) + 1, np.int32)
    present, firsts = np.unique(of_regions[of_regions >= 0], return_index=True)
    ids[present[np.argsort(firsts)]] = np.arange(len(present)) + 1
    return ids[of_regions]


def object_tracks(objects: Objects, ids: Array, boxes: Boxes, scorers: Scorers, settings: TrackSettings) -> Tracks:
    """A box around each track's regions, smoothed and filled. Its score is the chance that the track is an object."""
    regions, rows = objects.groups.regions, np.flatnonzero(ids)
    if not len(rows):
        return Tracks.empty()
    chances = probability(objects.logits)[objects.groups.of_regions]
    scores = np.bincount(ids, chances) / np.maximum(np.bincount(ids), 1)
    whole = _whole_objects(objects.groups, ids)
    owners = ids[whole.members.firsts]
    places = np.flatnonzero(owners)
    order = places[np.argsort(whole.frames[places], kind="stable")]
    detections = Detections(whole.frames[order], whole.boxes[order], regions.scores[whole.members.firsts[order]])
    united = Boxes(detections, boxes.fps, boxes.camera)
    chains = Chains.starting_at(np.argsort(order), np.diff(owners[places], prepend=0) != 0)
    # The objects were judged as wholes; the judge of single boxes knows only detectors' errors.
    settings = replace(settings, min_confidence=0)
    tracks = tracks_of(united, chains, np.unique(ids[rows]), judged(united, chains, scorers), scorers, settings)
    return tracks.with_columns(scores=scores[tracks.ids].astype(np.float32)).in_frame_order()


def _whole_objects(groups: RegionGroups, ids: Array) -> RegionGroups:
    return replace(groups, of_regions=np.unique(ids, return_inverse=True)[1])
