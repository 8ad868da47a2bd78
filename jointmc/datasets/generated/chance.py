"""The random draws that the generator needs."""

from collections.abc import Mapping

import numpy as np

from jointmc.core.arrays import Array


class Chance(np.random.Generator):
    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def sign(self) -> int:
        return 1 if self.happens(0.5) else -1

    def log_uniform(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random()

    def pick[T](self, weights: Mapping[T, float]) -> T:
        shares = np.array(list(weights.values()), float)
        return list(weights)[self.choice(len(shares), p=shares / shares.sum())]

    def wander(self, length: int, period: float) -> Array:
        """(length,): a smooth curve of about unit size, which swings once in about `period` frames."""
        rates = 2 * np.pi / period * self.uniform(0.5, 1.6, 3)
        return 0.6 * np.sin(np.arange(length)[:, None] * rates + self.uniform(0, 2 * np.pi, 3)).sum(axis=1)
