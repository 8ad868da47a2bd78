"""What lies between the scene and the file: smoke, rain and snow, changing light, the lens and the sensor."""

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.datasets.demo.painting import fractal_noise
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.sprites import Sprite, lay, similarity, warp
from jointmc.datasets.generated.stage import Camera, Stage

_PUFF = 64
_PUFF_LIFE, _PUFF_GAP = 16, 4
"""In frames."""
_NOISE_MARGIN = 64


class Smoke:
    """Puffs that leave a source, which may be an object, and then grow, drift and fade."""

    def __init__(self, camera: Camera, sources: Array, chance: Chance) -> None:
        self._camera, self._sources = camera, sources
        radii = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _PUFF)] * 2))
        density = (1 - radii).clip(0) * (1.1 + 0.55 * fractal_noise(_PUFF, _PUFF, (20, 20), 0.7, chance))
        shade = np.append(chance.uniform(130, 240) + chance.uniform(0, 15, 3), 255)
        self._puff = Sprite((density.clip(0, 1)[..., None] * shade).astype(np.uint8), -_PUFF // 2, -_PUFF // 2)
        pixel = sources.imag.mean() / camera.stage.focal
        self._size = pixel * chance.log_uniform(0.6, 2.5)
        self._wind = pixel * complex(chance.normal(0, 2), -chance.uniform(0.3, 2))
        self._opacity = chance.uniform(0.35, 0.9)

    def paint(self, image: Image, frame: int) -> None:
        for age in range(frame % _PUFF_GAP, _PUFF_LIFE, _PUFF_GAP):
            birth, spent = frame - age, age / _PUFF_LIFE
            growth = self._size * (0.5 + spent) * np.exp(1j * (birth + 0.03 * age))
            matrix = self._camera.upright(frame, self._sources[max(birth, 0)]) @ similarity(age * self._wind, growth)
            lay(image, warp(self._puff, matrix, image.shape[1::-1]), self._opacity * np.sin(np.pi * spent))


class Film:
    def __init__(self, stage: Stage, chance: Chance) -> None:
        self._size = np.array([stage.width, stage.height])
        specks = chance.happens(0.07) * int(chance.integers(30, 250))
        self._specks = chance.random((specks, 2)) * self._size
        self._falls = chance.log_uniform(1.5, 18) * chance.normal((chance.normal(0, 0.3), 1), 0.15, (specks, 2))
        fade = chance.happens(0.2) * chance.normal(0, 0.25) * stage.times / stage.length
        flicker = chance.happens(0.12) * chance.normal(0, chance.uniform(0.005, 0.04), stage.length)
        self._gains = np.exp(fade + flicker)
        saturation = 0 if chance.happens(0.13) else chance.uniform(0.7, 1.15)
        self._haze = chance.happens(0.3) * chance.uniform(0, 0.35)
        self._tint = (saturation * np.eye(3) + (1 - saturation) / 3) * (1 - self._haze)
        self._defocus = chance.pick({0.4: 5, chance.uniform(0.5, 0.9): 4, chance.uniform(0.9, 1.6): 1})
        shape = (stage.height + _NOISE_MARGIN, stage.width + _NOISE_MARGIN)
        grain = chance.log_uniform(0.6, 7) * chance.standard_normal(shape, np.float32)
        self._noise = cv2.merge([np.rint(grain).astype(np.int16)] * 3)
        self._noise_corners = chance.integers(_NOISE_MARGIN, size=(stage.length, 2))

    def expose(self, image: Image, frame: int) -> Image:
        starts = (self._specks + frame * self._falls) % self._size
        streaks = np.stack([starts, starts + 0.5 * self._falls], axis=1).astype(np.int32)
        cv2.polylines(image, list(streaks), False, (215, 215, 215), 1, cv2.LINE_AA)
        grading = self._gains[frame] * np.column_stack([self._tint, np.full(3, 170 * self._haze)])
        image = cv2.transform(cv2.GaussianBlur(image, (5, 5), self._defocus), grading)
        top, left = self._noise_corners[frame]
        return cv2.add(image, self._noise[top : top + image.shape[0], left : left + image.shape[1]], dtype=cv2.CV_8U)


class LightPatch:
    """A part of a still picture that is lit or shaded for a while, as by a door, a lamp or a cloud."""

    def __init__(self, stage: Stage, chance: Chance) -> None:
        size = np.array([stage.width, stage.height])
        radius = stage.height * np.exp(chance.uniform(np.log(0.02), np.log(0.25)))
        corners = chance.uniform(0, size) + chance.normal(0, radius, (5, 2))
        cover = cv2.fillConvexPoly(np.zeros(size[::-1], np.float32), cv2.convexHull(corners.astype(np.int32)), 1.0)
        softness = int(chance.uniform(1, 0.6 * radius + 2))
        self._change = cv2.blur(cover, (softness, softness))[..., None] * chance.sign() * chance.uniform(0.15, 0.5)
        from_middle = np.abs(np.arange(stage.length) / stage.length - chance.random())
        self._strengths = np.clip((chance.uniform(0.1, 0.25) - from_middle) / chance.uniform(0.01, 0.12), 0, 1)

    def paint(self, image: Image, frame: int) -> None:
        if self._strengths[frame]:
            image[:] = cv2.convertScaleAbs(image * (1 + self._strengths[frame] * self._change))
