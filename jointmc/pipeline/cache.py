"""The stage cache: named arrays in files that are written once, atomically, and checked when opened."""

import hashlib
import logging
import os
import time
import weakref
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import cv2
import numpy as np
from filelock import FileLock

from jointmc.core.arrays import Array
from jointmc.core.files import PARTIAL, atomic
from jointmc.core.journal import Journal
from jointmc.pipeline.messages import recording, replay

log = logging.getLogger(__name__)

NamedArrays = Iterable[tuple[str, Array]]
ABANDONED_SECONDS = 24 * 3600
"""A partial file that nobody has written to for this long is a killed run's."""
_MESSAGES = ".messages"
_PACKAGE = Path(__file__).parents[1]


class Entry:
    """Holds its file open, so it stays readable when another job evicts it."""

    def __init__(self, path: Path) -> None:
        self.key = path.stem
        self._archive = zipfile.ZipFile(path)
        weakref.finalize(self, self._archive.close)
        self._names = frozenset(self._archive.namelist())

    def __getitem__(self, name: str) -> Array:
        with self._archive.open(name) as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    def get(self, name: str) -> Array | None:
        return self[name] if name in self._names else None

    def is_whole(self) -> bool:
        listing = hashlib.sha256(repr(sorted(self._names)).encode()).hexdigest().encode()
        return self._archive.comment == listing and self._archive.testzip() is None


class Unstored(dict[str, Array]):
    """Stands in for an entry where the work costs less than its file would."""

    key = ""


Stored = Entry | Unstored


@dataclass(frozen=True)
class Cache:
    folder: Path
    limit: float
    """In bytes."""

    def entry(self, stage: str, packages: tuple[str, ...], inputs: object, compute: Callable[[], NamedArrays]) -> Entry:
        """The stored arrays, or else those that `compute` streams. Jobs that want the same wait for the first.

        The key covers the `repr` of `inputs` and the source code of `packages`.
        """
        digest = hashlib.sha256(repr((inputs, _code_version(packages))).encode()).hexdigest()
        path = self.folder / "stages" / f"{stage}-{digest[:32]}.npz"
        with FileLock(path.with_suffix(".lock")):
            if entry := _opened(path):
                replay(entry.get(_MESSAGES))
                return entry
            with atomic(path) as partial:
                _write(partial, _with_messages(compute))
            entry = Entry(path)
        with FileLock(path.with_name(".lock")):
            journal = Journal(path.parent)
            journal.add([Path(path.name)])
            self._evict(journal)
        return entry

    def _evict(self, journal: Journal) -> None:
        size = 0
        for file in os.scandir(journal.folder):
            with suppress(FileNotFoundError):  # Its job has just finished.
                size += file.stat().st_size
                if file.name.startswith(PARTIAL) and time.time() - file.stat().st_mtime > ABANDONED_SECONDS:
                    Path(file).unlink()
        if size <= self.limit:
            return
        stats = {name: (journal.folder / name).stat() for name in journal.digests if (journal.folder / name).exists()}
        excess, stale = sum(stat.st_size for stat in stats.values()) - self.limit, journal.digests.keys() - stats.keys()
        for name in sorted(stats, key=lambda name: stats[name].st_mtime):
            if excess > 0:
                excess -= stats[name].st_size
                stale.add(name)
        for name in stale:
            with suppress(OSError):  # Windows keeps an open file.
                journal.remove([name])
                (journal.folder / name).with_suffix(".lock").unlink(missing_ok=True)


def _with_messages(compute: Callable[[], NamedArrays]) -> NamedArrays:
    with recording() as messages:
        yield from compute()
    yield _MESSAGES, np.array(messages, str)


def _opened(path: Path) -> Entry | None:
    try:
        entry = Entry(path)
        if entry.is_whole():
            os.utime(path)
            return entry
    except FileNotFoundError:
        return None
    except Exception as error:  # A flipped byte can make zipfile raise nearly anything.
        log.debug("%s: %r", path, error)
    log.warning("The cache entry %s is damaged; computing it again.", path)
    return None


def _write(path: Path, arrays: NamedArrays) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays:
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        # The members have checksums, but their list has none.
        archive.comment = hashlib.sha256(repr(sorted(archive.namelist())).encode()).hexdigest().encode()


@cache
def _code_version(packages: tuple[str, ...]) -> str:
    digest = hashlib.sha256(f"{cv2.__version__} {np.__version__} {version('av')}".encode())
    for package in ("core", "formats", "pipeline/stages.py", *packages):
        root = _PACKAGE / package
        for path in [root] if root.is_file() else sorted([*root.rglob("*.py"), *root.rglob("*.npy")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()
