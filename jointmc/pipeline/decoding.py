"""From the whole video's clusters to its tracks, labelled trajectories and masks, which share their ids."""

import logging
from collections.abc import Iterator
from functools import partial

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Proposals
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import BACKGROUND, LabelledTrajectories, Segmentation
from jointmc.decode.clusters import boxes_around, object_ids
from jointmc.decode.counting import owners_by_count, renamed
from jointmc.decode.dense import dense_masks
from jointmc.decode.limbs import owners_of_limbs
from jointmc.decode.tracks import TrackSettings, tracks_of, with_classes
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.graph.builders import Groups
from jointmc.graph.levels import judged
from jointmc.pipeline.result import Result
from jointmc.pipeline.solving import Clusters, JointLevel
from jointmc.potentials.scorers import Scorers

log = logging.getLogger(__name__)


def decode(level: JointLevel, clusters: Clusters, boxes: Boxes, scorers: Scorers, seconds: dict[str, float]) -> Result:
    method, video, stretches = level.method, level.clip.video, partial(labelled_stretches, level, clusters)
    owners = everyone = np.arange(clusters.count)
    tracks = _tracks(level.groups, level.proposals, clusters.of_nodes, boxes, scorers, method.tracks).in_frame_order()
    if len(tracks) and method.has_trajectories and method.clusters.limb_share:
        owners = owners_of_limbs(stretches(everyone, doubtful=True), tracks, len(everyone), method.clusters.limb_share)
    if method.tracks.count is not None:
        has_boxes = method.has_detector_for(level.clip)
        found = tracks if has_boxes else _boxes_of_points(level, stretches(everyone, doubtful=True))
        counted = owners_by_count(found, np.bincount(found.ids, minlength=len(everyone)), method.tracks.count)
        owners, tracks = np.maximum(counted, BACKGROUND)[owners], renamed(tracks, counted)
    ids = object_ids(tracks.ids, [owners[part[part >= 0]] for part in clusters.of_trajectories], len(everyone))[owners]
    if method.finding:
        # Only tracks get masks here, so the points of whatever else moves are background too.
        ids = ids * np.isin(owners, tracks.ids)
    node_ids = ids[clusters.of_nodes] * np.isin(owners[clusters.of_nodes], tracks.ids) * (clusters.of_nodes >= 0)
    tracks = with_classes(tracks.with_columns(ids=ids[tracks.ids]).in_frame_order(), boxes.detections.classes)
    segmentation = masks = None
    if method.has_trajectories:
        sampling, segmentation = method.settings.sampling, Segmentation(partial(stretches, ids))
        masks = partial(dense_masks, video, segmentation, sampling, method.dense, method.settings.threads)
        if not method.has_detector_for(level.clip):
            tracks = _boxes_of_points(level, stretches(ids, doubtful=True))
    return Result(
        tracks=tracks,
        segmentation=segmentation,
        masks=masks,
        detections=boxes.detections,
        detection_ids=_detection_ids(level.proposals, node_ids),
        graphs=clusters.graphs,
        window_count=len(level.edges.windows),
        energies=clusters.energies,
        stage_seconds=seconds,
        fitted_on_this=scorers.fitted_on_this,
    )


def tracks_of_groups(
    groups: Groups, proposals: Proposals, boxes: Boxes, scorers: Scorers, settings: TrackSettings
) -> Tracks:
    """In frame order, with their classes. Their ids count from 1."""
    ids = np.where(groups.of_nodes < 0, -1, groups.of_nodes + 1)
    tracks = _tracks(groups, proposals, ids, boxes, scorers, settings)
    return with_classes(tracks.in_frame_order(), boxes.detections.classes)


def _boxes_of_points(level: JointLevel, stretches: Iterator[LabelledTrajectories]) -> Tracks:
    return boxes_around(stretches, level.method.settings.sampling, level.method.clusters.min_box_points)


def _tracks(
    groups: Groups, proposals: Proposals, clusters: Array, boxes: Boxes, scorers: Scorers, settings: TrackSettings
) -> Tracks:
    """Their ids are the `clusters` of the source's nodes."""
    chains, ids = Chains.of_clusters(proposals, clusters)
    tracks = Tracks.empty()
    if len(chains):
        tracks = tracks_of(boxes, chains, ids, groups.known or judged(boxes, chains, scorers), scorers, settings)
    if left := len(boxes) - np.count_nonzero(tracks.detections >= 0):
        log.info("No track took %d of the %d boxes. A lower tracks.min_confidence keeps more.", left, len(boxes))
    return tracks


def labelled_stretches(
    level: JointLevel, clusters: Clusters, names: Array, doubtful: bool = False, keeps_dropped: bool = False
) -> Iterator[LabelledTrajectories]:
    """Each window's own frames, with each cluster under its entry in `names`."""
    for index, of_trajectories in enumerate(clusters.of_trajectories):
        window, trajectories = level.edges.windows[index], level.edges.points(index).trajectories
        wanted = (keeps_dropped | (of_trajectories >= 0)) & (doubtful | clusters.certain[index])
        rows, owned = trajectories.shifted(window.frames.start).within(window.owned, wanted)
        yield LabelledTrajectories(window.owned, owned, names[of_trajectories[rows]])


def _detection_ids(proposals: Proposals, node_ids: Array) -> Array:
    """The track of every detection, best of its frame or not; 0 where it has none."""
    found = np.zeros(len(proposals.detections), np.int32)
    np.maximum.at(found, proposals.members.ravel(), np.repeat(node_ids, proposals.members.shape[1]))
    return found
