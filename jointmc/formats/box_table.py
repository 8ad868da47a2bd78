"""Finds the frames, boxes, scores and classes among the columns of a table."""

import logging
import re
from dataclasses import dataclass, replace

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import from_corners
from jointmc.core.errors import UserError
from jointmc.formats.captions import meanings_of, plain
from jointmc.formats.table import Table

log = logging.getLogger(__name__)

Columns = dict[str, int]

SIZES = ("left", "top", "width", "height")
CORNERS = ("left", "top", "right", "bottom")
CENTRES = ("centre x", "centre y", "width", "height")
_LAYOUTS = (
    # Corners come first: beside them, `width` and `height` are often those of the image.
    (CORNERS, CORNERS),
    (SIZES, SIZES),
    (CENTRES, CENTRES),
    (CORNERS, ("x", "y", "right", "bottom")),
    (SIZES, ("x", "y", "width", "height")),
)
"""The fields of a box, and the meanings of the captions that give them. The first that a header has counts."""
_OPTIONAL = {
    "id": ("track id", "id"),
    "score": ("score", "flag"),
    "class": ("class name", "name", "label", "class", "class number"),
}
"""The meanings that give each field, the best first."""


@dataclass(frozen=True)
class BoxTable:
    table: Table
    columns: Columns

    @staticmethod
    def by_header(table: Table) -> BoxTable:
        table = _with_box_cells_spread(table)
        meanings = meanings_of(table.header)
        layout = next((zip(*pair, strict=True) for pair in _LAYOUTS if set(pair[1]) <= set(meanings)), None)
        if "third corner" in meanings:
            raise _refusal(table, "names turned boxes or polygons. Give upright boxes as x1, y1, x2, y2")
        if layout is None:
            ways = "left, top, width, height; or x1, y1, x2, y2; or x_center, y_center, width, height"
            raise _refusal(table, f"names no box. Name its four columns {ways}")
        if "frame" not in meanings:
            raise _refusal(table, "names no frame. Name the column of frame numbers frame, or add one")
        wanted = {"frame": "frame", **dict(layout)}
        in_use = {meaning for column, meaning in enumerate(meanings) if not len(table) or table.filled(column).any()}
        for field, choices in _OPTIONAL.items():
            if best := next((meaning for meaning in choices if meaning in in_use), None):
                wanted[field] = best
        return BoxTable(table, {field: _only_column(table, meanings, meaning) for field, meaning in wanted.items()})

    def log_columns(self, first_frame: int) -> None:
        header, fields = self.table.header, {column: field for field, column in self.columns.items()}
        captions = [repr(caption) for caption in header] or [f"column {n + 1}" for n in range(len(self.table.columns))]
        read = [f"{caption} as {fields[column]}" for column, caption in enumerate(captions) if column in fields]
        unread = [caption for column, caption in enumerate(captions) if column not in fields]
        notes = [f"read {', '.join(read) or 'no rows'}", f"frames count from {first_frame}"]
        if unread:
            notes.append(f"not used: {', '.join(unread)}")
        if "score" not in self.columns:
            notes.append("every score is 1")
        log.info("%s: %s", self.table.name, "; ".join(notes))

    def integers(self, field: str) -> Array:
        return self.table.integers(self.columns[field], field)

    def boxes(self) -> Array:
        """(n, 4): left, top, width, height."""
        layout = next(fields for fields in (CORNERS, SIZES, CENTRES) if set(fields) <= self.columns.keys())
        values = np.column_stack([self.table.numbers(self.columns[field], field) for field in layout])
        if layout == CENTRES:
            values[:, :2] -= values[:, 2:] / 2
        return from_corners(values) if layout == CORNERS else values

    def scores(self) -> Array:
        if "score" not in self.columns:
            return np.ones(len(self.table))
        return self.table.numbers(self.columns["score"], "score")

    def classes(self) -> Array | None:
        """Names that differ only in letter case are one class, spelled as most rows spell it."""
        if "class" not in self.columns or not len(self.table):
            return None
        names, rows, counts = np.unique(
            self.table.words(self.columns["class"]), return_inverse=True, return_counts=True
        )
        commonest = {name.casefold(): name for name in names[np.argsort(counts, kind="stable")]}
        return np.array([commonest[name.casefold()] for name in names])[rows]


def _only_column(table: Table, meanings: list[str | None], meaning: str) -> int:
    first, *others = (column for column, other in enumerate(meanings) if other == meaning)
    for other in others:
        if len(table) and not np.array_equal(table.words(first), table.words(other)):
            both = f"{table.header[first]!r} and {table.header[other]!r}"
            raise _refusal(table, f"has {both}, which differ and could both be the {meaning}. Rename or remove one")
    return first


def _with_box_cells_spread(table: Table) -> Table:
    """Ultralytics writes a whole box into one cell, as `{'x1': 10.5, 'y1': ...}`. Each key becomes a column."""
    column = next((column for column, caption in enumerate(table.header) if plain(caption) == "box"), None)
    if column is None or column >= len(table.columns):
        return table
    boxes = [dict(re.findall(r"(\w+)['\"]: *([^,}]+)", str(cell))) for cell in table.columns[column]]
    keys = list(boxes[0]) if boxes else []
    spread = [np.array([box.get(key) for box in boxes], object) for key in keys]
    width = min(len(table.header), len(table.columns))
    header = table.header[:width] + [f"box.{key}" for key in keys]
    return replace(table, header=header, columns=table.columns[:width] + spread)


def _refusal(table: Table, problem: str) -> UserError:
    header = ", ".join(table.header)[:200]
    return UserError(f"{table.name}: the header ({header}) {problem}. docs/inputs.md lists the captions.")
