"""Detections that a caller already holds in memory."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections, Proposals
from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.detection.classes import Wanted, keep_classes
from jointmc.detection.nodes import prepare
from jointmc.detection.scene import Scene
from jointmc.detection.supervision import classes_of_frames, is_supervision, masks_of_frames, rows_of_frames
from jointmc.formats.box_checks import reject_corners, reject_shares
from jointmc.formats.box_table import BoxTable
from jointmc.formats.embeddings import checked_embeddings
from jointmc.formats.table import table_of

COLUMNS = ("frame", "left", "top", "width", "height", "score")
MOST_FRAMES = 10**7


@dataclass(frozen=True, repr=False)
class ArraySource:
    rows: Array
    """(n, 6): COLUMNS. Frames count from 0."""
    classes: Array | None = None
    """(n,) text."""
    captioned: bool = False
    """Whether the caller named the columns, which leaves no doubt that they hold sizes."""
    embeddings: Array | None = None
    wanted: Wanted = None
    """The classes to keep."""
    masks: Array | None = None
    """One for each row, as in `Detections`."""
    frame_count: int = 0
    """Where the caller gave one entry for each frame."""

    @staticmethod
    def of(table: Any) -> ArraySource:
        """From an array of COLUMNS, a DataFrame with the captions of files, or each frame's supervision.Detections."""
        read = _of_data_frame if hasattr(table, "columns") else _of_supervision if is_supervision(table) else _of_array
        source = read(table)
        rows = source.rows
        source._reject(~(np.abs(rows).max(axis=1, initial=0) < 1e9), "has a number that is not finite, or too large")
        source._reject((rows[:, 0] < 0) | (rows[:, 0] % 1 != 0), "has a frame that is not a whole number from 0")
        source._reject(rows[:, 0] >= MOST_FRAMES, f"is past the limit of {MOST_FRAMES} frames")
        reject_shares(rows[:, 1:5], "The detections")
        return source

    def with_embeddings(self, embeddings: Any) -> ArraySource:
        vectors = checked_embeddings(embeddings, len(self.rows), "The embeddings")
        return replace(self, embeddings=vectors) if len(vectors) else self

    def __repr__(self) -> str:
        """Enters the cache key."""
        classes = None if self.classes is None else self.classes.tolist()
        digest = hashlib.sha256(self.rows.tobytes() + repr((classes, self.captioned, self.wanted)).encode())
        for array in (self.embeddings, self.masks):
            digest.update(b"" if array is None else array.tobytes())
        return f"ArraySource({digest.hexdigest()})"

    def inputs(self, clip: Clip) -> list[Path]:
        return []

    def detect(self, clip: Clip, scene: Scene, threads: int) -> Proposals:
        video, rows = clip.video, self.rows
        self._reject(rows[:, 0] >= video.whole_length, f"is past the video's last frame, {video.whole_length - 1}")
        if not self.captioned:
            how_to_name = "pass a DataFrame with columns such as frame, x1, y1, x2, y2, score"
            reject_corners(rows[:, 1:5], video, "The detections", how_to_name)
        frames = video.to_selected(rows[:, 0].astype(np.int32))
        boxes, scores = rows[:, 1:5].astype(np.float32), rows[:, 5].astype(np.float32)
        detections = Detections(
            frames, boxes, scores, classes=self.classes, embeddings=self.embeddings, input_rows=np.arange(len(rows))
        )
        if self.masks is not None:
            detections = replace(detections, masks=self.masks, mask_ids=np.arange(len(rows), dtype=np.int32))
        kept = keep_classes(detections, self.wanted)
        return prepare(kept.select(kept.frames >= 0), video, scene)

    def _reject(self, bad: Array, problem: str) -> None:
        if bad.any():
            raise UserError(f"Detection {bad.argmax()}, {self.rows[bad.argmax()].tolist()}, {problem}.")


def _of_data_frame(data_frame: Any) -> ArraySource:
    if not len(data_frame):
        return _of_array([])
    table = BoxTable.by_header(table_of(data_frame))
    table.log_columns(first_frame=0)
    rows = np.column_stack([table.integers("frame"), table.boxes(), table.scores()])
    return ArraySource(rows, table.classes(), captioned=True)


def _of_supervision(frames: Any) -> ArraySource:
    rows, classes, masks = rows_of_frames(frames), classes_of_frames(frames), masks_of_frames(frames)
    return ArraySource(rows, classes, captioned=True, masks=masks, frame_count=len(frames))


def _of_array(array: Any) -> ArraySource:
    layout = f"rows of {', '.join(COLUMNS)} (optional)"
    try:
        rows = np.array(array, np.float64)
    except (TypeError, ValueError) as error:
        raise UserError(f"The detections must be {layout}: {error}.") from error
    rows = rows if rows.size else rows.reshape(0, 6)
    if rows.ndim != 2 or rows.shape[1] not in (5, 6):
        raise UserError(f"The detections must be {layout}, not an array of shape {rows.shape}.")
    return ArraySource(np.pad(rows, ((0, 0), (0, 6 - rows.shape[1])), constant_values=1))
