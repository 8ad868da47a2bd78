"""Paints the demo's landscape, rock and balloons. Colours are BGR floats in [0, 1]."""

from collections.abc import Sequence

import cv2
import numpy as np

from jointmc.core.arrays import Array

BALLOON_SIZE = (58, 78)
_FINE = 4
"""Balloons are painted this many times larger and then shrunk, which smooths their edges."""

# Height of the crest as a share of the picture, its roughness, colour, and the strength of its relief.
_RIDGES = (
    (0.36, 0.075, "8f9cc4", 0.07),
    (0.49, 0.060, "6f84ad", 0.10),
    (0.62, 0.045, "55788a", 0.14),
    (0.74, 0.030, "4d7a5c", 0.18),
    (0.86, 0.020, "6f9148", 0.20),
)


def paint_landscape(width: int, height: int, random: np.random.Generator) -> Array:
    """(height, width, 3): a cloudy sky over ridges that fade into the haze."""
    y = np.linspace(0, 1, height, dtype=np.float32)[:, None] + np.zeros(width, np.float32)
    picture = mix(_colour("4f8fd6"), _colour("fbdcb8"), y / 0.45)
    clouds = fractal_noise(width, height, (110, 36), 0.62, random)
    cloud_colour = mix(_colour("c3c4de"), _colour("fffaf0"), 0.6 + 0.3 * _relief(clouds))
    picture = mix(picture, cloud_colour, 0.4 + 0.42 * clouds)
    for crest, roughness, colour, relief in _RIDGES:
        depth = y - crest - roughness * 0.6 * fractal_noise(width, 1, (130, 1), 0.5, random)
        light = 1 + 0.7 * relief * _relief(fractal_noise(width, height, (48, 40), 0.56, random))
        ground = mix(_colour(colour) * light[..., None], _colour("e6d6c8"), np.minimum(1.8 * depth, 0.3))
        picture = mix(picture, ground, depth * height)
    for foot in np.sort(random.uniform(0.8, 1.02, 150)):
        _paint_fir(picture, random.uniform(0, width), foot * height, 70 * (foot - 0.68), random)
    return picture


def paint_rock(width: int, height: int, random: np.random.Generator) -> Array:
    """(height, width, 4): a sandstone butte, with its opacity in the last channel."""
    x, y = _grid(width, height)
    radius = 0.66 + 0.28 * y**4 + 0.035 * fractal_noise(width, height, (90, 30), 0.6, random)
    summit = 0.075 + 0.06 * np.round(1.5 * x) + 0.008 * fractal_noise(width, 1, (12, 1), 0.6, random)
    across = x / radius
    strata = fractal_noise(width, height, (160, 14), 0.7, random)
    cracks = _relief(fractal_noise(width, height, (14, 50), 0.65, random))
    light = 0.88 - 0.24 * across - 0.05 * across**2 + 0.09 * cracks
    stone = mix(_colour("b9683f"), _colour("e6b078"), 0.5 + 0.28 * strata) * light.clip(0, 2)[..., None]
    inside = np.minimum((radius - np.abs(x)) * width / 2, (y - summit) * height)
    return np.dstack([stone, inside.clip(0, 1)])


def paint_balloon(colours: Sequence[str], slant: float, random: np.random.Generator) -> Array:
    """(height, width, 4). `slant` turns the rings of coloured panels into chevrons."""
    width, height = (_FINE * side for side in BALLOON_SIZE)
    x, y = _grid(width, height)
    dome = np.sqrt(np.clip(1 - (y / 0.36 - 1) ** 2, 0, 1))
    radius = np.where(y < 0.36, dome, np.cos(np.minimum((y - 0.36) * 2.85, 1.5)))
    across = np.clip(x / np.maximum(radius, 1e-3), -1, 1)
    gore = np.arcsin(across) * 3.2
    ring = 11 * (y - 0.05 * np.sqrt(1 - across**2)) + slant * np.abs(np.floor(gore) % 4 - 2)
    cloth = np.array([_colour(colour) for colour in colours])[np.floor(ring).astype(int) % len(colours)]
    light = 1.02 - 0.2 * across - 0.2 * across**2 - 0.25 * y + 0.16 * np.sin(np.pi * (gore % 1)) - 0.05
    light += 0.03 * fractal_noise(width, height, (24, 24), 0.8, random)
    envelope = (np.abs(x) < radius) & (y < 0.83)
    basket = (y >= 0.89) & (np.abs(x) < 0.19 - 0.3 * (y - 0.89))
    ropes = (y >= 0.83) & (y < 0.89) & (np.abs(np.abs(x) - 0.18) < 0.025)
    picture = np.where(envelope[..., None], cloth, _colour("6b4423")) * light[..., None]
    opacity = (envelope | basket | ropes).astype(np.float32)
    return cv2.resize(np.dstack([picture, opacity]).astype(np.float32), BALLOON_SIZE, interpolation=cv2.INTER_AREA)


def _paint_fir(picture: Array, x: float, foot: float, size: float, random: np.random.Generator) -> None:
    colour = _colour("24503a") * random.uniform(0.75, 1.35)
    for tier in range(3):
        base, half = foot - 0.26 * size * tier, size * (0.3 - 0.06 * tier)
        for side, light in ((-1, 1.25), (1, 0.8)):
            corners = np.array([(x, base - 0.5 * size), (x + side * half, base), (x, base)])
            cv2.fillConvexPoly(picture, np.rint(corners).astype(np.int32), (colour * light).tolist())


def fractal_noise(width: int, height: int, cell: tuple[int, int], decay: float, random: np.random.Generator) -> Array:
    """Fractal noise of unit variance, whose largest features are about a `cell` in size."""
    total = np.zeros((height, width), np.float32)
    for octave in range(6):
        columns, rows = (side * 2**octave // size + 2 for side, size in zip((width, height), cell, strict=True))
        values = random.standard_normal((min(rows, height), min(columns, width)), np.float32)
        total += decay**octave * cv2.resize(values, (width, height), interpolation=cv2.INTER_CUBIC)
    return (total - total.mean()) / total.std()


def _relief(heights: Array) -> Array:
    """The shading of a surface that is lit from the top left."""
    slope = cv2.Sobel(heights, -1, 1, 0) + cv2.Sobel(heights, -1, 0, 1)
    return slope / slope.std()


def _grid(width: int, height: int) -> tuple[Array, Array]:
    """x from -1 to 1, and y from 0 to 1."""
    x, y = np.meshgrid(np.linspace(-1, 1, width, dtype=np.float32), np.linspace(0, 1, height, dtype=np.float32))
    return x, y


def _colour(rgb: str) -> Array:
    return np.array(list(bytes.fromhex(rgb))[::-1], np.float32) / 255


def mix(first: Array, second: Array, share: Array) -> Array:
    return first + (second - first) * np.clip(share, 0, 1)[..., None]
