"""Between probabilities and logits."""

import numpy as np

from jointmc.core.arrays import Array


def probability(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def soft_logit(shares: Array) -> Array:
    """Stays finite at 0 and 1."""
    return np.log((shares + 0.01) / (1.01 - shares))
