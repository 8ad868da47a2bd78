"""Gives a labelled sequence what it lacks to teach tracking with frames: the frames, or the detections."""

import zlib
from dataclasses import replace

import numpy as np

from jointmc.core.detections import Detections
from jointmc.core.labels import Labels
from jointmc.core.video import Clip
from jointmc.detection.arrays import ArraySource
from jointmc.pipeline.method import Method
from jointmc.pipeline.stages import Stages
from jointmc.training.lessons import Source, content_of
from jointmc.training.map_truth import boxes_of_regions
from jointmc.training.rendering import Stock, rendered
from jointmc.training.simulation import simulated_detections


def with_rendered_frames(clip: Clip, labels: Labels, method: Method, stock: Stock) -> Source:
    """It keeps its own detections, and stays in the fold of the video that its boxes come from."""
    found = Stages(clip, method).detect().proposals.detections
    video, shrunk, scale = rendered(clip.name, clip.video, labels, stock)
    source = _with_boxes(replace(clip, video=video), shrunk, method, replace(found, boxes=found.boxes * scale))
    return replace(source, known_as=content_of(clip, labels, found))


def with_simulated_detector(clip: Clip, labels: Labels, method: Method) -> Source | None:
    """For a video with masks in every frame; None if they are empty."""
    tracks, random = boxes_of_regions(labels, clip.video), np.random.default_rng(zlib.crc32(clip.name.encode()))
    return _with_boxes(clip, Labels(tracks), method, simulated_detections(tracks, random)) if len(tracks) else None


def _with_boxes(clip: Clip, labels: Labels, method: Method, found: Detections) -> Source:
    rows = np.column_stack([clip.video.to_whole(found.frames), found.boxes, found.scores])
    return Source.of(clip, labels, replace(method, detector=ArraySource(rows, found.classes, captioned=True)))
