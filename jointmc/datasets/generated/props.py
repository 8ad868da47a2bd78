"""Things that stand on the ground and are no objects: poles, trees, rocks, bushes, fences and signs."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.datasets.generated import figures
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.sprites import Part, Sprite, block, limb, oval, rasterise, similarity
from jointmc.datasets.generated.stage import Stage
from jointmc.datasets.generated.textures import GREEN, colour, texture


@dataclass(frozen=True)
class Prop:
    sprite: Sprite
    place: complex
    stances: Array
    """(frames, 3, 3): from the sprite's pixels to the upright plane at its place."""


def random_props(stage: Stage, advance: float, chance: Chance) -> list[Prop]:
    count = chance.integers(4, 11) if advance else chance.integers(0, 3 if stage.is_overhead else 7)
    wind = chance.happens(0.3) * chance.uniform(0.005, 0.03)
    props = []
    for _ in range(count):
        shape = _rock if stage.is_overhead else chance.pick(_SHAPES)
        if advance:
            nearest = stage.place_at(0, stage.height).imag + advance * stage.length / 2
            place = complex(chance.sign() * chance.uniform(1.6, 5), nearest * chance.log_uniform(1, 4))
            height = min(chance.uniform(0.8, 3) * stage.focal / place.imag, 0.8 * stage.height)
        else:
            row = chance.uniform(max(stage.far_row, 0) + 2, 1.25 * stage.height)
            place = stage.place_at(chance.uniform(-0.05, 1.05) * stage.width, row)
            nearness = stage.scale_at(row) / stage.scale_at(stage.height)
            height = nearness * stage.height * (chance.uniform(0.4, 1) if shape in _TALL else chance.uniform(0.1, 0.35))
        is_green = shape in (_tree, _bush)
        main = texture(128, 128, colour(chance, GREEN if is_green else None, vivid=chance.happens(0.2)), chance)
        second = texture(64, 64, colour(chance), chance, plain=chance.happens(0.5))
        # The foot lies in the middle of a canvas that has room for every shape.
        foot, side = 4 * height * (1 + 1j), int(8 * height) + 8
        if sprite := rasterise(shape(main, second, chance), similarity(foot, height), (side, side)):
            to_plane = similarity(0, place.imag / stage.focal)
            sways = is_green * wind * chance.wander(stage.length, chance.uniform(10, 30))
            stances = [to_plane @ np.array([[1, sway, 0], [0, 1, 0], [0, 0, 1]]) @ similarity(-foot) for sway in sways]
            props.append(Prop(sprite, place, np.array(stances)))
    return props


def _pole(main: Image, second: Image, chance: Chance) -> list[Part]:
    return [limb(0j, chance.normal(0, 0.05) - 1.4j, chance.log_uniform(0.006, 0.07), main)]


def _sign(main: Image, second: Image, chance: Chance) -> list[Part]:
    half = chance.uniform(0.06, 0.25)
    return [limb(0j, -0.9j, 0.012, second), block(-half, -1, half, -chance.uniform(0.7, 0.88), main)]


def _tree(main: Image, second: Image, chance: Chance) -> list[Part]:
    return [limb(0j, -0.8j, chance.uniform(0.02, 0.06), second), *_foliage(-0.85j, 0.15, main, chance)]


def _bush(main: Image, second: Image, chance: Chance) -> list[Part]:
    return _foliage(-0.4j, 0.28, main, chance)


def _rock(main: Image, second: Image, chance: Chance) -> list[Part]:
    return figures.blob([main, main], chance)(0)


def _fence(main: Image, second: Image, chance: Chance) -> list[Part]:
    half, radius = chance.uniform(1, 3), chance.uniform(0.012, 0.05)
    posts = [limb(x, x - 1j, radius, second, 1) for x in np.linspace(-half, half, chance.integers(3, 16))]
    return posts + [block(-half, y - radius, half, y + radius, second) for y in (-0.85, -0.4)]


def _parked(main: Image, second: Image, chance: Chance) -> list[Part]:
    """Looks like an object, so that looks alone do not tell what moves."""
    kind = chance.pick({figures.vehicle: 2, figures.vehicle_end: 1, figures.walker: 2})
    return kind([main, second, second, second // 4], chance)(0)


def _foliage(centre: complex, spread: float, leaves: Image, chance: Chance) -> list[Part]:
    offsets = spread * chance.normal(size=(45, 2)).clip(-2, 2) @ [1.2, 0.8j]
    sizes = spread * chance.uniform(0.1, 0.55, len(offsets))
    return [
        oval(centre + offset, size, 0.55 * size, leaves, chance.uniform(0, np.pi))
        for offset, size in zip(offsets, sizes, strict=True)
    ]


_SHAPES = {_pole: 3, _sign: 1.5, _tree: 2, _bush: 2.5, _rock: 2, _fence: 1.5, _parked: 1.5}
_TALL = (_pole, _sign, _tree)
