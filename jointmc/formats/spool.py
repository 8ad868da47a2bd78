"""Keeps a stream of frames on disk, since the method reads a video several times."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError


class Spool:
    """Its temporary folder goes when it does."""

    def __init__(self, frames: Iterable[Array]) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="jointmc-frames-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._length = 0
        for frame in frames:
            try:
                np.save(self._folder / f"{self._length}.npy", frame)
            except OSError as error:
                raise UserError(
                    f"Cannot keep frames[{self._length}] in {self._folder}: {error}. "
                    "Set TMPDIR to a folder with more room, or pass a video file."
                ) from error
            self._length += 1

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Array:
        frame: Array = np.load(self._folder / f"{index}.npy")
        return frame
