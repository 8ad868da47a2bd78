"""From the whole video's clusters to its tracks, labelled trajectories and masks, which share their ids."""

import logging
from collections.abc import Iterator
from functools import partial

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Proposals
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import BACKGROUND, LabelledTrajectories, Segmentation
from jointmc.decode.carrying import ClusterSteps
from jointmc.decode.clusters import boxes_around, object_ids
from jointmc.decode.counting import owners_by_count, renamed
from jointmc.decode.dense import dense_masks
from jointmc.decode.limbs import owners_of_limbs
from jointmc.decode.tracks import tracks_of, with_classes
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.graph.levels import judged
from jointmc.pipeline.result import Result
from jointmc.pipeline.solving import Clusters, JointLevel
from jointmc.potentials.scorers import Scorers

log = logging.getLogger(__name__)


def decode(level: JointLevel, clusters: Clusters, boxes: Boxes, scorers: Scorers, seconds: dict[str, float]) -> Result:
    method, video, stretches = level.method, level.clip.video, partial(labelled_stretches, level, clusters)
    everyone = np.arange(clusters.count)
    tracks, owners = _tracks(level, clusters, everyone, boxes, scorers).in_frame_order(), everyone
    if len(tracks) and method.has_trajectories and method.clusters.limb_share:
        owners = owners_of_limbs(stretches(everyone, doubtful=True), tracks, len(everyone), method.clusters.limb_share)
    if method.tracks.count is not None:
        has_boxes = method.has_detector_for(level.clip)
        found = tracks if has_boxes else _boxes_of_points(level, stretches(everyone, doubtful=True))
        counted = owners_by_count(found, np.bincount(found.ids, minlength=len(everyone)), method.tracks.count)
        owners, tracks = np.maximum(counted, BACKGROUND)[owners], renamed(tracks, counted)
    ids = object_ids(tracks.ids, [owners[part[part >= 0]] for part in clusters.of_trajectories], len(everyone))[owners]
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


def _boxes_of_points(level: JointLevel, stretches: Iterator[LabelledTrajectories]) -> Tracks:
    return boxes_around(stretches, level.method.settings.sampling, level.method.clusters.min_box_points)


def _tracks(level: JointLevel, clusters: Clusters, everyone: Array, boxes: Boxes, scorers: Scorers) -> Tracks:
    """Their ids are the clusters."""
    chains, ids = Chains.of_clusters(level.proposals, clusters.of_nodes)
    tracks, steps = Tracks.empty(), None
    if len(chains):
        known = level.groups.known or judged(boxes, chains, scorers)
        if level.method.has_trajectories:
            steps = ClusterSteps.of(labelled_stretches(level, clusters, everyone * np.isin(everyone, ids)))
        tracks = tracks_of(boxes, chains, ids, known, steps, scorers, level.method.tracks)
    if left := len(boxes) - np.count_nonzero(tracks.detections >= 0):
        log.info(
            "%s: no track took %d of the %d boxes. A lower tracks.min_confidence keeps more.",
            *(level.clip.name, left, len(boxes)),
        )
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
