"""Which clusters of trajectories are the background, which are objects and which are noise."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, offsets_of
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import BACKGROUND, LabelledTrajectories, Trajectories
from jointmc.graph.cutting import Cutting
from jointmc.graph.edges import Edges

BOX_TRIM = 0.02
"""The share of a cluster's points left out on each side of its box."""


@dataclass(frozen=True)
class ClusterSettings:
    min_trajectories: Annotated[int, Meta(ge=1)]
    min_evidence: Annotated[int, Meta(ge=0)]
    """The least sum of floor(sqrt(steps)) over a cluster's trajectories."""
    min_agreement: Annotated[float, Meta(ge=0, le=1)]
    max_dropped: Annotated[float, Meta(ge=0, le=1)]
    limb_share: Annotated[float, Meta(gt=0.5, le=1)] | None
    min_box_points: Annotated[int, Meta(ge=1)]


def background_cluster(trajectories: Trajectories, clusters: Array, width: int, height: int) -> Array:
    """The cluster with the most points, where those near the frame's border count most; none if there is none."""
    votes = trajectories.lengths * np.where(trajectories.near_border(width, height), 1, 0.1)
    return np.argsort(np.bincount(clusters, votes))[-1:]


def with_background_first(
    of_trajectories: Array, of_nodes: Array, background: Array, high: Edges, cutting: Cutting
) -> tuple[Array, Array]:
    """Renumbers clusters so that the background is 0. Detections in it, such as people who stand still, are
    clustered again by their own edges alone."""
    still = np.isin(of_nodes, background)
    if still.any():
        among = high.select(still[high.pairs[:, 0]] & still[high.pairs[:, 1]])
        unused = max(of_trajectories.max(), of_nodes.max()) + 1
        again = cutting.solve(among, len(still)).labels
        of_nodes = np.where(still, unused + again, of_nodes)
    return np.where(np.isin(of_trajectories, background), BACKGROUND, of_trajectories + 1), of_nodes + 1


def substantial(trajectories: Trajectories, clusters: Array, settings: ClusterSettings) -> Array:
    """Whether each trajectory's cluster is large enough to count."""
    evidence = np.bincount(clusters, np.sqrt(trajectories.lengths - 1).astype(int))
    enough = (np.bincount(clusters) >= settings.min_trajectories) & (evidence >= settings.min_evidence)
    return enough[clusters] | (clusters == BACKGROUND)


def certain(lengths: Array, clusters: Array, foreground: Array | None, settings: ClusterSettings) -> Array:
    """Which trajectories are sure enough of their label. `foreground` is the logit of not being background."""
    kept = np.ones(len(clusters), bool)
    if foreground is not None:
        agreement = probability(np.where(clusters == BACKGROUND, -foreground, foreground))
        order, sizes = np.lexsort((agreement, clusters)), np.bincount(clusters, lengths)
        worse = np.cumsum(lengths[order]) - (np.cumsum(sizes) - sizes)[clusters[order]]
        spared = worse > settings.max_dropped * sizes[clusters[order]]
        kept[order] = spared | (agreement[order] >= settings.min_agreement)
    return kept


def object_ids(tracked: Array, of_trajectories: list[Array], count: int) -> Array:
    """Each cluster's id, from 1: first those in `tracked`, in its order, then those that have only points."""
    in_order = np.concatenate([[BACKGROUND], tracked, *of_trajectories])
    clusters, firsts = np.unique(in_order, return_index=True)
    ids = np.zeros(count, np.int32)
    ids[clusters[np.argsort(firsts)]] = np.arange(len(clusters))
    return ids


def boxes_around(stretches: Iterable[LabelledTrajectories], sampling: int, min_points: int) -> Tracks:
    """A box around each moving cluster, in the frames where it has at least `min_points`."""
    parts = []
    for part in stretches:
        moving = np.flatnonzero(part.labels != BACKGROUND)
        trajectories = part.trajectories.select(moving)
        frames = trajectories.point_frames().astype(np.int64)
        span = part.labels.max(initial=0) + 1
        keys, groups, counts = np.unique(
            frames * span + np.repeat(part.labels[moving], trajectories.lengths),
            return_inverse=True,
            return_counts=True,
        )
        starts, trim = offsets_of(counts)[:-1], (counts * BOX_TRIM).astype(int)
        ordered = np.stack([axis[np.lexsort((axis, groups))] for axis in trajectories.points.T], axis=1)
        low, high = ordered[starts + trim], ordered[starts + counts - 1 - trim]
        boxes = np.hstack([low - sampling / 2, high - low + sampling])
        parts.append([column[counts >= min_points] for column in (keys // span, keys % span, boxes)])
    frames, ids, boxes = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Tracks(frames.astype(np.int32), ids.astype(np.int32), boxes, np.ones(len(ids), np.float32))
