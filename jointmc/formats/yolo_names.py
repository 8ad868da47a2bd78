"""The names of the classes that lie with YOLO labels."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from jointmc.core.errors import UserError
from jointmc.formats.folders import files_in
from jointmc.formats.text import read_text

_FILE_NAMES = ("classes.txt", "labels.txt", "obj.names", "classes.names", "data.yaml", "data.yml", "dataset.yaml")
_PART_OF_EXPORT = re.compile(r"labels|train|val|valid|test|obj_\w+_data", re.IGNORECASE)
_DEEPEST = 2
"""Labels lie at most this far below the root of an export, as in labels/train."""


@dataclass(frozen=True)
class Description:
    """Named as in Ultralytics' data.yaml."""

    names: dict[int, str | int | bool] | list[str | int | bool] = field(default_factory=list)
    kpt_shape: list[int] | None = None

    def name_of_number(self) -> dict[str, str]:
        pairs = self.names.items() if isinstance(self.names, dict) else enumerate(self.names)
        return {str(number): str(name) for number, name in pairs if name != ""}


def description_file(labels: Path) -> Path | None:
    """In the folder of labels or, where that is part of an export, above it."""
    labels = labels.resolve()
    for folder in [labels, *labels.parents[:_DEEPEST]]:
        present = {file.name.lower(): file for file in files_in(folder, (".txt", ".names", ".yaml", ".yml"))}
        if name := next((name for name in _FILE_NAMES if name in present), None):
            return present[name]
        if not _PART_OF_EXPORT.fullmatch(folder.name):
            break
    return None


def read_description(labels: Path) -> Description:
    path = description_file(labels)
    if path is None:
        return Description()
    if path.suffix.lower() in (".txt", ".names"):
        return Description([line.strip() for line in read_text(path).splitlines() if line.strip()])
    try:
        return msgspec.yaml.decode(read_text(path), type=Description | None, strict=False) or Description()
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {' '.join(str(error).split())[:200]}. Correct or delete the file.") from error
