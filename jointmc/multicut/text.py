"""The field's text format: a line `MULTICUT`, then one row `i j cost` per edge. A positive cost attracts."""

from collections.abc import Iterable
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from jointmc.core.arrays import Array
from jointmc.core.files import atomic
from jointmc.multicut.problem import EdgeError, MulticutError, checked_graph

HEADER = "MULTICUT"
ROWS_AT_ONCE = 20_000
SEPARATORS = str.maketrans(",;", "  ")


def read_multicut(path: str | PathLike[str]) -> tuple[Array, Array]:
    """Returns (m, 2) int32 edges and (m,) float64 costs. Empty lines and `#` comments are skipped."""
    edges, costs = [np.empty((0, 2), np.int32)], [np.empty(0)]
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            lines = (line.partition("#")[0].translate(SEPARATORS).strip() for line in file)
            rows = ((number, line) for number, line in enumerate(lines, 1) if line)
            number, header = next(rows, (1, ""))
            if header.upper() != HEADER:
                raise MulticutError(f"{path}, line {number}: expected {HEADER}, found {header[:60]!r}.")
            while batch := dict(islice(rows, ROWS_AT_ONCE)):
                new_edges, new_costs = _parse(batch, path)
                edges.append(new_edges)
                costs.append(new_costs)
    except OSError as error:
        raise MulticutError(f"Cannot read {path}: {error.strerror}.") from error
    return np.concatenate(edges), np.concatenate(costs)


def write_multicut(path: str | PathLike[str], edges: ArrayLike, costs: ArrayLike) -> None:
    """Costs are written with as many digits as it takes to read them back exactly."""
    ids, values, _ = checked_graph(edges, costs, None)
    with atomic(Path(path)) as partial, partial.open("w", newline="\n") as file:
        file.write(f"{HEADER}\n")
        for start in range(0, len(ids), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            file.writelines(map("{} {} {!r}\n".format, *ids[rows].T.tolist(), values[rows].tolist(), strict=True))


def _parse(rows: dict[int, str], path: str | PathLike[str]) -> tuple[Array, Array]:
    """`rows` maps line numbers to their text."""
    table = _table(rows.values())
    if table is None:
        number = next(number for number, row in rows.items() if _table([row]) is None)
        raise MulticutError(
            f"{path}, line {number}: expected 'i j cost' with a decimal point, found {rows[number][:60]!r}."
        )
    try:
        edges, costs, _ = checked_graph(table[:, :2], table[:, 2], None)
    except EdgeError as error:
        row, problem = error.args
        raise MulticutError(f"{path}, line {list(rows)[row]}: the edge {problem}.") from error
    return edges.view(np.int32), costs


def _table(rows: Iterable[str]) -> Array | None:
    try:
        table = np.loadtxt(list(rows), ndmin=2)
    except ValueError:
        return None
    return table if table.shape[1] == 3 else None
