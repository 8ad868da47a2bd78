"""Divides a video into overlapping windows, so that no graph grows with its length."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError


@dataclass(frozen=True)
class WindowSettings:
    length: Annotated[int, Meta(ge=8)]
    overlap: Annotated[int, Meta(ge=2)]
    context: Annotated[float, Meta(ge=0, le=3600)]

    def __post_init__(self) -> None:
        if 3 * self.overlap > self.length:
            raise UserError(f"windows.overlap={self.overlap} must be at most a third of windows.length.")


@dataclass(frozen=True)
class Window:
    frames: range
    """Those of its trajectories."""
    owned: range
    """The frames whose result comes from this window."""
    context: range
    """Those of its detections."""


def plan_windows(shots: Array, fps: float, settings: WindowSettings) -> list[Window]:
    """`shots` numbers each frame's shot. No window crosses a cut."""
    windows = []
    context, half = round(settings.context * fps), settings.overlap // 2
    for first, end in pairwise([*np.flatnonzero(np.diff(shots, prepend=-1)).tolist(), len(shots)]):
        count = max(-(-(end - first - 2 * half) // (settings.length - 2 * half)), 1)
        handovers = np.linspace(first + half, end - half, count + 1).astype(int)[1:-1].tolist()
        for start, stop in pairwise([first, *handovers, end]):
            frames = range(max(start - half, first), min(stop + half, end))
            around = range(max(frames.start - context, first), min(frames.stop + context, end))
            windows.append(Window(frames, range(start, stop), around))
    return windows


def rows_in(sorted_frames: Array, frames: range) -> range:
    return range(*np.searchsorted(sorted_frames, [frames.start, frames.stop]).tolist())
