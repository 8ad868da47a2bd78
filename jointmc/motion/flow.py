"""Sources of forward and backward optical flow."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Protocol

import cv2
from msgspec import Meta
from natsort import natsorted

from jointmc.core.arrays import Array
from jointmc.core.config import Count
from jointmc.core.errors import UserError
from jointmc.core.images import Size, resized, size_of
from jointmc.core.opencv import require_contrib
from jointmc.core.video import Clip
from jointmc.formats.flo import read_flow

SMALLEST_SIDE = 64
"""DIS needs a few pyramid levels; smaller frames are enlarged."""


@dataclass(frozen=True)
class Resolution:
    """Flow is computed at `scale` times the frame's size, kept between two pixel counts."""

    scale: Annotated[float, Meta(gt=0, le=1)]
    min_pixels: Count
    max_pixels: Count

    def of(self, width: int, height: int) -> tuple[int, int]:
        area = width * height
        pixels = min(max(self.scale**2 * area, self.min_pixels), self.max_pixels, area)
        scale = math.sqrt(pixels / area)
        return max(round(width * scale), SMALLEST_SIDE), max(round(height * scale), SMALLEST_SIDE)


class FlowSource(Protocol):
    @property
    def resolution(self) -> Resolution: ...

    def inputs(self, clip: Clip) -> list[Path]:
        """The files that `between` needs besides the frames: one pair a step, or none."""

    def between(self, first: Array, second: Array, files: list[Path]) -> tuple[Array, Array]:
        """Forward and backward flow, (height, width, 2), between two grey images at the working resolution."""


@dataclass(frozen=True)
class DisPass:
    """One direction of dense inverse search (Kroeger et al. 2016)."""

    finest_level: Annotated[int, Meta(ge=0, le=2)]
    patch_stride: Annotated[int, Meta(ge=1, le=7)]
    iterations: Count
    refinements: Annotated[int, Meta(ge=0)]

    def __call__(self, first: Array, second: Array) -> Array:
        dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        dis.setFinestScale(self.finest_level)
        dis.setPatchStride(self.patch_stride)
        dis.setGradientDescentIterations(self.iterations)
        dis.setVariationalRefinementIterations(self.refinements)
        return dis.calc(first, second, None)


@dataclass(frozen=True)
class Dis:
    resolution: Resolution
    forward: DisPass
    backward: DisPass
    """Only finds occlusions, so it may be cheaper."""

    def inputs(self, clip: Clip) -> list[Path]:
        return []

    def between(self, first: Array, second: Array, files: list[Path]) -> tuple[Array, Array]:
        return self.forward(first, second), self.backward(second, first)


@dataclass(frozen=True)
class DeepFlow:
    """Variational flow (Weinzaepfel et al. 2013), the closest relative of the papers' LDOF in OpenCV."""

    resolution: Resolution

    def __post_init__(self) -> None:
        require_contrib("flow=accurate")

    def inputs(self, clip: Clip) -> list[Path]:
        return []

    def between(self, first: Array, second: Array, files: list[Path]) -> tuple[Array, Array]:
        deep_flow = cv2.optflow.createOptFlow_DeepFlow()
        return deep_flow.calc(first, second, None), deep_flow.calc(second, first, None)


@dataclass(frozen=True)
class FlowFiles:
    """`forward/*.flo` and `backward/*.flo`: in natural order, for each step of the video or of the frames that run."""

    resolution: Resolution
    path: str | None
    """Holds one folder per sequence, or the two folders themselves; None is `flow/` beside the sequence."""

    def inputs(self, clip: Clip) -> list[Path]:
        video = clip.video
        folder, steps, directions = self._folder(clip), len(video) - 1, []
        for direction in ("forward", "backward"):
            files = natsorted((folder / direction).glob("[!.]*.[fF][lL][oO]"))
            begin_with_video = video.selection.step == 1 and video.selection[-1] <= len(files) < video.whole_length
            if not (begin_with_video or len(files) == steps):
                raise UserError(
                    f"{folder / direction} holds {len(files)} .flo files, but the {len(video)} frames of {clip.name} "
                    f"that run need {steps}. Give one for each step between them, or, with dataset.stride=1, one "
                    "for each step from the video's first frame on. Or use flow=default."
                )
            directions.append(files[video.selection.start * begin_with_video :][:steps])
        return [file for pair in zip(*directions, strict=True) for file in pair]

    def between(self, first: Array, second: Array, files: list[Path]) -> tuple[Array, Array]:
        forward, backward = (resize_flow(read_flow(file), size_of(first)) for file in files)
        return forward, backward

    def _folder(self, clip: Clip) -> Path:
        if self.path is not None:
            root = Path(self.path).expanduser()
            return root / clip.name if (root / clip.name).is_dir() else root
        if clip.folder is None:
            raise UserError(f"flow=files: {clip.name} has no folder of its own. Set flow.path.")
        return clip.folder / "flow"


def resize_flow(flow: Array, size: Size) -> Array:
    """The flow at (width, height), in that size's pixels."""
    return cv2.multiply(resized(flow, size), (size[0] / flow.shape[1], size[1] / flow.shape[0], 0, 0))
