"""What every feature function returns."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError

Table = dict[str, Array]
"""One named column per feature, and one row per node or edge."""


def log(values: Array, floor: float) -> Array:
    """Differences below `floor` are noise. On this scale, a scorer forms a ratio by subtracting."""
    return np.log(np.abs(values) + np.float32(floor))


def length(vectors: Array) -> Array:
    """Of the columns of a (2, n) array; much faster than `np.hypot`."""
    return np.sqrt(vectors[0] * vectors[0] + vectors[1] * vectors[1])


def require_features(table: Table, names: list[str]) -> None:
    if missing := [name for name in names if name not in table]:
        raise UserError(f"The potentials need the unknown features {missing}. Refit them with `jointmc fit`.")
