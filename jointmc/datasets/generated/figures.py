"""The kinds of moving object. Each is about one unit high, stands on the origin and faces right.

A kind draws its proportions once, and returns its parts as a function of the phase of its gait.
"""

from cmath import rect
from collections.abc import Callable, Sequence
from math import cos, pi, sin

import numpy as np

from jointmc.core.arrays import Image
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.sprites import Part, block, limb, oval

Pose = Callable[[float], list[Part]]
Kind = Callable[[Sequence[Image], Chance], Pose]
"""Takes four textures: the main one, a second one, skin and a dark one."""


def walker(textures: Sequence[Image], chance: Chance) -> Pose:
    shirt, trousers, skin, dark = textures
    girth, stride, lean = chance.uniform(0.07, 0.125), chance.uniform(0.15, 0.7), chance.uniform(-0.03, 0.16)
    sleeve, shin = (skin if chance.happens(0.4) else shirt), (skin if chance.happens(0.25) else trousers)
    raised, elbow = chance.pick({0: 3, chance.uniform(0.3, 2): 1}), chance.uniform(0.1, 1.4)
    has_skirt, has_bag, apart = chance.happens(0.2), chance.happens(0.25), girth * chance.uniform(0, 0.8)

    def pose(phase: float) -> list[Part]:
        hip = -0.5j + 0.03j * stride * (1 - cos(2 * phase))
        neck = hip + lean - 0.32j
        sides = []
        for side in (-1, 1):
            swing, bend = side * stride * sin(phase), 1.4 * stride * max(0, side * cos(phase))
            leg, foot = _jointed(hip + side * apart / 2, swing, -bend, 0.24, 0.55 * girth, trousers, shin)
            arm, _ = _jointed(neck + side * apart + 0.03j, side * raised - swing, elbow, 0.17, 0.035, shirt, sleeve)
            sides.append([*leg, limb(foot, foot + 0.06, 0.023, dark), *arm])
        trunk = [limb(neck + 0.7j * girth, hip - 0.03j, girth, shirt, 0.85)]
        trunk += [limb(hip, hip + 0.14j + 0.03 * sin(phase), girth, trousers, 1.5)] * has_skirt
        trunk += [oval(neck - 1.2 * girth + 0.15j, 0.07, 0.12, dark)] * has_bag
        head = [oval(neck - 0.1j, 0.06, 0.07, dark), oval(neck + 0.015 - 0.07j, 0.05, 0.065, skin)]
        return [*sides[0], *trunk, *head, *sides[1]]

    return pose


def quadruped(textures: Sequence[Image], chance: Chance) -> Pose:
    coat, second, _, dark = textures
    length, girth, legs = chance.uniform(0.4, 0.62), chance.uniform(0.16, 0.32), chance.uniform(0.22, 0.33)
    neck, carriage = chance.uniform(0.15, 0.45), chance.uniform(-1.1, 0.4)
    thickness, stride, tail = girth * chance.uniform(0.25, 0.48), chance.uniform(0.25, 0.7), chance.uniform(0.1, 0.5)
    points = (coat, coat, second, dark)[chance.integers(4)]

    def pose(phase: float) -> list[Part]:
        centre = -2j * legs - 0.06j + 0.015j * sin(2 * phase)
        parts = []
        for along, lag in ((-0.62, 0), (0.62, 1.8), (-0.62, pi), (0.62, 1.8 + pi)):
            swing, bend = stride * sin(phase + lag), -1.3 * stride * max(0, cos(phase + lag))
            parts += _jointed(centre + along * length + 0.03j, swing, bend, legs, thickness, coat, points)[0]
        chest, rump = centre + 0.75 * length, centre - 0.9 * length - 0.05j
        head = chest + rect(neck, carriage + 0.15 * sin(phase / 2))
        return [
            *parts,
            limb(rump, rump - rect(tail, 0.4 * sin(0.7 * phase) - 0.6), 0.035, points),
            oval(centre, length, girth, coat),
            limb(chest, head, 0.65 * girth, coat),
            limb(head, head + 0.02 - 0.19j, 0.035, points),
            limb(head, head + 0.2 + 0.08j, 0.06 + 0.2 * girth, coat, 0.5),
        ]

    return pose


def vehicle(textures: Sequence[Image], chance: Chance) -> Pose:
    """A car, a van or a bus from the side."""
    paint, trim, _, dark = textures
    half, waist, wheel = chance.uniform(0.9, 1.6), chance.uniform(0.5, 0.62), chance.uniform(0.15, 0.24)
    back, front = half * chance.uniform(0.55, 1), half * chance.uniform(0.4, 0.98)
    slope = chance.uniform(0.03, 0.3)
    cabin = np.array([-back - 1j * waist, slope - back - 1j, front - slope - 1j, front - 1j * waist])
    body = [Part(cabin, paint), Part(0.85 * (cabin - cabin.mean()) + cabin.mean(), dark)]
    body += [
        block(x - 0.03, -1, x + 0.03, -waist, paint) for x in np.linspace(-back, front, chance.integers(3, 6))[1:-1]
    ]
    sides = np.array([-1, -0.97, 0.7, 0.98, 1, 0.95]) * half - 1j * np.array([0.2, waist, waist, 0.45, 0.25, 0.15])
    body += [Part(sides, paint), block(-half, -0.3, half, -0.3 + chance.uniform(0.02, 0.14), trim)]

    def pose(phase: float) -> list[Part]:
        tyres = [
            (x * half - 1j * wheel, size * wheel, rim) for x in (-0.6, 0.62) for size, rim in ((1, dark), (0.6, trim))
        ]
        return body + [oval(hub, radius, radius, rim, phase) for hub, radius, rim in tyres]

    return pose


def vehicle_end(textures: Sequence[Image], chance: Chance) -> Pose:
    """A vehicle from the front or from behind."""
    paint, trim, _, dark = textures
    half, roof = chance.uniform(0.42, 0.65), chance.uniform(0.7, 0.98)
    cabin = half * np.array([-1, -roof, roof, 1]) - 1j * np.array([0.55, 1, 1, 0.55])
    parts = [block(side * half * 0.65, -0.2, side * half * 0.97, 0, dark) for side in (-1, 1)]
    parts += [Part(cabin, paint), Part(0.75 * (cabin + 0.77j) - 0.77j, dark), block(-half, -0.56, half, -0.13, paint)]
    parts += [oval(side * half * 0.72 - 0.43j, 0.1, 0.05, trim) for side in (-1, 1)]
    return lambda phase: parts


def rider(textures: Sequence[Image], chance: Chance) -> Pose:
    shirt, trousers, skin, dark = textures
    wheel, tube, lean = chance.uniform(0.16, 0.22), chance.log_uniform(0.012, 0.06), chance.uniform(0.03, 0.22)
    rear, front, hip, bar = -0.32 - 1j * wheel, 0.34 - 1j * wheel, -0.12 - 0.58j, 0.23 - 0.6j
    circle = np.exp(1j * np.linspace(0, 2 * pi, 20))
    ring = np.concatenate([wheel * circle, (wheel - 0.015 - tube) * circle[::-1]])
    neck = hip + lean - 0.27j

    def pose(phase: float) -> list[Part]:
        pedal = -0.2j + rect(0.07, phase)
        knee = (hip + pedal) / 2 + 0.13 - 0.04j
        return [
            *(Part(ring, dark, hub, phase) for hub in (rear, front)),
            *(limb(*ends, tube, trousers) for ends in ((rear, hip), (rear, -0.2j), (-0.2j, bar), (bar, front))),
            limb(hip, knee, 0.055, trousers),
            limb(knee, pedal, 0.04, trousers),
            limb(neck, hip, 0.08, shirt),
            limb(neck, bar, 0.033, shirt),
            oval(neck + 0.04 - 0.11j, 0.055, 0.06, skin),
        ]

    return pose


def bird(textures: Sequence[Image], chance: Chance) -> Pose:
    """It flies, or walks on thin legs."""
    feathers, second, skin, _ = textures
    flies, neck, legs = chance.happens(0.5), chance.uniform(0.15, 0.45), chance.uniform(0.1, 0.28)
    centre = -2j * legs - 0.1j

    def pose(phase: float) -> list[Part]:
        head = centre + 0.28 + rect(neck, (-0.2 if flies else -1.2) + 0.15 * sin(phase))
        parts = [limb(centre, centre - 0.55 - 0.05j, 0.12, second, 0.2), oval(centre, 0.36, 0.18, feathers)]
        parts += [limb(centre + 0.24, head, 0.06, feathers), oval(head, 0.08, 0.065, feathers)]
        parts += [limb(head + 0.06, head + 0.19 + 0.03j, 0.025, skin, 0.3)]
        if flies:
            tips = (centre + x + 0.65j * sin(phase + x) for x in (0.12, -0.2))
            return parts + [limb(centre, tip, 0.15, second, 0.25) for tip in tips]
        for side in (-1, 1):
            parts += _jointed(centre + 0.12j, 0.45 * side * sin(phase) - 0.15, 0.3, legs, 0.018, skin, skin)[0]
        return parts

    return pose


def blob(textures: Sequence[Image], chance: Chance) -> Pose:
    angles, lobes = np.linspace(0, 2 * pi, 40, endpoint=False), np.arange(2, 7)[:, None]
    depths, starts = chance.uniform(0, 0.45, (5, 1)) / lobes, chance.uniform(0, 2 * pi, (5, 1))
    rates, spin, stretch = chance.normal(0, 0.25, (5, 1)), chance.normal(0, 0.08), chance.log_uniform(0.5, 1.8)

    def pose(phase: float) -> list[Part]:
        radii = 0.42 * (1 + (depths * np.sin(lobes * angles + starts + rates * phase)).sum(axis=0))
        outline = radii * (stretch * np.cos(angles) + 1j * np.sin(angles))
        return [Part(outline, textures[0], -0.45j, spin * phase), Part(outline[:14], textures[1], -0.45j, spin * phase)]

    return pose


def ball(textures: Sequence[Image], chance: Chance) -> Pose:
    spin = chance.uniform(0.05, 0.5)
    return lambda phase: [oval(-0.5j, 0.5, 0.5, textures[0], spin * phase)]


def critter(textures: Sequence[Image], chance: Chance) -> Pose:
    """A mouse, an insect or a spider from above, centred on the origin."""
    coat = textures[0]
    pairs, thin = chance.pick({2: 2, 3: 1, 4: 1}), chance.uniform(0.008, 0.025)
    reach, tail = (0.13, chance.uniform(0, 0.5)) if pairs == 2 else (chance.uniform(0.2, 0.45), 0)
    girth = chance.uniform(0.14, 0.26)

    def pose(phase: float) -> list[Part]:
        parts = []
        for pair, spread in enumerate(np.linspace(-0.9, 0.9, pairs)):
            for side in (0, 1):
                swing = spread + 0.3 * sin(phase + pi * (pair + side))
                parts += _jointed(0.15 * spread, pi - swing if side else swing, 0.4, reach, thin, coat, coat)[0]
        parts += _jointed(-0.38, 0.4 * sin(phase / 3) - pi / 2, 0.5 * cos(phase / 3), tail, thin, coat, coat)[0]
        head = 0.15 + rect(0.25, 0.4 * sin(phase / 4))
        return [*parts, oval(-0.1, 0.33 + 0.03 * sin(phase / 2), girth, coat), limb(0.15, head, 0.7 * girth, coat, 0.4)]

    return pose


def _jointed(
    start: complex, swing: float, bend: float, length: float, radius: float, upper: Image, lower: Image
) -> tuple[list[Part], complex]:
    """A limb of two parts that hangs down at a `swing` of 0, and its end."""
    joint = start + rect(length, pi / 2 - swing)
    end = joint + rect(length, pi / 2 - swing - bend)
    return [limb(start, joint, radius, upper), limb(joint, end, 0.75 * radius, lower)], end
