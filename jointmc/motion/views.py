"""A coarse, dense view of each frame and its flow, kept for the stages that look for whole objects."""

import math
from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.images import Size, resized
from jointmc.motion.flow import resize_flow

GRID_CELLS = 21_000
GRID_MULTIPLE = 16
"""A network halves the grid four times."""


@dataclass(frozen=True)
class View:
    """A frame, and the step to the next one that differs from it. Its flows are 0 in a video's last frame."""

    lab: Array
    """(rows, columns, 4) uint8, as `Frame.lab`."""
    forward: Array
    backward: Array
    """(rows, columns, 2) float16, in cells. `backward` leads from that next frame to this one."""
    maps: Array
    """`Scenery.maps` as float16."""

    @staticmethod
    def of(lab: Array, forward: Array, backward: Array, maps: Array, grid: Size) -> View:
        flows = (resize_flow(flow, grid).astype(np.float16) for flow in (forward, backward))
        return View(resized(lab, grid), *flows, maps.astype(np.float16))  # type: ignore[call-arg]


def grid_of(width: int, height: int) -> Size:
    """About the same number of cells for a frame of any size."""
    rows = min(max(math.sqrt(GRID_CELLS * height / width), GRID_MULTIPLE), GRID_CELLS / GRID_MULTIPLE)
    columns, rows = (round(side / GRID_MULTIPLE) * GRID_MULTIPLE for side in (GRID_CELLS / rows, rows))
    return columns, rows
