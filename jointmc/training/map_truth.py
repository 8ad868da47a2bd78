"""What labels say of a frame's pixels, as the networks are to learn it."""

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import to_corners
from jointmc.core.images import Size, resized
from jointmc.core.labels import Labels
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.detection.templates import pedestrian
from jointmc.features.closeups import Closeup
from jointmc.training.truth import NOBODY, UNKNOWN

SMALL_OBJECT = 150
"""Cells. Around a smaller object, errors weigh more."""
MOST_WEIGHT = 12
LEAST_BOXED = 30
"""Pixels. No detector sees less."""
ON_PERSON, BESIDE_PERSON = 165, 12
"""The pedestrian template's values above and below which a labelled box tells of a pixel."""


def labelled_frames(labels: Labels, video: Video) -> set[int]:
    return set(labels.regions.frames if labels.regions else range(len(video)) if labels.tracks else ())


def objects_in(labels: Labels, video: Video, frame: int) -> Array:
    """(height, width) int16: NOBODY, UNKNOWN, or an object's number, which it keeps through the video."""
    if labels.regions:
        regions = labels.regions.load(frame).regions
        numbers = np.append(np.arange(1, labels.regions.region_count + 1), UNKNOWN).astype(np.int16)
        numbers[labels.regions.background] = NOBODY
        return numbers[regions]
    assert labels.tracks is not None
    return _people(labels.tracks.select(labels.tracks.frames == frame), video)


def _people(tracks: Tracks, video: Video) -> Array:
    """The mean shape in each box; lower feet stand nearer."""
    objects, corners = np.zeros((video.height, video.width), np.int16), to_corners(tracks.boxes)
    for row in np.argsort(corners[:, 3]):
        left, top, width, height = tracks.boxes[row]
        to_frame = np.array([[width / len(pedestrian()), 0, left], [0, height / len(pedestrian()), top]])
        shape = cv2.warpAffine(pedestrian(), to_frame, (video.width, video.height))
        objects[(shape > BESIDE_PERSON) & (objects == NOBODY)] = UNKNOWN
        objects[shape > ON_PERSON] = tracks.ids[row] % 2**14 + 1
    return objects


def finder_targets(objects: Array, grid: Size) -> tuple[Array, Array]:
    """(rows, columns) targets and weights."""
    on_object, weights = np.zeros(grid[::-1], np.float32), np.ones(grid[::-1], np.float32)
    for number in np.flatnonzero(np.bincount(np.maximum(objects, 0).ravel())[1:]) + 1:
        cover = resized((objects == number).view(np.uint8) * np.uint8(255), grid).astype(np.float32)
        # A thing that fills no cell must still be found.
        cover /= max(float(cover.max()), 1)
        on_object += cover
        around = cv2.dilate((cover > 0.3).view(np.uint8), np.ones((5, 5), np.uint8))
        weight = np.clip(np.sqrt(SMALL_OBJECT / max(float(cover.sum()), 1)), 1, MOST_WEIGHT)
        np.maximum(weights, weight * around, out=weights)
    return np.minimum(on_object, 1), weights * resized((objects != UNKNOWN).astype(np.float32), grid)


def outliner_targets(is_own: Array, objects: Array, closeup: Closeup) -> tuple[Array, Array]:
    """(rows, columns) targets and weights, from two maps of the close-up's pixels."""
    on_object, known = (resized(is_so.astype(np.float32), closeup.size) for is_so in (is_own, objects != UNKNOWN))
    return on_object, known


def boxes_of_regions(labels: Labels, video: Video) -> Tracks:
    """A box around what each labelled frame shows of each object. Ids are those of `objects_in`."""
    rows = []
    for frame in sorted(labelled_frames(labels, video)):
        objects = objects_in(labels, video, frame)
        sizes = np.bincount(np.maximum(objects, 0).ravel())
        for number in np.flatnonzero(sizes[1:] >= LEAST_BOXED) + 1:
            rows.append([frame, number, *cv2.boundingRect((objects == number).view(np.uint8))])
    table = np.array(rows, np.int32).reshape(-1, 6)
    return Tracks(table[:, 0], table[:, 1], table[:, 2:].astype(np.float32), np.ones(len(table), np.float32))
