"""Turns textured outlines into small translucent pictures, and lays those on a frame.

Points in a plane are complex numbers x + iy, with y downwards. Maps between planes are 3 x 3 matrices.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image

_SUBPIXEL_BITS = 4
_CIRCLE = np.exp(2j * np.pi * np.arange(20) / 20)
_CAP = 1j * np.exp(1j * np.linspace(0, np.pi, 5))
_TEXELS = 100
"""Pixels of a part's texture along one unit of its figure."""
_SMALL = 110**2
"""A sprite of a lower area is drawn at twice its size and then shrunk, which keeps thin limbs."""


@dataclass(frozen=True)
class Part:
    """An outline that carries its texture along when it is moved to `origin` and turned by `angle`."""

    outline: Array
    texture: Image
    origin: complex = 0j
    angle: float = 0.0


@dataclass(frozen=True)
class Sprite:
    pixels: Array
    """(height, width, 4) uint8: colours that are already multiplied by the opacity, and the opacity."""
    left: int
    top: int

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.pixels.shape[0]), slice(self.left, self.left + self.pixels.shape[1])


def similarity(shift: complex, factor: complex = 1) -> Array:
    """The map z -> factor z + shift."""
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag], [0, 0, 1]])


def apply(matrix: Array, points: Array | complex) -> Array:
    (a, b, c), (d, e, f) = matrix[:2].tolist()
    return np.asarray(points.real * complex(a, d) + points.imag * complex(b, e) + complex(c, f))


def oval(centre: complex, across: float, down: float, texture: Image, angle: float = 0) -> Part:
    return Part(across * _CIRCLE.real + 1j * down * _CIRCLE.imag, texture, centre, angle)


def block(left: float, top: float, right: float, bottom: float, texture: Image) -> Part:
    return Part(np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom]), texture)


def limb(start: complex, end: complex, radius: float, texture: Image, taper: float = 0.75) -> Part:
    outline = np.concatenate([radius * _CAP, abs(end - start) - taper * radius * _CAP])
    return Part(outline, texture, start, float(np.angle(end - start)))


def rasterise(parts: Sequence[Part], matrix: Array, size: tuple[int, int]) -> Sprite | None:
    """Later parts hide earlier ones. None where nothing falls inside a frame of `size`, (width, height)."""
    poses = [matrix @ similarity(part.origin, np.exp(1j * part.angle)) for part in parts]
    outlines = [apply(pose, part.outline) for pose, part in zip(poses, parts, strict=True)]
    if (box := _box(np.concatenate(outlines), size)) is None:
        return None
    left, top, width, height = box
    fine = 2 if width * height < _SMALL else 1
    shift = (fine - 1) * (0.5 + 0.5j) - fine * complex(left, top)
    to_canvas = similarity(shift, fine)
    canvas = np.zeros((fine * height, fine * width, 4), np.uint8)
    for part, pose, outline in zip(parts, poses, outlines, strict=True):
        corners = ((fine * outline + shift) * 2**_SUBPIXEL_BITS).view(float).reshape(-1, 2).astype(np.int32)
        mask = cv2.fillPoly(np.zeros(canvas.shape[:2], np.uint8), [corners], 1, shift=_SUBPIXEL_BITS)
        x, y, columns, rows = cv2.boundingRect(mask)
        if columns:
            centred = similarity(-complex(*part.texture.shape[1::-1]) / 2 / _TEXELS, 1 / _TEXELS)
            to_window = (to_canvas @ pose @ centred)[:2] - [[0, 0, x], [0, 0, y]]
            paint = cv2.warpAffine(part.texture, to_window, (columns, rows), borderMode=cv2.BORDER_REFLECT)
            window = np.s_[y : y + rows, x : x + columns]
            cv2.copyTo(cv2.cvtColor(paint, cv2.COLOR_BGR2BGRA), mask[window], canvas[window])
    if fine == 1:
        return Sprite(cv2.GaussianBlur(canvas, (3, 3), 0.6), left, top)
    return Sprite(cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA), left, top)


def warp(sprite: Sprite, matrix: Array, size: tuple[int, int]) -> Sprite | None:
    rows, columns = sprite.pixels.shape[:2]
    matrix = matrix @ similarity(complex(sprite.left, sprite.top))
    if (box := _box(apply(matrix, np.array([0, columns, 1j * rows, columns + 1j * rows])), size)) is None:
        return None
    left, top, width, height = box
    to_window = similarity(-complex(left, top)) @ matrix
    return Sprite(cv2.warpAffine(sprite.pixels, to_window[:2], (width, height)), left, top)


def lay(image: Image, sprite: Sprite | None, opacity: float = 1, brightness: float = 1) -> None:
    """Paints over `image`. A `brightness` of 0 makes a shadow."""
    if sprite is not None:
        clear = cv2.convertScaleAbs(cv2.extractChannel(sprite.pixels, 3), alpha=-opacity, beta=255)
        behind = cv2.multiply(image[sprite.window], cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        colours = cv2.cvtColor(sprite.pixels, cv2.COLOR_BGRA2BGR)
        image[sprite.window] = cv2.addWeighted(behind, 1, colours, opacity * brightness, 0)


def _box(points: Array, size: tuple[int, int], margin: int = 4) -> tuple[int, int, int, int] | None:
    """Left, top, width and height, inside the frame. The margin leaves room for blur."""
    left, top = max(0, int(points.real.min()) - margin), max(0, int(points.imag.min()) - margin)
    right, bottom = min(size[0], int(points.real.max()) + margin), min(size[1], int(points.imag.max()) + margin)
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None
