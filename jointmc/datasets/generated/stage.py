"""The geometry of a shot: a ground plane, and a camera one unit above it.

A place on the ground is a complex number: its distance to the right, plus i times its depth.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from jointmc.core.arrays import Array
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.sprites import similarity

Move = Literal["still", "shaken", "follow", "drift", "forward"]
_MOVES: dict[Move, float] = {"still": 30, "shaken": 15, "follow": 36, "drift": 11, "forward": 8}
_STILL_LENGTH, _MOVING_LENGTH = 40, 16


@dataclass(frozen=True)
class Stage:
    """What the camera sees in the middle frame. A `scale` is the number of pixels that one unit covers."""

    width: int
    height: int
    length: int
    move: Move
    horizon: float
    """A row; far above the frame where the camera looks down."""
    far_row: float
    """Where the ground meets the backdrop."""

    @property
    def is_still(self) -> bool:
        return self.move in ("still", "shaken")

    @property
    def is_overhead(self) -> bool:
        return self.horizon < -5 * self.height

    @property
    def focal(self) -> float:
        return float(np.hypot(self.width, self.height / 2 - self.horizon))

    @property
    def times(self) -> Array:
        return np.arange(self.length) - self.length // 2

    def scale_at(self, row: float) -> float:
        return row - self.horizon

    def place_at(self, column: float, row: float) -> complex:
        return complex(column - self.width / 2, self.focal) / self.scale_at(row)

    def pixels_of(self, places: Array) -> Array:
        return self.width / 2 + 1j * self.horizon + (places.real + 1j) * self.focal / places.imag


@dataclass(frozen=True)
class Camera:
    stage: Stage
    places: Array
    """(frames,): its travel, which causes parallax."""
    views: Array
    """(frames, 3, 3): its pan, zoom and roll, which cause none."""

    def upright(self, frame: int, place: complex) -> Array:
        """The map to pixels from a plane that stands on `place` and faces the camera."""
        ahead = np.asarray(place - self.places[frame])
        return self.views[frame] @ similarity(complex(self.stage.pixels_of(ahead)), self.stage.focal / ahead.imag)

    def ground(self, frame: int) -> Array:
        """The homography from places to pixels."""
        stage = self.stage
        lens = np.array([[stage.focal, stage.width / 2, 0], [0, stage.horizon, stage.focal], [0, 1, 0]])
        return self.views[frame] @ lens @ similarity(-self.places[frame])


def random_stage(chance: Chance) -> Stage:
    width, height = chance.pick({(480, 272): 3, (400, 304): 2})
    move = chance.pick(_MOVES)
    is_still = move in ("still", "shaken")
    level, raised, overhead = chance.uniform(0.05, 0.55), chance.uniform(-1.2, 0), -10.0
    horizon = chance.pick({level: 4, raised: 4, overhead: 2} if is_still else {level: 7, raised: 3})
    far_row = max(horizon + 0.2 * (1 - horizon) * chance.uniform(0.5, 2), chance.uniform(-0.4, 0.45))
    if move == "forward":
        horizon = chance.uniform(0.35, 0.6)
        far_row = horizon + 0.015
    if horizon == overhead:
        far_row = -1
    length = _STILL_LENGTH if is_still else _MOVING_LENGTH
    return Stage(width, height, length, move, horizon * height, far_row * height)


def random_camera(stage: Stage, followed: Array | None, advance: float, chance: Chance) -> Camera:
    """`followed` holds the main object's places, and `advance` is the forward travel in a frame."""
    times, length = stage.times, stage.length
    places, pans, factors = 1j * advance * times, np.zeros(length, complex), np.ones(length, complex)
    if stage.move == "follow" and followed is not None:
        travelled_share = chance.pick({0: 1, chance.uniform(0.05, 0.4): 1.5, chance.uniform(0.4, 1): 1.5})
        places = places + travelled_share * (followed - followed[length // 2]).real
        seen = stage.pixels_of(followed - places)
        pans -= chance.uniform(0.75, 1.05) * (seen - seen[length // 2])
    elif stage.move in ("follow", "drift"):
        places = places + times * chance.normal(0, 3) / stage.scale_at(stage.height)
        pans += times * complex(chance.normal(0, 2), chance.normal(0, 0.6))
    if stage.move != "still":
        shake = chance.log_uniform(0.15, 1.2 if stage.is_still else 2.5)
        pans += shake * (chance.wander(length, 12) + 1j * chance.wander(length, 9))
        factors *= np.exp(1e-3j * shake * chance.wander(length, 15))
    if not stage.is_still:
        zoom, roll = chance.normal(0, 0.008) * chance.happens(0.35), chance.normal(0, 0.004) * chance.happens(0.3)
        factors *= np.exp(times * complex(zoom, roll) + 1j * chance.normal(0, 0.04))
    centre = complex(stage.width, stage.height) / 2
    views = [similarity(centre + factor * (pan - centre), factor) for pan, factor in zip(pans, factors, strict=True)]
    return Camera(stage, places, np.array(views))
