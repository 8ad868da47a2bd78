"""Boxes with identities: a tracker's result, or its labels."""

from dataclasses import dataclass, field, replace

import numpy as np

from jointmc.core.arrays import Array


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

    def with_columns(self, **columns: Array) -> "Tracks":
        return replace(self, **columns)

    def select(self, rows: Array) -> "Tracks":
        return replace(self, **{name: column[rows] for name, column in vars(self).items() if column is not None})

    def in_frame_order(self) -> "Tracks":
        return self.select(np.argsort((self.frames.astype(np.int64) << 32) + self.ids, kind="stable"))

    def ids_of_detections(self, count: int) -> Array:
        """The track that each of so many detections is behind, or 0."""
        ids, detected = np.zeros(count, np.int32), self.detections >= 0
        ids[self.detections[detected]] = self.ids[detected]
        return ids

    @staticmethod
    def join(*parts: "Tracks") -> "Tracks":
        """Without their classes."""
        columns = ((one.frames, one.ids, one.boxes, one.scores, one.detections) for one in parts)
        return Tracks(*map(np.concatenate, zip(*columns, strict=True)))

    @staticmethod
    def empty() -> "Tracks":
        no_ints = np.empty(0, np.int32)
        return Tracks(no_ints, no_ints, np.empty((0, 4), np.float32), np.empty(0, np.float32))
