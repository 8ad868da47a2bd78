"""How each part of a frame moves against the background, from one flow field."""

from dataclasses import dataclass
from functools import cache

import cv2
import numba
import numpy as np

from jointmc.core.arrays import Array

GRID_CELLS = 6000
FIT_ROUNDS, FIT_STRIDE = 7, 3
MAPS = ("residual", "epipolar", "barrier")


@dataclass(frozen=True)
class Scenery:
    """Lengths are in the frame's pixels."""

    maps: Array
    """(rows, columns, len(MAPS)) on a coarse grid: the distance of the flow from one smooth camera motion, from
    the epipolar geometry (which forgives parallax), and from the flow of the frame's border along any path."""
    levels: Array
    """(2, len(MAPS)): each map's median and its 98th percentile, which stand for noise and for signal."""
    shift: Array
    """(2,): how the background moves at the centre of the frame."""
    model: Array
    """(2, 6): how it moves everywhere; see `camera_flow`."""


def describe_scenery(flow: Array, width: int, height: int) -> Scenery:
    cell = np.sqrt(width * height / GRID_CELLS)
    columns, rows = max(round(width / cell), 8), max(round(height / cell), 8)
    coarse = cv2.resize(flow, (columns, rows), interpolation=cv2.INTER_LINEAR)
    motion = coarse.reshape(-1, 2).T * np.array([[width / flow.shape[1]], [height / flow.shape[0]]])
    x, y = _terms(columns, rows)[1:3]
    # Objects tend to the middle, so the rim has more say on what the camera does.
    trust = 0.2 + np.maximum(x * x, y * y)
    cells = np.arange(rows * columns).reshape(rows, columns)
    fit = cells[1::FIT_STRIDE, 1::FIT_STRIDE].ravel()

    model, against_camera = _fit_camera(_terms(columns, rows), motion, trust, fit)
    residual = np.sqrt((against_camera**2).sum(axis=0))
    radius = max(width, height) / 2
    position = np.stack([x * width / 2, y * height / 2]) / radius
    epipolar = radius * _epipolar_distance(position, position + motion / radius, residual, trust, fit)
    barrier = np.hypot(*(_minimum_barrier(part.reshape(rows, columns)).ravel() for part in against_camera))
    maps = np.stack([residual, epipolar, barrier], axis=1).astype(np.float32)
    ordered = np.sort(maps[fit], axis=0)
    levels = ordered[[len(fit) // 2, int(len(fit) * 0.98)]]
    return Scenery(maps.reshape(rows, columns, -1), levels, model[:, 0].astype(np.float32), model)


def camera_flow(model: Array, columns: int, rows: int) -> Array:
    """(2, rows, columns): the background's motion under `Scenery.model`."""
    return (model @ _terms(columns, rows)).reshape(2, rows, columns)


def zoom_rates(models: Array, width: int, height: int) -> Array:
    """The share by which the background grows under each `Scenery.model`."""
    return models[:, 0, 1] / width + models[:, 1, 2] / height


@cache
def _terms(columns: int, rows: int) -> Array:
    """(6, cells): those of a quadratic in x and y, which run from -1 to 1."""
    y, x = np.repeat(np.linspace(-1, 1, rows), columns), np.tile(np.linspace(-1, 1, columns), rows)
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y]).astype(np.float32)


def _robust_weights(errors: Array, floor: float) -> Array:
    """Geman-McClure weights on the scale of the median error."""
    middle = len(errors) // 2
    return 1 / (1 + (errors / (1.5 * np.partition(errors, middle)[middle] + floor)) ** 2) ** 2


def _fit_camera(basis: Array, motion: Array, trust: Array, fit: Array) -> tuple[Array, Array]:
    """A robust quadratic motion model, and the motion that it leaves unexplained."""
    terms, seen, trust = basis[:, fit], motion[:, fit], trust[fit]
    left = seen - np.median(seen, axis=1, keepdims=True)
    for step in range(FIT_ROUNDS):
        # An affine start cannot bend towards a large object.
        used = 3 if step < FIT_ROUNDS // 2 else 6
        weighted = terms[:used] * trust * _robust_weights(np.hypot(*left), 0.02)
        model = np.linalg.solve(weighted @ terms[:used].T + 1e-6 * np.eye(used), weighted @ seen.T).T
        left = seen - model @ terms[:used]
    return model, motion - model @ basis


def _epipolar_distance(before: Array, after: Array, residual: Array, trust: Array, fit: Array) -> Array:
    """Each point's distance from its epipolar line, under a robustly fitted fundamental matrix."""
    before, after = (np.vstack([points, np.ones(points.shape[1])]) for points in (before, after))
    terms = (after[:, None, fit] * before[None, :, fit]).reshape(9, -1)
    weights = _robust_weights(residual[fit], 0.02) ** 0.5
    for _ in range(FIT_ROUNDS // 2):
        fundamental = np.linalg.eigh((terms * weights * trust[fit]) @ terms.T)[1][:, 0]
        weights = _robust_weights(np.abs(fundamental @ terms), 1e-5)
    lines = fundamental.reshape(3, 3) @ before
    return np.abs((lines * after).sum(axis=0)) / (np.hypot(lines[0], lines[1]) + 1e-9)


@numba.njit(cache=True, nogil=True)
def _minimum_barrier(values: Array) -> Array:
    """The least range of values on a path to the border, by raster scans (Zhang et al. 2015)."""
    rows, columns = values.shape
    barrier = np.zeros((rows, columns))
    highest, lowest = values.copy(), values.copy()
    for scan in range(3):
        step = 1 - 2 * (scan % 2)
        for i in range(1, rows - 1):
            row = i if step == 1 else rows - 1 - i
            for j in range(1, columns - 1):
                column = j if step == 1 else columns - 1 - j
                best = np.inf if scan == 0 else barrier[row, column]
                for side in range(2):
                    r, c = row - step * side, column - step * (1 - side)
                    high = max(highest[r, c], values[row, column])
                    low = min(lowest[r, c], values[row, column])
                    if high - low < best:
                        best = high - low
                        highest[row, column], lowest[row, column] = high, low
                barrier[row, column] = best
    return barrier
