"""The classes that stored detections list or use, in any of their frames."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from jointmc.core.errors import UserError
from jointmc.formats import mot, mot_classes
from jointmc.formats.captions import meanings_of
from jointmc.formats.folders import files_in
from jointmc.formats.frame_names import last_number
from jointmc.formats.table import read_table
from jointmc.formats.text import read_text
from jointmc.formats.yolo_names import read_description
from jointmc.formats.yolo_rows import read_rows

ClassList = set[tuple[str, str]]
"""Each class's number, or '' if it has none, and the text that its boxes carry in `Detections.classes`."""


@dataclass(frozen=True)
class _Category:
    id: int | str
    name: str | None = None


@dataclass(frozen=True)
class _Annotation:
    category_id: int | str | None = None
    category_name: str | None = None


@dataclass(frozen=True)
class _Coco:
    annotations: list[_Annotation]
    categories: list[_Category] = field(default_factory=list)


def read_class_list(path: Path) -> ClassList:
    """`path` is what `read_detections` takes."""
    read = _of_yolo if path.is_dir() else _of_coco if path.suffix.lower() == ".json" else _of_table
    return {(number, name.strip() or number) for number, name in read(path) if number or name.strip()}


def _of_yolo(folder: Path) -> Iterable[tuple[str, str]]:
    if names := read_description(folder).name_of_number():
        return names.items()
    files = (file for file in files_in(folder, (".txt",)) if last_number(file.name) is not None)
    return {("", row.label) for file in files for row in read_rows(file)}


def _of_coco(path: Path) -> Iterable[tuple[str, str]]:
    try:
        content = msgspec.json.decode(read_text(path).strip() or "[]", type=_Coco | list[_Annotation], strict=False)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is not COCO JSON: {error}. docs/yolo-coco.md describes the format.") from error
    content = _Coco(content) if isinstance(content, list) else content
    names = {str(category.id): category.name or "" for category in content.categories}
    yield from names.items()
    for one in content.annotations:
        number = "" if one.category_id is None else str(one.category_id)
        yield number, one.category_name or names.get(number, "")


def _of_table(path: Path) -> Iterable[tuple[str, str]]:
    rows = mot.box_table(read_table(path))
    classes, names = rows.classes(), mot_classes.class_names(path)
    if classes is None or set(classes) <= names.keys():
        return names.items()
    meanings = meanings_of(rows.table.header)
    for column, meaning in enumerate(meanings):
        if meaning in ("class", "class number") and column != rows.columns["class"] and rows.table.filled(column).any():
            return zip(rows.table.words(column).tolist(), classes.tolist(), strict=True)
    return (("", name) for name in set(classes.tolist()))
