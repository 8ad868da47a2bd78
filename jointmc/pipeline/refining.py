"""`dense.refine=sam`: on key frames, each outline gives way to the segments of SAM 2 that make it up."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import from_corners, to_corners
from jointmc.core.crops import over_box
from jointmc.core.logits import probability
from jointmc.core.progress import progress
from jointmc.decode.dense import DenseSettings
from jointmc.decode.key_masks import KeyMasks
from jointmc.decode.layers import Layer
from jointmc.detection.sam import SamView
from jointmc.pipeline.outlining import Outliner

log = logging.getLogger(__name__)

KEY_SIZE = (160, 160)
POINTS = 5
SMALLEST_SHARE = 0.08
"""Of the sides of what SAM sees. It draws a smaller object more coarsely than the outliner does."""
SMALLEST_VIEW = 256
"""Pixels."""
LEAST_GAIN = 0.015
"""In IoU with the outline, for one more segment."""


def refined(outliner: Outliner, settings: DenseSettings) -> Outliner:
    if not (settings.refine and len(outliner.tracks)):
        return outliner
    log.info("Masks: refined by %s in every %d frames", settings.sam.weights, settings.refine_every)
    video, rows = outliner.points.video, []
    frames = range(len(video))[min(settings.refine_every, len(video)) // 2 :: settings.refine_every]
    option, way_out = "dense.refine=sam", "Or leave dense.refine out."
    with settings.sam.loaded(option, "dense.sam", way_out, settings.device, outliner.threads) as look_at:
        for frame, image, colours in progress(outliner.views(frames), "SAM", len(frames)):
            layers = list(outliner.layers(frame, image, colours))
            for layer, mask in _masks_of(layers, image, look_at):
                rows.append((frame, layer.label, layer.closeup.window, mask))
    return replace(outliner, keys=KeyMasks(*map(np.array, zip(*rows, strict=True)))) if rows else outliner


def _masks_of(layers: list[Layer], image: Image, look_at: Callable[[Image], SamView]) -> Iterator[tuple[Layer, Array]]:
    """SAM sees only the part of the frame that holds the objects, and so sees them larger."""
    layers = [layer for layer in layers if (layer.logits > 0).any()]
    if not layers:
        return
    view = _view_of(np.array([layer.closeup.window for layer in layers]), image)
    layers = [layer for layer in layers if np.sqrt(np.prod(layer.box[2:] / view[2:])) >= SMALLEST_SHARE]
    if layers:
        left, top, right, bottom = to_corners(view)
        seen = look_at(image[top:bottom, left:right])
        yield from ((layer, _mask_of(layer, seen, view)) for layer in layers)


def _view_of(windows: Array, image: Image) -> Array:
    corners, frame_size = to_corners(windows), np.array(image.shape[1::-1])
    low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
    # SAM stretches its view to a square.
    sides = np.minimum(np.maximum(high - low, max((high - low).max() * 2 // 3, SMALLEST_VIEW)), frame_size)
    return np.concatenate([np.clip((low + high - sides) // 2, 0, frame_size - sides), sides])


def _mask_of(layer: Layer, seen: SamView, view: Array) -> Array:
    def in_view(box: Array) -> Array:
        return np.concatenate([box[:2] - view[:2], box[2:]]) / np.tile(view[2:], 2)

    outline, window = probability(cv2.resize(layer.logits, KEY_SIZE)), in_view(layer.closeup.window)
    points = window[:2] + _spread_points(outline) / KEY_SIZE * window[2:]
    drawn = np.array(cv2.boundingRect((outline > 0.5).view(np.uint8))) / np.tile(KEY_SIZE, 2)
    drawn_box = from_corners(np.tile(window[:2], 2) + to_corners(drawn) * np.tile(window[2:], 2))
    by_box = seen.in_boxes(np.array([in_view(layer.box), drawn_box]))
    answers = np.concatenate([by_box, seen.at_points(points[None]), seen.at_points(points[:, None])])
    segments = probability(np.array([over_box(one, window * len(one), KEY_SIZE) for one in answers]))
    return np.rint(255 * _best_union(segments, outline)).astype(np.uint8)


def _spread_points(outline: Array) -> Array:
    """(POINTS, 2): deep inside the outline, and far from each other."""
    inside, points = np.pad(outline >= outline.max() / 2, 1).astype(np.uint8), list[Sequence[int]]()
    for _ in range(POINTS):
        _, depth, _, place = cv2.minMaxLoc(cv2.distanceTransform(inside, cv2.DIST_L2, 3))
        points.append(place if depth else points[0])
        cv2.circle(inside, place, round(1.5 * depth), 0, cv2.FILLED)
    return np.array(points) - 0.5


def _best_union(segments: Array, outline: Array) -> Array:
    """Adds the segment that brings the union closest to the outline, for as long as one helps."""
    union, overlap = np.zeros_like(outline), 0.0
    while True:
        unions = np.maximum(union, segments)
        overlaps = np.minimum(unions, outline).sum(axis=(1, 2)) / np.maximum(unions, outline).sum(axis=(1, 2))
        if overlaps.max() < overlap + LEAST_GAIN:
            return union
        union, overlap = unions[overlaps.argmax()], overlaps.max()
