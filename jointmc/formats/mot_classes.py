"""The class in column 8 of MOTChallenge rows: the benchmark's own from MOT16 on, or a user's, as CVAT writes it."""

import re
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array
from jointmc.formats.table import Table
from jointmc.formats.text import read_text

CLASS_COLUMN = 7
PEDESTRIAN = "1"
_DISTRACTORS = ("2", "7", "8", "12")
"""Person on a vehicle, static person, distractor, reflection."""
_UNMOTORISED_VEHICLE = "6"


def has_class_column(table: Table) -> bool:
    """MOT16 has a class and a visibility after the score. MOT15 has three world coordinates there, or -1."""
    classes, visibility, tenth = (table.cells(CLASS_COLUMN + offset) for offset in range(3))
    are_class_numbers = (classes >= 0) & (classes == np.rint(classes))
    return bool(len(table) and (are_class_numbers & ~(visibility > 1) & (np.isnan(tenth) | (tenth == -1))).all())


def class_names(path: Path) -> dict[str, str]:
    """By number, from the `labels.txt` that CVAT writes beside the rows. Its first line is class 1."""
    listing = path.with_name("labels.txt")
    if listing == path or not listing.is_file():
        return {}
    names = filter(None, map(str.strip, read_text(listing).splitlines()))
    return {str(number): name for number, name in enumerate(names, 1)}


def named(classes: Array, names: dict[str, str]) -> Array:
    """The numbers stay where the list lacks one, as it then belongs to other rows."""
    numbers, rows = np.unique(classes, return_inverse=True)
    return np.array([names[number] for number in numbers])[rows] if set(numbers) <= names.keys() else classes


def benchmark_of(path: Path) -> str | None:
    """MOT16, MOT17 or MOT20, if the file's sequence is named as theirs are, by `seqinfo.ini` or by its folder."""
    path = path.absolute()
    folder = path.parent.parent if path.parent.name.lower() == "gt" else path.parent
    info = folder / "seqinfo.ini"
    stated = re.findall(r"(?im)^\s*name\s*[=:]\s*(.*)", read_text(info)) if info.is_file() else []
    matches = (re.match(r"(MOT(16|17|20))[-_]\d", name.upper()) for name in (*stated, folder.name, path.stem))
    return next((match[1] for match in matches if match), None)


def distractors_of(benchmark: str | None) -> tuple[str, ...]:
    return (*_DISTRACTORS, _UNMOTORISED_VEHICLE) if benchmark == "MOT20" else _DISTRACTORS
