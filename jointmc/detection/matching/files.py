"""Match files of the original DeepMatching program: rows that begin `x1 y1 x2 y2`."""

import re
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.formats.captions import plain
from jointmc.formats.folders import files_in
from jointmc.formats.table import read_table

FIELDS = ("x1", "y1", "x2", "y2")
NAMING = "Name each file FIRST_SECOND.txt after its two frames, counted from 1, such as 000001_000002.txt."


def match_files(folder: Path) -> dict[tuple[int, int], Path]:
    """The files by their pair of frames, counted from 0 in the whole video."""
    files: dict[tuple[int, int], Path] = {}
    for path in files_in(folder, (".txt", ".match", ".matches")):
        numbers = re.findall("[0-9]+", path.stem)
        if len(numbers) < 2:
            continue
        first, second = (int(number) - 1 for number in numbers[-2:])
        if min(first, second) < 0:
            raise UserError(f"{path} names a frame 0. {NAMING}")
        if files.setdefault((first, second), path) != path:
            raise UserError(f"{path} and {files[first, second].name} match the same two frames. Keep one.")
    if not files:
        raise UserError(f"{folder} holds no match files. {NAMING}")
    return files


def read_matches(path: Path) -> Array:
    """(n, 4): FIELDS. A header, if there is one, must name them."""
    table = read_table(path)
    captions = [plain(caption) for caption in table.header] or list(FIELDS)
    if any(captions.count(field) != 1 for field in FIELDS):
        raise UserError(f"{path}: the header must name each of {', '.join(FIELDS)} once. Rename the columns.")
    return np.column_stack([table.numbers(captions.index(field), field) for field in FIELDS])
