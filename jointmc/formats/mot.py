"""MOTChallenge rows (frame from 1, id, left, top, width, height, score), or any table of boxes with a header."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.core.files import atomic
from jointmc.core.labels import Labels, UnscoredBoxes
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.formats import mot_classes
from jointmc.formats.box_checks import reject_corners, reject_shares
from jointmc.formats.box_table import SIZES, BoxTable
from jointmc.formats.embeddings import read_embeddings
from jointmc.formats.table import Table, read_table

log = logging.getLogger(__name__)

_SCORE_COLUMN = 6


def read_boxes(path: Path, video: Video, embeddings: Path | None = None) -> Detections:
    """Ids are ignored. Boxes come sorted, so that the order of the rows does not matter."""
    rows = box_table(read_table(path))
    rows.log_columns(first_frame=1)
    frames, boxes, scores, classes = _frames(rows, video), _boxes(rows, video), rows.scores(), rows.classes()
    keys = [*boxes.T, -scores, frames]
    if classes is not None:
        classes = mot_classes.named(classes, mot_classes.class_names(path))
        keys.insert(0, classes)
    order = np.lexsort(keys)
    detections = Detections(frames, boxes.astype(np.float32), scores.astype(np.float32), classes=classes)
    if embeddings and len(detections):
        detections = replace(detections, embeddings=read_embeddings(embeddings, len(detections)))
    return detections.select(order[frames[order] >= 0])


def read_tracks(path: Path, video: Video) -> Tracks:
    """A tracker's result."""
    rows = box_table(read_table(path))
    tracks = _tracks(rows, video)
    _reject_repeated_ids(rows.table, tracks, tracks.frames >= 0)
    return tracks.select(tracks.frames >= 0).in_frame_order()


def read_labels(path: Path, video: Video, pedestrians_only: bool = True) -> Labels:
    """Rows with a score of 0 are not scored; nor, if `pedestrians_only`, are the other classes of MOT16, 17 and 20."""
    return labels_of(path, box_table(read_table(path)), video, pedestrians_only)


def labels_of(path: Path, rows: BoxTable, video: Video, pedestrians_only: bool = True) -> Labels:
    if not len(rows.table):
        raise UserError(f"{path} holds no labels. Fill it, or run without it.")
    tracks, classes = _tracks(rows, video), rows.classes()
    selected, counted, unscored = tracks.frames >= 0, tracks.scores != 0, None
    if classes is not None and not mot_classes.class_names(path):
        benchmark, pedestrians = mot_classes.benchmark_of(path), classes == mot_classes.PEDESTRIAN
        if benchmark and pedestrians_only and pedestrians.any():
            counted &= pedestrians
        # The benchmarks give a score of 0 to all but pedestrians. Where another class counts, the classes are a user's.
        if pedestrians[counted].all():
            rest, distractors = selected & ~counted, mot_classes.distractors_of(benchmark)
            unscored = UnscoredBoxes(tracks.frames[rest], tracks.boxes[rest], np.isin(classes[rest], distractors))
            if rest.any():
                log.info("%s: class 1 is scored, and classes %s are distractors", path, ", ".join(distractors))
    _reject_repeated_ids(rows.table, tracks, selected & counted)
    return Labels(tracks.select(selected & counted).in_frame_order(), unscored=unscored)


def last_frame(paths: Iterable[Path]) -> int:
    """The highest frame number in these files."""
    return max((int(box_table(read_table(path)).integers("frame").max(initial=0)) for path in paths), default=0)


def write_tracks(path: Path, tracks: Tracks, video: Video) -> None:
    tracks = tracks.in_frame_order()
    rows = np.column_stack([video.to_whole(tracks.frames) + 1, tracks.ids, tracks.boxes, tracks.scores])
    text = "%d,%d,%.2f,%.2f,%.2f,%.2f,%.4f,-1,-1,-1\n" * len(rows) % tuple(rows.ravel().tolist())
    with atomic(path) as partial:
        partial.write_bytes(text.encode())


def box_table(table: Table, box_fields: tuple[str, ...] = SIZES) -> BoxTable:
    """The columns as the header names them, or else in MOTChallenge's order."""
    if table.header:
        return BoxTable.by_header(table)
    # A spreadsheet's table need not begin in the first column.
    while len(table) and not table.filled(0).any():
        table = replace(table, columns=table.columns[1:])
    columns = {field: column for column, field in enumerate(("frame", "id", *box_fields))}
    if table.filled(_SCORE_COLUMN).any():
        columns["score"] = _SCORE_COLUMN
    if mot_classes.has_class_column(table):
        columns["class"] = mot_classes.CLASS_COLUMN
    return BoxTable(table, columns)


def _frames(rows: BoxTable, video: Video) -> Array:
    """-1 outside the selection."""
    frames = rows.integers("frame")
    rows.table.reject(frames < 1, "frames count from 1 (if yours count from 0, add 1 to all of them)")
    rows.table.reject(frames > video.whole_length, f"the video ends at frame {video.whole_length}")
    return video.to_selected(frames - 1)


def _boxes(rows: BoxTable, video: Video) -> Array:
    boxes = rows.boxes()
    reject_shares(boxes, rows.table.name)
    if not rows.table.header and "width" in rows.columns:
        how_to_name = "add a first line that names every column, such as frame,id,x1,y1,x2,y2,score"
        reject_corners(boxes, video, rows.table.name, how_to_name)
    return boxes


def _tracks(rows: BoxTable, video: Video) -> Tracks:
    if "id" not in rows.columns:
        raise UserError(f"{rows.table.name} has no column of track ids. Add one, named id.")
    rows.log_columns(first_frame=1)
    return Tracks(_frames(rows, video), rows.integers("id"), _boxes(rows, video), rows.scores().astype(np.float32))


def _reject_repeated_ids(table: Table, tracks: Tracks, counted: Array) -> None:
    rows = np.flatnonzero(counted)
    rows = rows[np.lexsort((tracks.ids[rows], tracks.frames[rows]))]
    repeated = np.zeros(len(table), bool)
    repeated[rows[1:]] = (np.diff(tracks.ids[rows]) == 0) & (np.diff(tracks.frames[rows]) == 0)
    table.reject(repeated, "this id occurs twice in this frame")
