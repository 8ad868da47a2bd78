"""Chooses a shot's objects, their looks and their paths."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.datasets.generated import figures
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.sprites import similarity
from jointmc.datasets.generated.stage import Stage
from jointmc.datasets.generated.textures import EARTH, colour, texture

_KINDS: dict[figures.Kind, float] = {
    figures.walker: 8,
    figures.quadruped: 3.5,
    figures.vehicle: 3,
    figures.vehicle_end: 1.2,
    figures.rider: 2.2,
    figures.bird: 1.5,
    figures.blob: 1.5,
    figures.ball: 0.8,
}
_FROM_ABOVE: dict[figures.Kind, float] = {figures.critter: 7, figures.blob: 1, figures.ball: 0.5}
_ON_ROAD: dict[figures.Kind, float] = {figures.vehicle_end: 6, figures.walker: 1, figures.rider: 1}
_RELATIVE_SIZE: dict[figures.Kind, float] = {
    figures.vehicle: 0.62,
    figures.vehicle_end: 0.8,
    figures.quadruped: 0.8,
    figures.ball: 0.3,
}
_SLOWEST, _FASTEST, _SMALLEST = 0.2, 20, 3
"""In pixels."""
_TEXTURE_SIDE = 96


@dataclass(frozen=True)
class Actor:
    pose: figures.Pose
    places: Array
    phases: Array
    stances: Array
    """(frames, 3, 3): from the figure's own units to the upright plane at its place."""


def random_cast(stage: Stage, advance: float, ground: Array, chance: Chance) -> list[Actor]:
    """The main object comes first. `ground` is the colour that camouflage takes."""
    if chance.happens(0.06):
        return []
    crowd = {1: 2.5, 2: 2.5, 3: 2, 4: 2, 5: 1.5, 6: 1, 7: 1, 8: 1} if stage.is_still else {1: 11, 2: 5, 3: 2, 5: 1}
    kinds = _FROM_ABOVE if stage.is_overhead else _ON_ROAD if advance else _KINDS
    usual_kind = chance.pick(kinds)
    if stage.is_overhead:
        share, row = chance.log_uniform(0.02, 0.2), 0.5
    else:
        share = chance.log_uniform(0.05, 0.6) if stage.is_still else chance.uniform(0.16, 0.7)
        row = max(stage.far_row / stage.height + 0.12, 0.5 + share / 2 + chance.uniform(-0.08, 0.12))
    usual_size = 0.9 if advance else share * stage.height / stage.scale_at(row * stage.height)
    cast: list[Actor] = []
    for _ in range(chance.pick(crowd)):
        kind = usual_kind if not cast or chance.happens(0.65) else chance.pick(kinds)
        size = usual_size * _RELATIVE_SIZE.get(kind, 1) * chance.uniform(0.85, 1.1)
        pose = kind(_wardrobe(stage, ground, chance), chance)
        if cast and not advance and chance.happens(0.25):
            cast.append(_companion(cast[-1], pose, stage, chance))
            continue
        if cast or stage.is_still or advance:
            foot = chance.uniform(max(stage.far_row + 6, 0.1 * stage.height), stage.height * (0.8 if advance else 1))
            start = stage.place_at(chance.uniform(0.1, 0.9) * stage.width, foot)
            size *= chance.pick({1: 6, chance.log_uniform(0.15, 0.7): 1})
        else:
            start = stage.place_at(chance.uniform(0.35, 0.65) * stage.width, row * stage.height)
        scale = stage.focal / start.imag
        size = float(np.clip(size * scale, _SMALLEST, 0.7 * stage.height)) / scale
        places = _path(stage, kind, start, size, advance, chance)
        cast.append(_actor(stage, kind, pose, places, size, chance))
    return cast


def _wardrobe(stage: Stage, ground: Array, chance: Chance) -> list[Image]:
    main, second = (colour(chance, vivid=chance.happens(0.7)) for _ in range(2))
    skin = np.array([125, 155, 205], np.float32) * chance.uniform(0.4, 1.15)
    dark = colour(chance, EARTH) * chance.uniform(0.1, 0.45)
    bases = np.array([main, second, skin, dark])
    if stage.is_overhead and chance.happens(0.8):
        bases[:] = dark if ground.mean() > 90 else 255 - dark
    elif chance.happens(0.15):
        bases[:2] = dark, dark * chance.uniform(0.6, 1.6)
    if chance.happens(0.15):
        bases += chance.uniform(0.5, 0.8) * (ground - bases)
    plain = [stage.is_overhead or chance.happens(0.35), chance.happens(0.5), True, True]
    return [texture(_TEXTURE_SIDE, _TEXTURE_SIDE, base, chance, flat) for base, flat in zip(bases, plain, strict=True)]


def _path(stage: Stage, kind: figures.Kind, start: complex, size: float, advance: float, chance: Chance) -> Array:
    """(frames,): places that pass `start` in the middle frame."""
    length, scale = stage.length, stage.focal / start.imag
    pace = chance.log_uniform(0.025, 0.25) if stage.is_still else chance.log_uniform(0.015, 0.16)
    speed = np.clip(pace * size * scale / _RELATIVE_SIZE.get(kind, 1), _SLOWEST, _FASTEST) / scale
    heading = chance.normal(
        np.pi * chance.happens(0.5), 0.6 if stage.is_still and kind is not figures.vehicle else 0.25
    )
    if stage.is_overhead:
        heading = chance.uniform(0, 2 * np.pi)
    elif kind is figures.vehicle_end:
        heading += np.pi / 2
    turns = chance.wander(length, 60) * (1 if stage.is_overhead else chance.uniform(0, 0.3))
    steps = speed * (1 + 0.2 * chance.wander(length, 30)) * np.exp(1j * (heading + turns))
    if chance.happens(0.25 if stage.is_still else 0.08):
        from_pause = np.abs(np.arange(length) - chance.uniform(0, length))
        steps *= np.clip((from_pause - length * chance.uniform(0.08, 0.25)) / 3, 0, 1)
    if advance and kind is figures.vehicle_end:
        steps = 0.1 * steps.real + 1j * advance * chance.pick({chance.uniform(0.6, 1.4): 3, -0.7: 1})
    places = np.cumsum(steps)
    places += start - places[length // 2]
    # Nothing runs into the camera or through the backdrop.
    nearest, farthest = 0.55 * start.imag + advance * stage.times, stage.place_at(0, stage.far_row).imag
    return places.real + 1j * np.maximum(nearest, np.minimum(places.imag, farthest))


def _actor(stage: Stage, kind: figures.Kind, pose: figures.Pose, places: Array, size: float, chance: Chance) -> Actor:
    steps = np.gradient(places)
    strides = np.minimum(np.abs(steps) / size * chance.uniform(5, 9), 0.7)
    phases = chance.uniform(0, 2 * np.pi) + np.cumsum(strides)
    if stage.is_overhead:
        # Unlike steps, their blur keeps a direction through a pause.
        headings = np.arctan2(*cv2.GaussianBlur(np.array([-steps.imag, steps.real]), (31, 1), 2.5))
        return Actor(pose, places, phases, np.array([similarity(0, size * np.exp(1j * angle)) for angle in headings]))
    jumps = chance.happens(0.7 if kind in (figures.ball, figures.bird) else 0.1)
    lifts = jumps * size * chance.uniform(0.1, 0.4) / _RELATIVE_SIZE.get(kind, 1) * np.abs(np.sin(phases / 4))
    tilts = chance.log_uniform(0.005, 0.12) * chance.wander(stage.length, 40)
    # A figure that turns towards the camera narrows.
    facing = np.copysign(chance.uniform(0.8, 1.05), steps.real.sum())
    widths = facing * (1 + chance.uniform(0, 0.15) * chance.wander(stage.length, 60))
    stances = [
        similarity(-1j * lift, size * np.exp(1j * tilt)) @ np.diag([width, 1, 1])
        for lift, tilt, width in zip(lifts, tilts, widths, strict=True)
    ]
    return Actor(pose, places, phases, np.array(stances))


def _companion(leader: Actor, pose: figures.Pose, stage: Stage, chance: Chance) -> Actor:
    """Keeps beside `leader`, mostly close enough to touch."""
    size = abs(leader.stances[0, 1, 1] + 1j * leader.stances[0, 0, 1])
    gap = chance.sign() * chance.uniform(0.2, 0.6) + 0.05 * chance.wander(stage.length, 40)
    behind = 1j * min(size * chance.uniform(0.05, 0.6), 0.1 * leader.places.imag.min()) * chance.sign()
    phases = leader.phases * chance.uniform(0.85, 1.15) + chance.uniform(0, 2 * np.pi)
    return replace(leader, pose=pose, places=leader.places + size * gap + behind, phases=phases)
