"""Carries each detection's box into the frames around it, along the trajectories of the points on its mask."""

from collections.abc import Callable
from dataclasses import dataclass

import numba
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import rescaled
from jointmc.core.detections import MASK_SIZE, Detections
from jointmc.core.images import Size, size_of
from jointmc.motion.following import FlowOf

ACROSS, DOWN = 6, 10
"""A box follows a lattice of this many points."""
COLOUR_TOLERANCE = 14.0
"""In 8-bit CIELab. A point whose colour has changed by this much counts half."""
SHIFT_X, SHIFT_Y, GROWTH, LIKENESS = range(4)
REACH = 20
"""Frames."""
STEP_NOISE = 0.15
"""Cells. A point whose step differs by this much from its box's counts half."""
GROWTH_TRUST = 0.7
"""A turning body and the flow's blur also spread the points."""
ROUNDS = 5


@dataclass(frozen=True)
class Carried:
    moves: Array
    """(boxes, 2, REACH + 1, 4) float16, backwards then forwards: the centre's shift in the box's own sides, the log
    growth, and how alike the points still look. The likeness is 0 past the end of the shot."""
    frame_size: Size

    def select(self, rows: Array) -> Carried:
        return Carried(self.moves[rows], self.frame_size)

    def at(self, states: Array, rows: Array, lags: Array) -> tuple[Array, Array]:
        """The (4, n) states and the likeness of these detections, so many frames later, or earlier if negative.

        Past its reach, a box keeps its mean velocity and has no likeness.
        """
        distances = np.abs(lags)
        moves = self.moves[rows, (lags > 0).astype(np.intp), np.minimum(distances, REACH)].T.astype(np.float32)
        own, further = states[:, rows], np.maximum(distances / REACH, 1).astype(np.float32)
        centres = own[:2] + moves[:GROWTH] * np.exp(own[2:]) * further
        return np.concatenate([centres, own[2:] + moves[GROWTH]]), moves[LIKENESS] * (distances <= REACH)


def carry(
    detections: Detections, lab_of: Callable[[int], Array], flow_of: FlowOf, length: int, size: Size, direction: int
) -> Array:
    """One direction of `Carried.moves`. `lab_of` gives a frame's colours on the grid of its flow."""
    assert detections.masks is not None and detections.mask_ids is not None
    across, down = (((np.arange(count) + 0.5) / count * MASK_SIZE).astype(int) for count in (ACROSS, DOWN))
    shapes = (detections.masks[:, down[:, None], across].reshape(-1, ACROSS * DOWN) / np.float32(255)) ** 3 + 1e-3
    moves, frames = np.zeros((len(detections), REACH + 1, 4), np.float32), detections.frames
    colours = np.zeros((len(detections), ACROSS * DOWN, 3), np.uint8)
    for frame in range(length)[::direction]:
        first, end = np.searchsorted(frames, np.sort([frame, frame - direction * REACH]) + np.array([0, 1]))
        if first < end:
            rows, lab, flow = slice(first, end), lab_of(frame), flow_of(frame, direction)
            boxes = rescaled(detections.boxes[rows], size, size_of(lab)).astype(np.float32)
            flow = np.empty((0, 0, 2), np.float32) if flow is None else flow
            lags, weights = np.abs(frame - frames[rows]), shapes[detections.mask_ids[rows]]
            _step(boxes, lags, weights, lab, flow, colours[rows], moves[rows])
    return moves.astype(np.float16)


@numba.njit(cache=True, nogil=True)
def _step(boxes: Array, lags: Array, shapes: Array, lab: Array, flow: Array, colours: Array, moves: Array) -> None:
    """Notes each box's likeness in this frame, and its move to the next. An empty flow ends the shot."""
    count = ACROSS * DOWN
    weights, offsets, steps = np.empty(count), np.empty((count, 2)), np.empty((count, 2))
    for row in range(len(boxes)):
        lag, box = lags[row], boxes[row]
        move = moves[row, lag]
        if lag and move[LIKENESS] == 0:
            continue
        scale, total = np.exp(move[GROWTH]), 0.0
        for point in range(count):
            offsets[point, 0] = ((point % ACROSS + 0.5) / ACROSS - 0.5) * box[2] * scale
            offsets[point, 1] = ((point // ACROSS + 0.5) / DOWN - 0.5) * box[3] * scale
            x = box[0] + (0.5 + move[SHIFT_X]) * box[2] + offsets[point, 0]
            y = box[1] + (0.5 + move[SHIFT_Y]) * box[3] + offsets[point, 1]
            column, line = min(max(int(x), 0), lab.shape[1] - 1), min(max(int(y), 0), lab.shape[0] - 1)
            change = 0.0
            for channel in range(3):
                if not lag:
                    colours[row, point, channel] = lab[line, column, channel]
                change += (float(lab[line, column, channel]) - colours[row, point, channel]) ** 2
            is_inside = 0 <= x < lab.shape[1] and 0 <= y < lab.shape[0]
            weights[point] = shapes[row, point] * (is_inside + 1e-4) / (1 + change / COLOUR_TOLERANCE**2)
            total += weights[point]
            if len(flow):
                steps[point, 0], steps[point, 1] = flow[line, column, 0], flow[line, column, 1]
        move[LIKENESS] = total / shapes[row].sum()
        if len(flow) and lag + 1 < moves.shape[1]:
            step_x, step_y, growth = _common_motion(steps, offsets, weights)
            following = moves[row, lag + 1]
            following[SHIFT_X], following[SHIFT_Y] = move[SHIFT_X] + step_x / box[2], move[SHIFT_Y] + step_y / box[3]
            following[GROWTH], following[LIKENESS] = move[GROWTH] + growth, 1


@numba.njit(cache=True, nogil=True)
def _common_motion(steps: Array, offsets: Array, weights: Array) -> tuple[float, float, float]:
    """The shift and the growth that most points share. Each round counts the points that disagree less."""
    step_x = step_y = growth = 0.0
    for round_number in range(ROUNDS):
        total = sum_x = sum_y = outward = spread = 0.0
        for point in range(len(steps)):
            left_x, left_y = steps[point, 0] - step_x, steps[point, 1] - step_y
            miss = (left_x - growth * offsets[point, 0]) ** 2 + (left_y - growth * offsets[point, 1]) ** 2
            weight = weights[point] / (miss + STEP_NOISE**2 if round_number else 1)
            total += weight
            sum_x += weight * (steps[point, 0] - growth * offsets[point, 0])
            sum_y += weight * (steps[point, 1] - growth * offsets[point, 1])
            outward += weight * (left_x * offsets[point, 0] + left_y * offsets[point, 1])
            spread += weight * (offsets[point, 0] ** 2 + offsets[point, 1] ** 2)
        step_x, step_y = sum_x / total, sum_y / total
        growth = GROWTH_TRUST * outward / spread if round_number else 0.0
    return step_x, step_y, growth
