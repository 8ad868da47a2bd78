"""Dense label maps from labelled points, by edge-aware propagation (in place of Ochs and Brox 2011)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import cv2
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, Image
from jointmc.core.config import Positive
from jointmc.core.errors import UserError
from jointmc.core.parallel import ordered_map
from jointmc.core.trajectories import BACKGROUND, FramePoints, Segmentation
from jointmc.core.video import Video
from jointmc.decode.edge_aware import smooth_within_edges
from jointmc.decode.key_masks import FARTHEST_KEY
from jointmc.detection.sam import Sam

WORKING_PIXELS = 854 * 480
"""Larger frames are labelled at this size, and the scores enlarged."""
LARGEST_WINDOW = 40_000
"""An object that covers more pixels than this is labelled at a lower resolution still."""
LEAST_POINTS = 3
SHARE_FLOOR, COLOUR_FLOOR = 0.02, 3e-4
COLOUR_BINS = 16
COLOUR_LOW, COLOUR_STEP = np.array([[0, 80, 80], [16, 6, 6]], np.int16)
"""The bins of a histogram in 8-bit CIELab."""


@dataclass(frozen=True)
class DenseSettings:
    refine: Literal["sam"] | None
    refine_every: Annotated[int, Meta(ge=1, le=FARTHEST_KEY)]
    sam: Sam
    device: str | None
    smoothness: Positive
    edge_contrast: Positive
    object_weight: Positive
    colour_weight: Annotated[float, Meta(ge=0)]
    final_smoothness: Positive
    final_contrast: Positive
    margin: Annotated[float, Meta(gt=0, le=100)]


def dense_masks(
    video: Video, segmentation: Segmentation, sampling: int, settings: DenseSettings, threads: int
) -> Iterator[Array]:
    """A (height, width) uint16 label map for every frame."""
    frames = zip(video.frames(), segmentation.frames(), strict=True)
    return ordered_map(lambda frame: label_map(*frame, sampling, settings), frames, threads)


def empty_label_map(image: Image, ids: Array) -> Array:
    if ids.max(initial=0) > np.iinfo(np.uint16).max:
        raise UserError("A mask holds at most 65535 objects. Split the video with dataset.start= and dataset.stop=.")
    return np.zeros(image.shape[:2], np.uint16)


def label_map(image: Image, labelled: FramePoints, sampling: int, settings: DenseSettings) -> Array:
    height, width = image.shape[:2]
    unit = max(np.sqrt(height * width / WORKING_PIXELS), 1)
    spacing = max(sampling, 8 * unit)
    ids, counts = np.unique(labelled.labels, return_counts=True)
    labels, best = empty_label_map(image, ids), np.zeros((height, width), np.float32)
    for label in ids[(ids != BACKGROUND) & (counts >= LEAST_POINTS)]:
        own = labelled.labels == label
        margin = int(spacing * min(settings.margin, 1.5 + 0.5 * np.sqrt(own.sum())))
        corner = np.maximum(labelled.points[own].min(axis=0).astype(int) - margin, 0)
        end = np.minimum(labelled.points[own].max(axis=0).astype(int) + margin + 1, (width, height))
        window, size = np.s_[corner[1] : end[1], corner[0] : end[0]], end - corner
        small = np.maximum(size / max(unit, np.sqrt(size.prod() / LARGEST_WINDOW)), 1).astype(int)
        pixels = np.floor((labelled.points - corner + 0.5) * (small / size)).astype(int)
        inside = ((pixels >= 0) & (pixels < small)).all(axis=1)
        guide = cv2.resize(image[window], small, interpolation=cv2.INTER_LINEAR)
        score = cv2.resize(_object_score(guide, pixels[inside], own[inside], settings), size)
        labels[window][score > best[window]] = label
        np.maximum(best[window], score, out=best[window])
    return labels


def _object_score(guide: Image, pixels: Array, own: Array, settings: DenseSettings) -> Array:
    """Positive on the object. The points spread up to the image's edges; then each pixel's colour has its say."""
    votes = np.zeros((*guide.shape[:2], 2), np.float32)
    votes[pixels[:, 1], pixels[:, 0], (~own).view(np.uint8)] = 1
    spread = smooth_within_edges(guide, votes, settings.smoothness, settings.edge_contrast)
    # A speck that no vote reaches gets those of its surroundings.
    spread += 0.05 * cv2.blur(cv2.blur(votes, (17, 17)), (17, 17))
    for_it = settings.object_weight * spread[..., 0]
    share = for_it / (for_it + spread[..., 1] + 1e-4)
    logits = np.log((share + SHARE_FLOOR) / (1 + SHARE_FLOOR - share))
    logits += settings.colour_weight * _colour_evidence(guide, share)
    return smooth_within_edges(guide, np.tanh(logits / 2), settings.final_smoothness, settings.final_contrast)


def _colour_evidence(image: Image, share: Array) -> Array:
    """The log likelihood ratio of each pixel's colour, on the object against beside it."""
    bins = np.clip((cv2.cvtColor(image, cv2.COLOR_BGR2Lab) - COLOUR_LOW) // COLOUR_STEP, 0, COLOUR_BINS - 1)
    colours = ((bins[..., 0] * COLOUR_BINS + bins[..., 1]) * COLOUR_BINS + bins[..., 2]).astype(np.intp)
    counts = (np.bincount(colours.ravel(), (weights**2).ravel(), COLOUR_BINS**3) for weights in (share, 1 - share))
    on_object, beside = (one / (one.sum() + 1) + COLOUR_FLOOR for one in counts)
    return np.log(on_object / beside).astype(np.float32)[colours]
