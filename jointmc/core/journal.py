"""The one rule for run folders, sweep folders and the cache: we remove only what we wrote and nobody changed."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from jointmc.core.files import atomic

FILE = ".jointmc-files"
_LINE = re.compile(r"(?:([0-9a-f]{64})  )?(.+)")
"""As sha256sum writes it. Run folders of format 1 list the names alone."""
_WRITTEN_LAST = "run.json"
_UNLISTED = [Path(f".hydra/{name}.yaml") for name in ("config", "hydra", "overrides")]
"""Hydra wrote these for a run of format 1."""


class Journal:
    """The files that jointmc wrote into a folder, each with a digest. Its user holds the folder's lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def digests(self) -> dict[Path, str | None]:
        digests = {}
        with suppress(FileNotFoundError):
            for digest, line in _LINE.findall((self.folder / FILE).read_text("utf-8", "surrogateescape")):
                name = Path(line)
                if not name.is_absolute() and ".." not in name.parts:
                    digests[name] = digest or self._digest_of_format_1(name)
                    if not digest and line == _WRITTEN_LAST:
                        digests |= {file: _digest(self.folder / file) for file in _UNLISTED}
        return digests

    def is_ours(self, name: Path) -> bool:
        """Whether we wrote this file, and it still is as we wrote it."""
        return self.digests.get(name) is not None and self.digests[name] == _digest(self.folder / name)

    def add(self, names: Iterable[Path]) -> None:
        added = {name: _digest(self.folder / name) for name in names}
        if "digests" in vars(self):  # Else they are read from the file, once somebody asks.
            self.digests.update(added)
        with (self.folder / FILE).open("ab") as journal:
            journal.write(_text(added))

    def remove(self, names: Iterable[Path]) -> None:
        """Removes those that are ours, and forgets them all: a changed file is its user's from now on."""
        names = list(names)
        for name in filter(self.is_ours, names):
            (self.folder / name).unlink(missing_ok=True)
        for parent in sorted({parent for name in names for parent in name.parents[:-1]}, reverse=True):
            with suppress(OSError):  # It holds other files.
                (self.folder / parent).rmdir()
        for name in names:
            self.digests.pop(name, None)
        with atomic(self.folder / FILE) as partial:
            partial.write_bytes(_text(self.digests))

    def _digest_of_format_1(self, name: Path) -> str | None:
        """Such a run wrote its run.json last, so somebody else has changed any file that is newer."""
        with suppress(OSError):
            if (self.folder / name).stat().st_mtime_ns <= (self.folder / _WRITTEN_LAST).stat().st_mtime_ns:
                return _digest(self.folder / name)
        return None


def _digest(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _text(digests: dict[Path, str | None]) -> bytes:
    lines = (f"{digest}  {name.as_posix()}\n" for name, digest in digests.items() if digest)
    return "".join(lines).encode("utf-8", "surrogateescape")
