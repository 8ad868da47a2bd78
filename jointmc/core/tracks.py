"""Boxes with identities: a tracker's result, or its labels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from jointmc.core.arrays import Array

UNNAMED = "object"
"""Stands for the class of a track without one, where a name is needed."""


@dataclass(frozen=True)
class Tracks:
    """An id occurs at most once per frame."""

    frames: Array
    """(n,) int32, from 0."""
    ids: Array
    """(n,) int32."""
    boxes: Array
    """(n, 4): left, top, width, height."""
    scores: Array
    """(n,) float32."""
    detections: Array = field(default_factory=lambda: np.empty(0, np.int64))
    """(n,): the detection behind each box, or -1 for a filled one. Left out, every entry is -1."""
    classes: Array | None = None
    """(n,) text, the same all along a track."""

    def __post_init__(self) -> None:
        if not len(self.detections):
            object.__setattr__(self, "detections", np.full(len(self.frames), -1))

    def __len__(self) -> int:
        return len(self.frames)

    def with_columns(self, **columns: Array) -> Tracks:
        return replace(self, **columns)

    def select(self, rows: Array) -> Tracks:
        return replace(self, **{name: column[rows] for name, column in vars(self).items() if column is not None})

    def in_frame_order(self) -> Tracks:
        return self.select(np.argsort((self.frames.astype(np.int64) << 32) + self.ids, kind="stable"))

    def one_by_one(self) -> Iterator[Tracks]:
        """Each id's boxes in frame order, by rising id."""
        order = np.lexsort((self.frames, self.ids))
        starts = np.flatnonzero(np.diff(self.ids[order])) + 1
        return map(self.select, np.split(order, starts) if len(self) else [])

    def frame_by_frame(self, frame_count: int) -> Iterator[Tracks]:
        tracks = self.in_frame_order()
        offsets = np.searchsorted(tracks.frames, np.arange(frame_count + 1))
        return (tracks.select(np.arange(offsets[frame], offsets[frame + 1])) for frame in range(frame_count))

    def class_names(self) -> dict[int, str]:
        """By id. None is empty."""
        ids, rows = np.unique(self.ids, return_index=True)
        names = [""] * len(ids) if self.classes is None else self.classes[rows].tolist()
        return {track_id: name or UNNAMED for track_id, name in zip(ids.tolist(), names, strict=True)}

    def class_counts(self) -> dict[str, int]:
        """How many tracks each class has, the commonest first."""
        return dict(Counter(self.class_names().values()).most_common())

    def ids_of_detections(self, count: int) -> Array:
        """The track that each of so many detections is behind, or 0."""
        ids, detected = np.zeros(count, np.int32), self.detections >= 0
        ids[self.detections[detected]] = self.ids[detected]
        return ids

    @staticmethod
    def join(*parts: Tracks) -> Tracks:
        """Without their classes."""
        columns = ((one.frames, one.ids, one.boxes, one.scores, one.detections) for one in parts)
        return Tracks(*map(np.concatenate, zip(*columns, strict=True)))

    @staticmethod
    def empty() -> Tracks:
        no_ints = np.empty(0, np.int32)
        return Tracks(no_ints, no_ints, np.empty((0, 4), np.float32), np.empty(0, np.float32))
