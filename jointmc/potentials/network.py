"""A small fitted U-Net (Ronneberger et al. 2015) that turns maps of features into a map of logits. NumPy runs it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jointmc.core.arrays import Array
from jointmc.features.table import Table, require_features

BLOCK = 1024
"""Pixels at a time, so that their patches stay in the processor's cache."""


@dataclass(frozen=True)
class Convolution:
    inputs: int
    outputs: int
    size: int
    stride: int
    rectified: bool
    """Whether max(0, x) follows."""


def layout(features: int, widths: list[int]) -> Iterator[Convolution]:
    """In the order in which `run` uses them."""
    yield Convolution(features, widths[0], 1, 1, True)
    for finer, coarser in pairwise(widths):
        yield Convolution(finer, coarser, 3, 2, True)
        yield Convolution(coarser, coarser, 3, 1, True)
    for level in reversed(range(len(widths) - 1)):
        yield Convolution(widths[level + 1], widths[level], 1, 1, False)
        yield Convolution(widths[level], widths[level] if level else widths[0] // 2, 3, 1, True)
    yield Convolution(widths[0] // 2, 1, 1, 1, False)


def run[T](maps: T, levels: int, layers: Iterator[Callable[[T], T]], doubled: Callable[[T], T]) -> T:
    """The wiring, which training shares."""
    skipped = [next(layers)(maps)]
    for _ in range(levels - 1):
        halved = next(layers)(skipped[-1])
        skipped.append(next(layers)(halved))
    maps = skipped.pop()
    while skipped:
        merged = doubled(next(layers)(maps)) + skipped.pop()  # type: ignore[operator]
        maps = next(layers)(merged)
    return next(layers)(maps)


@dataclass(frozen=True)
class Network:
    features: list[str]
    widths: list[int]
    """The channels at each level. Each level halves the maps, whose sides must allow that."""
    parameters: bytes
    """Little-endian float16: each convolution's weights as (row, column, input, output), then its biases."""

    @cached_property
    def layers(self) -> list[_Layer]:
        values, layers = np.frombuffer(self.parameters, "<f2").astype(np.float32), []
        for one in layout(len(self.features), self.widths):
            weights, biases, values = np.split(
                values, one.size**2 * one.inputs * one.outputs + np.array([0, one.outputs])
            )
            layers.append(_Layer(one, weights.reshape(-1, one.outputs), biases))
        return layers

    def __call__(self, table: Table) -> Array:
        """(rows, columns)."""
        require_features(table, self.features)
        maps = np.moveaxis(np.array([table[name] for name in self.features], np.float32), 0, 2)
        return run(maps, len(self.widths), iter(self.layers), _doubled)[..., 0]


@dataclass(frozen=True)
class _Layer:
    shape: Convolution
    weights: Array
    biases: Array

    def __call__(self, maps: Array) -> Array:
        """From and to (rows, columns, channels)."""
        size, stride = self.shape.size, self.shape.stride
        patches = maps
        if size > 1:
            padded = cv2.copyMakeBorder(maps, *[size // 2] * 4, cv2.BORDER_CONSTANT)
            patches = sliding_window_view(padded, (size, size, maps.shape[2]))[::stride, ::stride]
        rows, columns = patches.shape[:2]
        out, strip = np.empty((rows, columns, len(self.biases)), np.float32), max(BLOCK // columns, 1)
        # NumPy adds a long row far faster than it repeats a short one.
        biases = np.tile(self.biases, columns)
        for top in range(0, rows, strip):
            part = out[top : top + strip].reshape(-1, len(biases))
            block = patches[top : top + strip].reshape(-1, len(self.weights))
            np.matmul(block, self.weights, out=part.reshape(len(block), -1))
            part += biases
            if self.shape.rectified:
                np.maximum(part, np.float32(0), out=part)
        return out


def _doubled(maps: Array) -> Array:
    return cv2.resize(maps, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR)
