"""A small fitted network that turns a table of features into one number a row, or a few. NumPy runs it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.table import Table, require_features

BLOCK = 2048
"""Rows at a time, so that they stay in the processor's cache."""


@dataclass(frozen=True)
class Layer:
    weights: list[list[float]]
    """(outputs, inputs)."""
    biases: list[float]


@dataclass(frozen=True)
class Scorer:
    features: list[str]
    limits: list[tuple[float, float]]
    """The range that fitting saw of each feature: a scorer never extrapolates."""
    members: list[list[Layer]]
    """Networks whose answers are averaged. Each layer but the last is followed by max(0, x)."""

    @cached_property
    def arrays(self) -> list[list[tuple[Array, Array]]]:
        """The weights and the biases, by member and layer."""
        return [
            [(np.array(one.weights, np.float32), np.array(one.biases, np.float32)[:, None]) for one in layers]
            for layers in self.members
        ]

    def __call__(self, table: Table) -> Array:
        """(rows,), or (outputs, rows) for several."""
        require_features(table, self.features)
        columns = np.array([table[name] for name in self.features], np.float32)
        low, high = np.array(self.limits, np.float32).T[..., None]
        outputs = np.zeros((len(self.members[0][-1].biases), columns.shape[1]), np.float32)
        for start in range(0, columns.shape[1], BLOCK):
            block = np.maximum(columns[:, start : start + BLOCK], low)
            np.minimum(block, high, out=block)
            for layers in self.arrays:
                values = block
                for number, (weights, biases) in enumerate(layers):
                    values = weights @ (np.maximum(values, 0, out=values) if number else values)
                    values += biases
                outputs[:, start : start + BLOCK] += values
        outputs /= len(self.members)
        return outputs[0] if len(outputs) == 1 else outputs
