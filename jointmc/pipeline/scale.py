"""Chooses how coarsely a large video is seen, so that its cost follows its objects and not its pixels."""

import math
from dataclasses import replace

import numpy as np

from jointmc.core.boxes import area
from jointmc.core.detections import Detections
from jointmc.core.video import Video
from jointmc.pipeline.method import Method

SMALLEST_BOX = 32
"""The root of a usual box's area, in working pixels: four spacings of the trajectories."""
MOST_EXTRA_DETAIL = 2
"""Along each side, for small boxes."""
STEPS = 4
"""The factor is rounded to one in so many, so that similar detectors share their trajectories."""


def at_working_size(method: Method, video: Video, detections: Detections) -> Method:
    """The spacing of the points grows by the factor by which the flow shrinks."""
    settings = method.settings
    if settings.working_pixels is None:
        return method
    factor = math.sqrt(video.width * video.height / settings.working_pixels)
    if len(detections):
        confident = detections.boxes[detections.scores >= np.median(detections.scores)]
        by_boxes = math.floor(np.sqrt(np.median(area(confident))) / SMALLEST_BOX)
        factor = min(factor, max(by_boxes, factor / MOST_EXTRA_DETAIL))
    factor = max(round(factor * STEPS) / STEPS, 1)
    resolution = replace(method.flow.resolution, scale=method.flow.resolution.scale / factor)
    return replace(
        method,
        settings=replace(settings, sampling=round(settings.sampling * factor), working_pixels=None),
        flow=replace(method.flow, resolution=resolution),  # type: ignore[type-var]
    )
