"""Lists a folder as a person sees it: in natural order, without hidden entries."""

import os
from collections.abc import Collection
from pathlib import Path

from jointmc.core.errors import UserError
from jointmc.formats.name_order import in_order


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files with one of these lower-case suffixes, in any letter case. A missing folder has none."""
    files = [folder / entry.name for entry in _visible(folder) if not entry.is_dir()]
    return in_order([file for file in files if file.suffix.lower() in suffixes])


def folders_in(folder: Path) -> list[Path]:
    return in_order([folder / entry.name for entry in _visible(folder) if entry.is_dir()])


def _visible(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return [entry for entry in os.scandir(folder) if not entry.name.startswith((".", "__MACOSX"))]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise UserError(f"Cannot list {folder}: {error.strerror}. Check its permissions.") from error
