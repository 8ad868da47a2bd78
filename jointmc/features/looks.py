"""What the frames and the trajectories show inside each detection."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import cv2
import numba
import numpy as np

from jointmc.core.arrays import Array, Image, offsets_of, ranges
from jointmc.core.detections import MASK_SIZE, Detections
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.video import Video
from jointmc.features.spatial import PointGrid, template_values

PATCH_ROWS, PATCH_COLUMNS = 32, 16
BANDS = 8
BAND_WEIGHTS = np.array([1, 3, 3]) / 400
COLOUR_LOW, COLOUR_STEP, COLOUR_BINS = (10, 108, 108), (42, 10, 10), (6, 5, 5)
"""The histogram's bins in 8-bit CIELab: most clothes and things are nearly grey."""
SKETCH_SIZE = 48
Masked = Callable[[Detections], Detections]
"""Gives the detections of one frame their masks, where they have none yet."""


@dataclass(frozen=True)
class Looks:
    """One row per detection."""

    colours: Array
    """Square roots of the colour histograms of the upper and the lower half, then the mean colours of bands."""
    sketch_offsets: Array
    sketch_keys: Array
    sketch_points: Array
    """The SKETCH_SIZE trajectories on the mask with the smallest hashed ids: a sample that all boxes agree on."""

    def select(self, rows: Array) -> Looks:
        sizes = np.diff(self.sketch_offsets)[rows]
        kept = ranges(self.sketch_offsets[rows], sizes)
        return Looks(self.colours[rows], offsets_of(sizes), self.sketch_keys[kept], self.sketch_points[kept])


def describe_looks(
    detections: Detections, masked: Masked | None, video: Video, points: Iterable[Array], sampling: int, threads: int
) -> Looks:
    """`points` streams every frame's POINT array; there is at least one detection. The images may be shrunk."""

    def describe(frame: tuple[int, int, Image, Array]) -> tuple[Array, ...]:
        start, stop, image, tracked = frame
        here = detections.select(np.arange(start, stop))
        here = masked(here) if masked else here
        in_image = replace(here, boxes=here.boxes * np.float32(image.shape[1] / video.width))
        return _colours(in_image, image), *_sketches(here, tracked, video, sampling)

    bounds = np.searchsorted(detections.frames, np.arange(len(video) + 1))
    frames = zip(bounds, bounds[1:], progress(video.frames(), "box colours", len(video)), points, strict=False)
    parts = list(ordered_map(describe, (frame for frame in frames if frame[1] > frame[0]), threads))
    colours, sizes, keys, places = (np.concatenate(part) for part in zip(*parts, strict=True))
    return Looks(colours, offsets_of(sizes), keys, places)


def _colours(detections: Detections, image: Image) -> Array:
    assert detections.masks is not None and detections.mask_ids is not None
    count = len(detections)
    height, width = image.shape[:2]
    across, down = ((np.arange(size) + 0.5) / size for size in (PATCH_COLUMNS, PATCH_ROWS))
    left, top, box_width, box_height = detections.boxes.T[:, :, None, None]
    x, y = (left + box_width * across).astype(np.int32), (top + box_height * down[:, None]).astype(np.int32)
    pixels = image.reshape(-1, 3).take(np.clip(y, 0, height - 1) * width + np.clip(x, 0, width - 1), axis=0)
    lab = cv2.cvtColor(pixels.reshape(count, -1, 3), cv2.COLOR_BGR2Lab).astype(np.float32)
    masks = detections.masks[detections.mask_ids]
    masks = masks[:, (down * MASK_SIZE).astype(int)][:, :, (across * MASK_SIZE).astype(int)]
    visible = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    weights = ((masks / np.float32(255)) ** 2 * visible + 1e-4).reshape(count, -1).astype(np.float32)

    band_weights = weights.reshape(count, BANDS, 1, -1)
    bands = (band_weights @ lab.reshape(count, BANDS, -1, 3))[:, :, 0] / band_weights.sum(axis=3)
    # Each pixel is shared between its nearest bins, so that a slight change of light moves little mass.
    lightness, a, b = (
        np.maximum(1 - np.abs(np.clip((channel - low) / step, 0, bins - 1) - np.arange(bins, dtype="f4")[:, None]), 0)
        for channel, low, step, bins in zip(
            lab.transpose(2, 0, 1).reshape(3, 2 * count, 1, -1), COLOUR_LOW, COLOUR_STEP, COLOUR_BINS, strict=True
        )
    )
    chroma = (a[:, :, None] * b[:, None]).reshape(2 * count, -1, a.shape[2])
    halves = ((lightness * weights.reshape(2 * count, 1, -1)) @ chroma.transpose(0, 2, 1)).reshape(2 * count, -1)
    histograms = np.sqrt(halves / halves.sum(axis=1, keepdims=True) / 2).reshape(count, -1)
    return np.hstack([histograms, (bands * BAND_WEIGHTS).reshape(count, -1)], dtype=np.float32)


def _sketches(detections: Detections, tracked: Array, video: Video, sampling: int) -> tuple[Array, ...]:
    count = len(detections)
    xy = np.ascontiguousarray(tracked["xy"])
    grid = PointGrid(np.zeros(len(xy), np.int32), xy, (1, video.height, video.width), 2 * sampling)
    box, point, _ = grid.sample(np.zeros(count, np.int32), detections.boxes, np.inf)
    on_mask = template_values(detections, box, xy[point]) > 0.5
    box, point = box[on_mask], point[on_mask]
    sizes = np.bincount(box, minlength=count)
    keys = tracked["id"][point].astype(np.uint32) * np.uint32(2654435761)
    kept_sizes = np.minimum(sizes, SKETCH_SIZE)
    kept = np.lexsort((keys, box))[ranges(offsets_of(sizes)[:-1], kept_sizes)]
    return kept_sizes, keys[kept], xy[point[kept]]


def shared_trajectories(looks: Looks, pairs: Array) -> Array:
    """Rows: the trajectories in both boxes, those in either, and the mean displacement (x, y) of the former."""
    return _common_trajectories(looks.sketch_offsets, looks.sketch_keys, looks.sketch_points, pairs.astype(np.int64))


@numba.njit(cache=True, nogil=True)
def _common_trajectories(offsets: Array, keys: Array, points: Array, pairs: Array) -> Array:
    out = np.zeros((4, len(pairs)), np.float32)
    for edge in range(len(pairs)):
        a, a_end = offsets[pairs[edge, 0]], offsets[pairs[edge, 0] + 1]
        b, b_end = offsets[pairs[edge, 1]], offsets[pairs[edge, 1] + 1]
        a_full, b_full = a_end - a == SKETCH_SIZE, b_end - b == SKETCH_SIZE
        shared = either = 0
        while a < a_end and b < b_end:
            either += 1
            if keys[a] == keys[b]:
                shared += 1
                out[2, edge] += points[b, 0] - points[a, 0]
                out[3, edge] += points[b, 1] - points[a, 1]
            a, b = a + (keys[a] <= keys[b]), b + (keys[b] <= keys[a])
        # Past the end of a full sketch, nothing is known of that box.
        either += (a_end - a) * (not b_full) + (b_end - b) * (not a_full)
        out[0, edge], out[1, edge] = shared, either
        out[2, edge] /= max(shared, 1)
        out[3, edge] /= max(shared, 1)
    return out
