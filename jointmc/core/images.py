"""Operations on images that several stages share."""

import math
from functools import lru_cache

import cv2
import numpy as np

from jointmc.core.arrays import Array

Size = tuple[int, int]
"""Width and height."""


def size_of(image: Array) -> Size:
    return image.shape[1], image.shape[0]


def size_within(width: int, height: int, most_pixels: float) -> Size:
    scale = min(math.sqrt(most_pixels / (width * height)), 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def resized(image: Array, size: Size) -> Array:
    """Without aliasing. OpenCV's area averaging is fast only by whole factors, so it halves first."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return image if size_of(image) == size else cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def follow(image: Array, flow: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """What the image shows where each pixel's flow ends."""
    return cv2.remap(image, flow + _places(*size_of(flow)), None, interpolation, borderMode=cv2.BORDER_REPLICATE)


@lru_cache(8)
def _places(width: int, height: int) -> Array:
    return np.ascontiguousarray(np.mgrid[:width, :height].T, np.float32)


def nearest_labels(seeds: Array) -> Array:
    """Gives each pixel the label of the nearest one that is not 0."""
    nearest = cv2.distanceTransformWithLabels(
        (seeds == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )[1]
    labels = np.zeros(nearest.max() + 1, seeds.dtype)
    labels[nearest[seeds > 0]] = seeds[seeds > 0]
    return labels[nearest]
