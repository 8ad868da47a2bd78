"""Knows a video by its content, whatever its name: by its first picture, or by its boxes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video

MARKS = 24
"""Kept of each list of boxes: half from its start, so that a run on the first frames is recognised too."""
LEAST_MARKS = 3
PICTURE_BITS = 16 * 12
MOST_CHANGED_BITS = 14
"""Encoding a picture again changes a few."""
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x27D4EB2F165667C5, 0x85EBCA77C2B2AE63])


@dataclass(frozen=True)
class Signs:
    """What a file of potentials keeps of a video that they were fitted to."""

    marks: list[int] = field(default_factory=list)
    picture: str | None = None


@dataclass(frozen=True)
class Content:
    """A video at hand."""

    name: str
    marks: tuple[Array, ...]
    picture: str | None

    @staticmethod
    def of(name: str, video: Video, marks: Iterable[Array]) -> Content:
        return Content(name, tuple(marks), _picture(video) if video.has_frames else None)

    @cached_property
    def _sorted_marks(self) -> Array:
        """The last is larger than any mark."""
        return np.sort(np.concatenate([*self.marks, [2**62]]))

    def signs(self) -> Signs:
        spread = [np.linspace(0, len(marks) - 1, MARKS // 2, dtype=int) for marks in self.marks]
        chosen = [
            [*marks[: MARKS // 2], *marks[rows]] for marks, rows in zip(self.marks, spread, strict=True) if len(marks)
        ]
        return Signs(sorted({int(mark) for marks in chosen for mark in marks}), self.picture)

    def among(self, videos: Mapping[str, Signs]) -> set[str]:
        """The names of those that are this video. One of a file of format 1 has no signs, only its name."""
        known = np.array([mark for signs in videos.values() for mark in signs.marks], np.int64)
        present = set(known[self._sorted_marks[np.searchsorted(self._sorted_marks, known)] == known].tolist())

        def is_this(name: str, signs: Signs) -> bool:
            if signs == Signs():
                return name == self.name
            if signs.picture and self.picture:
                return (int(signs.picture, 16) ^ int(self.picture, 16)).bit_count() <= MOST_CHANGED_BITS or same(signs)
            return same(signs)

        def same(signs: Signs) -> bool:
            return len(present.intersection(signs.marks)) >= LEAST_MARKS

        return {name for name, signs in videos.items() if is_this(name, signs)}


def marks_of(video: Video, frames: Array, boxes: Array) -> Array:
    """A hash of each box's frame and pixels."""
    rows = np.column_stack([video.to_whole(frames), np.floor(boxes + 0.25)]).astype(np.int64).view(np.uint64)
    return ((rows * _MIXERS.astype(np.uint64)).sum(axis=1) >> np.uint64(24)).astype(np.int64)


def marks_of_labels(video: Video, tracks: Tracks | None) -> list[Array]:
    """Labels name a video even under another detector. Only these hashes leave them."""
    return [] if tracks is None else [marks_of(video, tracks.frames, tracks.boxes)]


def _picture(video: Video) -> str | None:
    """Whether each cell of the first frame is brighter than its neighbour. A blank frame tells nothing."""
    grey = cv2.cvtColor(next(iter(video.read(range(1)))), cv2.COLOR_BGR2GRAY).astype(np.float32)
    steps = np.diff(cv2.resize(grey, (17, PICTURE_BITS // 16), interpolation=cv2.INTER_AREA))
    return np.packbits(steps > 0).tobytes().hex() if np.median(np.abs(steps)) > 0.5 else None
