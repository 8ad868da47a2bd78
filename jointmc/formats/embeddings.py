"""One vector for each row of some detections: from an array, a `.npy` file or a table of numbers."""

from pathlib import Path
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.formats.table import read_table

SUFFIXES = (".npy", ".csv", ".txt")


def read_embeddings(path: Path, count: int) -> Array:
    if path.suffix.lower() != ".npy":
        table = read_table(path)
        in_use = [column for column in range(len(table.columns)) if table.filled(column).any()]
        columns = [table.numbers(column, "vector's entry") for column in in_use]
        return checked_embeddings(np.transpose(columns), count, f"The embeddings in {path}")
    try:
        return checked_embeddings(np.load(path, allow_pickle=False), count, f"The embeddings in {path}")
    except (ValueError, EOFError) as error:
        raise UserError(f"{path} is not an array of numbers. Save it with numpy.save.") from error


def checked_embeddings(embeddings: Any, count: int, name: str) -> Array:
    """A list may also hold one (boxes, length) array for each frame."""
    try:
        is_by_frame = isinstance(embeddings, list) and any(np.ndim(one) == 2 for one in embeddings)
        vectors = np.array([row for rows in embeddings for row in rows] if is_by_frame else embeddings, np.float32)
    except (TypeError, ValueError) as error:
        raise UserError(f"{name} must be vectors of one length: {error}.") from error
    if not count and not vectors.size:
        return vectors
    if vectors.ndim != 2 or len(vectors) != count or not vectors.size:
        raise UserError(f"{name} have the shape {vectors.shape}. Give one vector for each of {count} boxes.")
    if len(bad := np.flatnonzero(~np.isfinite(vectors).all(axis=1))):
        raise UserError(f"{name}: detection {bad[0]}, counted from 0, has an embedding that is not finite.")
    return vectors
