"""The rows of one YOLO file. They differ in length, so they are no table."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.formats.text import read_text

_SEPARATORS = re.compile(r"[\s;|]+")
_PADDING = ' \t,;|"\xa0\x1a'
_COMMENT = re.compile(r"(^|\s)#(?![A-Z/0]+[!?]|N/A).*")
"""A spreadsheet's error value, such as #DIV/0!, begins no comment."""
_BOX_CAPTION = re.compile(r"c?[xy]([12c]|min|max|cent(er|re))?|cent(er|re)[xy]|w|h|width|height|left|top")
_HEADER = re.compile(
    r"(class|cls|label|category)(id)? (c?x|xc|xcent(er|re)|cent(er|re)x) (c?y|yc|ycent(er|re)|cent(er|re)y) "
    r"w(idth)? h(eight)?( (score|conf|confidence))?( (track)?id)?"
)


@dataclass(frozen=True)
class Row:
    label: str
    """The class: a name, or a whole number as text."""
    values: Array
    """The numbers after the class."""
    path: Path
    line: int

    def error(self, problem: str) -> UserError:
        return _error(self.path, self.line, problem)


def read_rows(path: Path) -> list[Row]:
    """Skips empty rows, `#` comments, and a title or YOLO's own header above the numbers."""
    rows: list[Row] = []
    title_line = 0
    for line, text in enumerate(read_text(path).splitlines(), 1):
        text = _COMMENT.sub("", text)
        if not text.strip(_PADDING):
            continue
        cells = _cells(text)
        numbers = [_number(cell) for cell in cells]
        is_text = math.isnan(numbers[0]) and 2 * np.isfinite(numbers).sum() < len(numbers)
        if rows or not is_text:
            rows.append(_row(cells, numbers, path, line))
        elif not _is_header(cells, path, line):
            title_line = line
    if title_line and not rows:
        raise _error(path, title_line, "expected a class and then numbers")
    return rows


def _cells(text: str) -> list[str]:
    """A comma is a decimal mark where something else separates the numbers."""
    text = text.strip()
    cells = _SEPARATORS.split(text)
    if len(cells) < 3 or any(cell.startswith(",") or cell.endswith(",") for cell in cells):
        cells = next(csv.reader([text], skipinitialspace=True)) if "," in text else cells
    elif delimiter := next((mark for mark in ";|" if mark in text), None):
        cells = text.split(delimiter)  # Keeps an empty cell, which would shift the others.
    cells = [cell.strip(_PADDING) for cell in cells]
    filled = [column for column, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1] if filled else [text]


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan


def _row(cells: list[str], numbers: list[float], path: Path, line: int) -> Row:
    label, values = cells[0], np.array(numbers[1:])
    if not np.isfinite(values).all():
        column = int(np.isfinite(values).argmin()) + 1
        raise _error(path, line, f"{cells[column][:40]!r} (column {column + 1}) is not a finite number")
    if numbers[0].is_integer() and numbers[0] >= 0:
        label = str(int(numbers[0]))
    elif not (label[0].isalpha() and len(values)):
        raise _error(path, line, f"the row begins with {label[:40]!r}, which is not a class")
    return Row(label, values, path, line)


def _is_header(cells: list[str], path: Path, line: int) -> bool:
    """Raises for a header that promises other columns than YOLO's."""
    captions = [re.sub(r"\(.*?\)|[^a-z0-9]", "", cell.lower()) for cell in cells]
    if sum(bool(_BOX_CAPTION.fullmatch(caption)) for caption in captions) < 2:
        return False
    if not _HEADER.fullmatch(" ".join(captions)):
        raise _error(path, line, "the header is not YOLO's `class x_center y_center width height score id`")
    return True


def _error(path: Path, line: int, problem: str) -> UserError:
    return UserError(
        f"{path}, line {line}: {problem}. Correct or delete the line; docs/yolo-coco.md describes the format."
    )
