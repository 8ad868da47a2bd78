"""The backdrop and the ground, which lie behind everything else."""

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.datasets.demo.painting import fractal_noise
from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.sprites import similarity
from jointmc.datasets.generated.stage import Camera, Stage
from jointmc.datasets.generated.textures import BLUE, backdrop, colour, texture

_TILE = 448
_BAND = 16
"""Rows of the frame that share one blur of the ground's texture."""
_BLURS = 6


class Surface:
    """A texture on the ground, which flows and ripples where it is water."""

    def __init__(self, stage: Stage, base: Array, is_water: bool, chance: Chance) -> None:
        plain = not is_water and chance.happens(0.85 if stage.is_overhead else 0.3)
        tile = texture(_TILE, _TILE, base, chance, plain)
        for _ in range(chance.pick({0: 3, 1: 1, 3: 1}) * (not is_water)):
            start, end = chance.integers(0, _TILE, (2, 2)).tolist()
            cv2.line(tile, start, end, colour(chance, vivid=True).tolist(), int(chance.integers(1, 9)), cv2.LINE_AA)
        tile = cv2.copyMakeBorder(tile, 0, _TILE, 0, _TILE, cv2.BORDER_REFLECT)
        # Distance shrinks the texture's depth far more than its width.
        self._tiles = [tile]
        for level in range(1, _BLURS):
            self._tiles.append(
                cv2.resize(self._tiles[-1], (2 * _TILE >> level // 2, 2 * _TILE >> level), interpolation=cv2.INTER_AREA)
            )
        self._stage = stage
        self._texel = chance.uniform(0.9, 1.5) / stage.scale_at(0.85 * stage.height)
        self._corner = stage.place_at(0, stage.height) - self._texel * complex(*chance.uniform(0, _TILE, 2))
        self._flow = is_water * complex(*chance.normal(0, 1.2, 2)) * self._texel
        self._ripples = None
        if is_water:
            waves = [fractal_noise(stage.width, stage.height, (50, 12), 0.45, chance) for _ in range(2)]
            self._ripples = chance.uniform(0.8, 3) * np.dstack(waves)
            self._pixels = np.dstack(np.meshgrid(np.arange(stage.width), np.arange(stage.height))).astype(np.float32)
            self._rate = chance.uniform(0.15, 0.6)
        self.is_water = is_water

    def paint(self, camera: Camera, frame: int, first_row: int) -> Image:
        stage = self._stage
        to_pixels = camera.ground(frame) @ similarity(self._corner + frame * self._flow, self._texel)
        image = np.zeros((stage.height, stage.width, 3), np.uint8)
        for top in range(first_row - first_row % _BAND, stage.height, _BAND):
            scale = max(stage.scale_at(top + _BAND / 2), 1)
            texels_in_row = stage.focal / scale**2 / self._texel
            level = int(np.clip(np.log2(texels_in_row), 0, _BLURS - 1))
            across, down = 2 ** (level // 2), 2**level
            unshrink = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
            matrix = similarity(-1j * top) @ to_pixels @ unshrink
            band = image[top : top + _BAND]
            cv2.warpPerspective(self._tiles[level], matrix, band.shape[1::-1], band, borderMode=cv2.BORDER_WRAP)
        if self._ripples is None:
            return image
        angle = self._rate * frame
        swirl = cv2.transform(
            self._ripples, np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        )
        return cv2.remap(image, self._pixels + swirl, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


class Scenery:
    def __init__(self, camera: Camera, ground: Array, chance: Chance) -> None:
        stage = camera.stage
        self._camera = camera
        self._backdrop = backdrop(stage.width + 160, stage.height * 3 // 4, chance)
        if chance.happens(0.25):
            self._backdrop = cv2.GaussianBlur(self._backdrop, (0, 0), chance.uniform(0.8, 2.5))
        self._foot = stage.place_at(stage.width / 2, stage.far_row)
        can_be_wet = not stage.is_overhead and stage.move != "forward"
        self._surfaces = [Surface(stage, ground, can_be_wet and chance.happens(0.12), chance)]
        self._edges = [np.array([0, -1, self._foot.imag])]
        if chance.happens(0.4):
            # A verge, a path or a shore: the ground on one side of a line.
            is_water = can_be_wet and chance.happens(0.25)
            self._surfaces.append(Surface(stage, colour(chance, BLUE if is_water else None), is_water, chance))
            row = chance.uniform(max(stage.far_row, 0) + 10, stage.height)
            place = stage.place_at(chance.uniform(0, stage.width), row)
            normal = 1 if stage.move == "forward" else np.exp(1j * chance.uniform(0, 2 * np.pi))
            self._edges.append(np.array([normal.real, normal.imag, -(place * np.conj(normal)).real]))
        self.is_wet = self._surfaces[0].is_water
        self._never_changes = stage.move == "still" and not any(surface.is_water for surface in self._surfaces)
        self._first = self._paint(0)

    def paint(self, frame: int) -> Image:
        return self._first.copy() if self._never_changes or frame == 0 else self._paint(frame)

    def _paint(self, frame: int) -> Image:
        camera, stage = self._camera, self._camera.stage
        rows, columns = self._backdrop.shape[:2]
        texel = 1 / stage.scale_at(stage.far_row)
        matrix = camera.upright(frame, self._foot) @ similarity(-texel * complex(columns / 2, rows), texel)
        image = np.zeros((stage.height, stage.width, 3), np.uint8)
        covered = self._side_of(self._edges[0], frame)
        if open_rows := int((~covered.all(axis=1)).sum()):
            far = image[:open_rows]
            cv2.warpAffine(self._backdrop, matrix[:2], far.shape[1::-1], far, borderMode=cv2.BORDER_REFLECT)
        for surface, edge in zip(self._surfaces, self._edges, strict=True):
            covered = covered & self._side_of(edge, frame)
            first_row = int(covered.any(axis=1).argmax())
            cv2.copyTo(surface.paint(camera, frame, max(0, first_row - 4)), covered.view(np.uint8), image)
        return image

    def _side_of(self, line: Array, frame: int) -> Array:
        """(height, width) bool: the pixels on the positive side of a line on the ground."""
        stage = self._camera.stage
        a, b, c = (line @ np.linalg.inv(self._camera.ground(frame))).astype(np.float32)
        return (
            a * np.arange(stage.width, dtype=np.float32) > -c - b * np.arange(stage.height, dtype=np.float32)[:, None]
        )
