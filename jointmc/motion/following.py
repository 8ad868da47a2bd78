"""Follows the coarse flow over several frames."""

from collections.abc import Callable

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.images import follow

FlowOf = Callable[[int, int], Array | None]
"""From a frame and a direction, 1 or -1, to the flow to that neighbour in cells. None at the end of a shot."""


def displacement(flow_of: FlowOf, frame: int, target: int) -> Array | None:
    """How far each cell of one frame moves until another, earlier or later. None if a cut lies between them."""
    direction, moved = int(np.sign(target - frame)), None
    for current in range(frame, target, direction):
        flow = flow_of(current, direction)
        if flow is None:
            return None
        moved = flow if moved is None else moved + follow(flow, moved)
    return moved
