"""How a frame differs from its background plate, pooled onto the grid so that even a tiny change shows."""

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.images import Size, resized, size_of
from jointmc.motion.plates import LEAST_NOISE, Plate, difference, lit_like, warped
from jointmc.motion.steadying import STILL

CHANGES = ("change", "change_over_noise", "peak_change", "unrest", "plate_l", "plate_a", "plate_b")
STEPS_PER_NAT = 48
"""The first four are stored as log(1 + ratio) in these steps. The others are `colour_change`."""


def behind(image: Image, plate: Plate, homography: Array) -> tuple[Image, Array]:
    """The plate and its noise as this frame would show them. Where the plate ends, the frame stands in."""
    if homography is STILL or np.array_equal(homography, STILL):
        return lit_like(plate.image, image), plate.noise
    scenery = warped(plate.image, homography, image.copy())
    return lit_like(scenery, image), warped(plate.noise, homography, np.full_like(plate.noise, 255))


def describe_changes(image: Image, plate: Plate, homography: Array, grid: Size) -> Array:
    """(rows, columns, len(CHANGES)) uint8, from a frame at the detail size."""
    scenery, noise = behind(image, plate, homography)
    change, overall = change_maps(image, scenery, noise, plate.usual_noise)
    cell = np.ones([-(-side // cells) for side, cells in zip(size_of(image), grid, strict=True)][::-1], np.uint8)
    peaks = cv2.resize(cv2.dilate(cv2.blur(overall, (2, 2)), cell), grid, interpolation=cv2.INTER_NEAREST_EXACT)
    unrest = cv2.LUT(resized(noise, grid), _log_steps(np.arange(256) / plate.usual_noise))
    colours = colour_change(resized(image, grid), resized(scenery, grid))
    return np.dstack([resized(change, grid), resized(overall, grid), peaks, unrest, colours])


def change_maps(image: Image, scenery: Image, noise: Array, usual_noise: float) -> tuple[Array, Array]:
    """Each pixel's difference against the plate's usual noise, and against its own."""
    change = difference(image, scenery)
    eighths = cv2.divide(change, cv2.add(noise, round(LEAST_NOISE)), scale=8)
    return cv2.LUT(change, _log_steps(np.arange(256) / usual_noise)), cv2.LUT(eighths, _log_steps(np.arange(256) / 8))


def colour_change(image: Image, scenery: Image) -> Array:
    """In 8-bit CIELab, plus 128. A shadow only darkens the plate."""
    here, there = (cv2.cvtColor(one, cv2.COLOR_BGR2Lab) for one in (image, scenery))
    return cv2.addWeighted(here, 1, there, -1, 128)


def _log_steps(ratios: Array) -> Array:
    return np.minimum(np.log1p(ratios) * STEPS_PER_NAT, 255).astype(np.uint8)
