"""Lists a folder as a person sees it: in natural order, without hidden entries."""

import os
from collections.abc import Collection, Sequence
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
    except FileNotFoundError, NotADirectoryError:
        return []
    except OSError as error:
        raise UserError(f"Cannot list {folder}: {error.strerror}. Check its permissions.") from error


def file_named(folder: Path, stems: Sequence[str], suffixes: Sequence[str]) -> Path | None:
    """The first that exists, in the order given. Letter case does not matter."""
    files = {file.name.lower(): file for file in files_in(folder, suffixes)}
    names = (f"{stem}{suffix}".lower() for stem in stems for suffix in suffixes)
    return next((files[name] for name in names if name in files), None)


def file_of_sequence(key: str, value: str, name: str, suffixes: Sequence[str]) -> Path:
    """A setting names either the file, or a folder with one for each sequence."""
    path = Path(value).expanduser()
    found = file_named(path, [name], suffixes) if path.is_dir() else path
    if not (found and found.is_file()):
        raise UserError(f"{key}={path} is neither a file nor a folder with {name}{' or '.join(suffixes)}.")
    return found
