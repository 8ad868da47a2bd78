"""One generated clip: its parts are drawn from its number, and painted from far to near."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.datasets.generated.cast import Actor, random_cast
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.effects import Film, LightPatch, Smoke
from jointmc.datasets.generated.props import random_props
from jointmc.datasets.generated.scenery import Scenery
from jointmc.datasets.generated.sprites import Sprite, apply, lay, rasterise, warp
from jointmc.datasets.generated.stage import random_camera, random_stage
from jointmc.datasets.generated.textures import colour

_OPAQUE = 112
"""A pixel belongs to the nearest thing that covers this much of it, out of 255."""
_LONGEST_BLUR = 7


class Shot:
    def __init__(self, number: int) -> None:
        chance = Chance(np.random.PCG64(number))
        self.stage = stage = random_stage(chance)
        self.crf = int(chance.integers(18, 33))
        advance = (stage.move == "forward") * chance.uniform(0.02, 0.09) * stage.place_at(0, stage.height).imag
        ground = colour(chance)
        self.cast = random_cast(stage, advance, ground, chance)
        self._camera = random_camera(stage, self.cast[0].places if self.cast else None, advance, chance)
        self._scenery = Scenery(self._camera, ground, chance)
        self._props = random_props(stage, advance, chance)
        self._film = Film(stage, chance)
        self._shutter = chance.uniform(0, 0.6)
        self._smoke = None
        if chance.happens(0.15):
            chimney = np.full(stage.length, stage.place_at(chance.uniform(0, stage.width), 0.8 * stage.height))
            trails = self.cast and chance.happens(0.6)
            self._smoke = Smoke(self._camera, self.cast[0].places if trails else chimney, chance)
        # A shadow or a reflection is its thing, sheared and flattened about the foot.
        self._mirrors = self._scenery.is_wet or (not stage.is_overhead and chance.happens(0.1))
        slant, reach = chance.normal(0, 0.6), chance.sign() * chance.uniform(0.06, 0.35)
        self._to_ground = np.array([[1, slant, 0], [0, reach, 0], [0, 0, 1]])
        if self._mirrors:
            self._to_ground = np.diag([1, -chance.uniform(0.6, 1), 1])
        elif stage.is_overhead:
            self._to_ground = np.eye(3)
            self._to_ground[:2, 2] = chance.normal(0, 2, 2) / stage.scale_at(0)
        self._shade = (self._mirrors or chance.happens(0.65)) * chance.uniform(0.15, 0.6)
        patch_count = chance.integers(2, 7) if stage.move == "still" and chance.happens(0.5) else 0
        self.patches = [LightPatch(stage, chance) for _ in range(patch_count)]

    def frames(self) -> Iterator[tuple[Image, Array]]:
        """Each frame and its label map, in which object k of the cast has the id k + 1."""
        for frame in range(self.stage.length):
            image = self._scenery.paint(frame)
            labels = np.zeros(image.shape[:2], np.uint8)
            things = sorted(self._things(frame), key=lambda thing: -thing[0].imag)
            if self._shade:
                for place, sprite, _ in things:
                    self._paint_shadow(image, sprite, self._camera.upright(frame, place))
            for patch in self.patches:
                patch.paint(image, frame)
            if self._smoke:
                self._smoke.paint(image, frame)
            for _, sprite, label in things:
                lay(image, sprite)
                labels[sprite.window][sprite.pixels[..., 3] >= _OPAQUE] = label
            yield self._film.expose(image, frame), labels

    def _things(self, frame: int) -> Iterator[tuple[complex, Sprite, int]]:
        """The place, picture and label of everything in view that stands on the ground."""
        size = self.stage.width, self.stage.height
        for prop in self._props:
            if sprite := warp(prop.sprite, self._camera.upright(frame, prop.place) @ prop.stances[frame], size):
                yield prop.place, sprite, 0
        for label, actor in enumerate(self.cast, 1):
            if sprite := rasterise(actor.pose(actor.phases[frame]), self._to_pixels(actor, frame), size):
                yield actor.places[frame], self._blurred(sprite, actor, frame), label

    def _to_pixels(self, actor: Actor, frame: int) -> Array:
        return self._camera.upright(frame, actor.places[frame]) @ actor.stances[frame]

    def _blurred(self, sprite: Sprite, actor: Actor, frame: int) -> Sprite:
        step = apply(self._to_pixels(actor, frame), 0j) - apply(self._to_pixels(actor, abs(frame - 1)), 0j)
        # An odd kernel does not shift the picture.
        kernel = [min(int(abs(part) * self._shutter) | 1, _LONGEST_BLUR) for part in (step.real, step.imag)]
        return replace(sprite, pixels=cv2.blur(sprite.pixels, kernel))

    def _paint_shadow(self, image: Image, sprite: Sprite, upright: Array) -> None:
        if cast := warp(sprite, upright @ self._to_ground @ np.linalg.inv(upright), image.shape[1::-1]):
            lay(image, replace(cast, pixels=cv2.blur(cast.pixels, (5, 3))), self._shade, brightness=self._mirrors)
