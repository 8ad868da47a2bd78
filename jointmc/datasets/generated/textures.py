"""Colours and textures with the statistics of photographs. Colours are BGR floats in [0, 255]."""

import colorsys

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.datasets.demo.painting import fractal_noise, mix
from jointmc.datasets.generated.chance import Chance

EARTH, GREEN, BLUE = 0.08, 0.24, 0.58
"""Hues."""


def colour(chance: Chance, hue: float | None = None, vivid: bool = False) -> Array:
    if hue is None:
        hue = chance.pick({EARTH: 4, GREEN: 2, BLUE: 2, chance.random(): 8 if vivid else 1})
    saturation = chance.beta(1, 1.3) if vivid else chance.beta(1.2, 3)
    value = chance.beta(0.8, 0.9) if vivid else chance.beta(2.5, 2.3)
    rgb = colorsys.hsv_to_rgb(chance.normal(hue, 0.03) % 1, saturation, 0.05 + 0.93 * value)
    return 255 * np.array(rgb[::-1], np.float32)


def texture(width: int, height: int, base: Array, chance: Chance, plain: bool = False) -> Image:
    """A surface whose colour is mostly `base`."""
    pattern = chance.pick({_leaves: 4, _mottle: 3, _bricks: 1.5, _stripes: 1})
    strength = chance.uniform(0, 0.08) if plain else chance.uniform(0.2, 1)
    picture = cv2.addWeighted(
        pattern(width, height, base, chance), strength, _flat(width, height, base), 1 - strength, 0
    )
    cell = int(chance.integers(30, 120))
    grain = fractal_noise(width, height, (cell, cell), 0.4 if plain else chance.uniform(0.6, 1.1), chance)
    light = 1 + grain * (chance.uniform(0.01, 0.07) if plain else chance.uniform(0.04, 0.22))
    return cv2.multiply(picture, cv2.merge([light] * 3), dtype=cv2.CV_8U)


def backdrop(width: int, height: int, chance: Chance) -> Image:
    """Walls, woods and buildings, often under a sky. The last row meets the ground."""
    picture = texture(width, height, colour(chance), chance, plain=chance.happens(0.25))
    for _ in range(chance.integers(0, 5)):
        columns, rows = int(chance.integers(20, width // 2)), int(chance.integers(12, height // 2))
        left = chance.integers(width - columns)
        front = texture(columns, rows, colour(chance, vivid=chance.happens(0.3)), chance, plain=chance.happens(0.3))
        picture[-rows:, left : left + columns] = front
    if chance.happens(0.45):
        roughness = chance.uniform(2, 22) * fractal_noise(width, 1, (150, 1), 0.6, chance)
        in_sky = np.arange(height)[:, None] < height * chance.uniform(0.6, 0.95) + roughness
        clouds = chance.uniform(0, 0.3) * fractal_noise(width // 4, height // 4, (40, 14), 0.5, chance)
        sky = mix(
            np.array([230, 170, 115], np.float32), np.array([240, 236, 232], np.float32), chance.random() + clouds
        )
        cv2.copyTo(cv2.resize(sky.astype(np.uint8), (width, height)), in_sky.view(np.uint8), picture)
    return picture


def _flat(width: int, height: int, base: Array) -> Image:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), base.tolist(), cv2.FILLED)


def _leaves(width: int, height: int, base: Array, chance: Chance) -> Image:
    """The dead-leaves model: overlapping shapes whose sizes follow a power law."""
    picture = _flat(width, height, base)
    smallest = chance.log_uniform(1.5, 7)
    count = min(2500, int(width * height / (6 * smallest**2)) + 4)
    radii = np.minimum(smallest / np.sqrt(1 - chance.random(count)), width / 6)
    centres = chance.random((count, 1, 2)) * (width, height)
    corners = chance.normal(size=(count, 5, 2)) * (1, chance.log_uniform(0.5, 2))
    shades = base * chance.lognormal(0, 0.45, (count, 1)) + chance.normal(0, chance.log_uniform(2, 25), (count, 3))
    for leaf, shade in zip((centres + radii[:, None, None] * corners).astype(np.int32), shades.tolist(), strict=True):
        cv2.fillConvexPoly(picture, leaf, shade)
    return picture


def _mottle(width: int, height: int, base: Array, chance: Chance) -> Image:
    cell = (int(chance.integers(16, 90)), int(chance.integers(16, 90)))
    share = chance.log_uniform(0.3, 3) * fractal_noise(width, height, cell, 0.75, chance).clip(0) * 255
    ramp = mix(base, colour(chance), np.linspace(0, 1, 256)).astype(np.uint8)
    return cv2.applyColorMap(cv2.convertScaleAbs(share), ramp[:, None])


def _bricks(width: int, height: int, base: Array, chance: Chance) -> Image:
    """Bricks and tiles, or windows where the joints are wide."""
    picture = _flat(width, height, base)
    across, down = int(chance.integers(12, 60)), int(chance.integers(8, 40))
    filled, stagger = chance.uniform(0.45, 0.92), chance.pick({0: 1, across // 2: 1})
    brick = colour(chance)
    for row, top in enumerate(range(0, height, down)):
        for left in range(-stagger * (row % 2), width, across):
            box = (left, top, int(across * filled), int(down * filled))
            cv2.rectangle(picture, box, (brick * chance.uniform(0.75, 1.25)).tolist(), cv2.FILLED)
    return picture


def _stripes(width: int, height: int, base: Array, chance: Chance) -> Image:
    picture = _flat(width, height, base)
    gap, reach = chance.log_uniform(7, 120), width + height
    angle = chance.pick({0: 1, np.pi / 2: 1, chance.uniform(0, np.pi): 1})
    along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    lines = np.arange(-reach, reach, gap)[:, None, None] * across + np.outer([-reach, reach], along)
    thickness = int(1 + gap * chance.uniform(0.03, 0.4))
    return cv2.polylines(picture, lines.astype(np.int32), False, colour(chance, vivid=True).tolist(), thickness)
