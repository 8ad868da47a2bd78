"""Which trajectories get an edge to a detection: a sample of those in it, around it and far from it."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, rows_of
from jointmc.core.boxes import centres
from jointmc.core.detections import Detections
from jointmc.features.spatial import PointGrid, template_values
from jointmc.motion.points import Motion

Limit = Annotated[int, Meta(ge=1)]


@dataclass(frozen=True)
class ContactSampling:
    """About the most points that a detection takes from its box, from the ring around it and from the frame."""

    inside: Limit
    ring: Limit
    far: Limit
    ring_width: Annotated[float, Meta(gt=0)]
    """How far past sigma the ring reaches, in the units of eq. 3."""


@dataclass(frozen=True)
class Contacts:
    pairs: Array
    """(m, 2): trajectory, detection."""
    points: Array
    """Rows of the motion's points."""
    template: Array
    distance: Array
    weights: Array
    """How many points each stands for. The far ones stand only for themselves: the ring does the repelling."""


def normalised_distance(boxes: Array, points: Array) -> Array:
    """2016, eq. 3."""
    return 2 * np.hypot(*((centres(boxes) - points) / boxes[:, 2:]).T)


def find_contacts(motion: Motion, detections: Detections, sampling: ContactSampling, sigma: float) -> Contacts:
    trajectories, frames, boxes = motion.trajectories, detections.frames, detections.boxes
    shape = (len(motion.steps), motion.height, motion.width)
    grid = PointGrid(trajectories.point_frames(), trajectories.points, shape, motion.sampling)
    ring_size = boxes[:, 2:] * max(sigma + sampling.ring_width, 1)
    ring = np.hstack([centres(boxes) - ring_size / 2, ring_size])
    whole = np.tile([0, 0, motion.width, motion.height], (len(boxes), 1))
    parts = []
    zones = [(boxes, None, sampling.inside), (ring, boxes, sampling.ring), (whole, ring, sampling.far)]
    for zone, hole, limit in zones:
        box, point, stride = grid.sample(frames, zone, limit)
        xy = trajectories.points.take(point, axis=0)
        wanted = _within(zone, box, xy) if hole is None else ~_within(hole, box, xy)
        weights = np.ones_like(stride) if zone is whole else stride**2
        parts.append((box[wanted], point[wanted], weights[wanted]))
    box, point, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
    xy = trajectories.points.take(point, axis=0)
    return Contacts(
        pairs=np.stack([rows_of(trajectories.offsets)[point], box], axis=1),
        points=point,
        template=template_values(detections, box, xy),
        distance=normalised_distance(boxes.take(box, axis=0), xy),
        weights=weights.astype(np.float32),
    )


def _within(boxes: Array, rows: Array, points: Array) -> Array:
    left, top, width, height = boxes.take(rows, axis=0).T
    x, y = points[:, 0] - left, points[:, 1] - top
    return (x >= 0) & (x < width) & (y >= 0) & (y < height)
