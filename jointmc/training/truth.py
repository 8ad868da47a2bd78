"""What the labels say of trajectories."""

from dataclasses import dataclass, replace

import numpy as np

from jointmc.core.arrays import Array, group_by, rows_of
from jointmc.core.boxes import centres
from jointmc.core.detections import Detections
from jointmc.core.labels import Labels, RegionLabels
from jointmc.core.tracks import Tracks
from jointmc.detection.nodes import with_template
from jointmc.detection.templates import pedestrian
from jointmc.features.spatial import PointGrid, template_values
from jointmc.motion.points import Motion

NOBODY = 0
UNKNOWN = -1
SMALLEST_SHARE = 0.005
STRAY_COST = 0.5
"""Of a background point that is taken for an object: it often ends in a harmless cluster of its own."""


@dataclass(frozen=True)
class TrajectoryTruth:
    regions: Array
    """The region of most of each trajectory's labelled points; NOBODY is the background."""
    foreground: Array
    """The share of those points that are on an object."""
    weights: Array
    """Their number, as a share of their object's points: an error costs a small object more."""

    @staticmethod
    def of(motion: Motion, frames: range, labels: Labels) -> TrajectoryTruth:
        if labels.regions:
            regions = _regions_of_points(motion, frames, labels.regions)
        else:
            assert labels.tracks is not None
            regions = _people_of_points(motion, frames, labels.tracks)
        count, known = len(motion.trajectories), regions != UNKNOWN
        owners, regions = rows_of(motion.trajectories.offsets)[known], regions[known]
        points, on_objects = (np.bincount(owners, w, count) for w in (None, regions != NOBODY))
        won = majority(owners, regions, count)[0]
        sizes = np.bincount(won, points)
        objects = np.maximum(sizes[1:], max(SMALLEST_SHARE * points.sum(), 1))
        # The score gives every object the same say, and a stray point spoils an object of typical size.
        on_object = 1 / objects / max(int(np.count_nonzero(sizes[1:])), 1)
        per_point = np.append(STRAY_COST / max(sizes[1:].sum(), 0.02 * points.sum(), 1), on_object)
        return TrajectoryTruth(won, on_objects / np.maximum(points, 1), points * per_point[won])


def majority(owners: Array, values: Array, count: int, weights: Array | None = None) -> tuple[Array, Array]:
    """Each owner's heaviest value, which is not negative, and that value's weight."""
    span = values.max(initial=0) + 1
    keys, inverse = np.unique(owners.astype(np.int64) * span + values, return_inverse=True)
    sums = np.bincount(inverse, weights)
    order = np.argsort(sums, kind="stable")
    winners, won = np.zeros(count, np.int64), np.zeros(count)
    winners[keys[order] // span], won[keys[order] // span] = keys[order] % span, sums[order]
    return winners, won


def _numbered(tracks: Tracks) -> Array:
    return np.unique(tracks.ids, return_inverse=True)[1] + 1


def _regions_of_points(motion: Motion, frames: range, labels: RegionLabels) -> Array:
    offsets, order = group_by(motion.trajectories.point_frames(), len(frames))
    regions = np.full(len(order), UNKNOWN)
    for frame in set(labels.frames) & set(frames):
        rows = order[offsets[frame - frames.start] : offsets[frame - frames.start + 1]]
        x, y = np.rint(motion.trajectories.points[rows]).astype(int).T
        found = labels.load(frame).regions[y, x].astype(int)
        regions[rows] = np.select([found < 0, found == labels.background], [UNKNOWN, NOBODY], found + 1)
    return regions


def _people_of_points(motion: Motion, frames: range, tracks: Tracks) -> Array:
    """Boxes tell only of points on the core of a person whom no other box covers, and of those far from all."""
    tracks = replace(tracks, ids=_numbered(tracks))
    tracks = tracks.select((tracks.frames >= frames.start) & (tracks.frames < frames.stop))
    people = with_template(Detections(tracks.frames - frames.start, tracks.boxes, tracks.scores), pedestrian())
    points, shape = motion.trajectories.points, (len(frames), motion.height, motion.width)
    grid = PointGrid(motion.trajectories.point_frames(), points, shape, motion.sampling)
    size = tracks.boxes[:, 2:] * (1.1, 1.0)
    box, point, _ = grid.sample(people.frames, np.hstack([centres(tracks.boxes) - size / 2, size]), np.inf)
    covers = np.bincount(point, minlength=len(points))
    regions = np.where(covers > 0, UNKNOWN, NOBODY)
    core = (template_values(people, box, points[point]) > 0.75) & (covers[point] == 1)
    regions[point[core]] = tracks.ids[box[core]]
    return regions
