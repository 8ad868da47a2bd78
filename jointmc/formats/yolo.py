"""YOLO labels: a file per frame, whose rows hold a class, a box or a polygon, and perhaps a score and a track id.

Coordinates are shares of the image's size. A box is its centre and size.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.core.video import Video
from jointmc.formats import polygons
from jointmc.formats.folders import files_in
from jointmc.formats.frame_names import UNSTATED, Numbering, frames_named
from jointmc.formats.yolo_names import read_description
from jointmc.formats.yolo_rows import Row, read_rows

log = logging.getLogger(__name__)

_NOT_LABELS = ("classes", "labels", "notes", "readme", "train", "val", "valid", "test")
_BOX, _TRIANGLE, _ROTATED_BOX = 4, 6, 8
"""How many coordinates each takes."""
_LARGEST_SHARE = 2
"""A shape may overhang the image, but a larger coordinate is in pixels."""
_ROWS_TRIED_AS_POSES = 25


@dataclass(frozen=True)
class _Ending:
    """What follows the coordinates in a folder's rows. A tracker gives no id to a box that it has not taken up."""

    score: bool
    track_id: bool

    def split(self, row: Row) -> tuple[Array, float]:
        """The coordinates and the score."""
        values = row.values
        # Coordinates come in pairs, so a number that is left over is the id.
        if (len(values) - self.score) % 2:
            if not (self.track_id and len(values) and values[-1].is_integer()):
                raise row.error("the row lacks the score that others have, or is cut off")
            values = values[:-1]
        if not self.score:
            return values, 1.0
        if not (len(values) and 0 <= values[-1] <= 1):
            raise row.error(f"the score (column {len(values) + 1}) is not between 0 and 1")
        return values[:-1], values[-1]


def read_boxes(folder: Path, video: Video, numbering: Numbering = UNSTATED) -> Detections:
    """A frame without a file has no boxes. A polygon gives a mask and the box around it."""
    files = _label_files(folder)
    if not video.width:
        raise UserError(f"YOLO labels in {folder} need the frames' size. Add the frames, or a seqinfo.ini.")
    file_frames = video.to_selected(frames_named([file.name for file in files], video, folder, numbering))
    frame_of = dict(zip(files, file_frames.tolist(), strict=True))
    rows = [row for file in files for row in read_rows(file)]
    if not rows:
        return Detections.empty()
    description = read_description(folder)
    if description.kpt_shape or _are_poses(rows):
        raise UserError(
            f"{folder} holds poses: boxes followed by keypoints. Keep each row's first five columns and its "
            "score, or run a detection or segmentation model."
        )

    ending = _ending_of(rows)
    coordinates, scores = zip(*map(ending.split, rows), strict=True)
    outlined = max(map(len, coordinates)) >= _TRIANGLE
    log.info(
        "%s: rows are read as class, %s%s%s.",
        folder,
        "polygon" if outlined else "centre x, centre y, width, height",
        ", score" if ending.score else "",
        ", track id (not used)" if ending.track_id else "",
    )
    size = np.array([video.width, video.height])
    boxes, masks = zip(*(_shape(*pair, size, outlined) for pair in zip(rows, coordinates, strict=True)), strict=True)
    frames = np.array([frame_of[row.path] for row in rows], np.int32)
    names = description.name_of_number()
    classes = np.array([names.get(row.label, row.label) for row in rows])
    found = Detections(
        frames, np.array(boxes, np.float32), np.array(scores, np.float32), *polygons.stack_masks(masks), classes
    )
    return found.select(frames >= 0)


def _label_files(folder: Path) -> list[Path]:
    files = [file for file in files_in(folder, (".txt",)) if file.stem.lower() not in _NOT_LABELS]
    if not files and any(not entry.name.startswith(".") and entry.suffix != ".txt" for entry in folder.iterdir()):
        raise UserError(f"{folder} holds no YOLO labels (.txt). Name the folder that holds them, or a single file.")
    return files


def _ending_of(rows: list[Row]) -> _Ending:
    """One row cannot tell: a last 1 may be a coordinate, a score or an id. But ids are whole in every row."""
    longer = [row.values for row in rows if len(row.values) > _BOX]
    odd = np.array([values[-1] for values in longer if len(values) % 2])
    even = np.array([values[-1] for values in longer if len(values) % 2 == 0])
    if (odd % 1).any():
        return _Ending(score=True, track_id=bool(len(even)))
    if (odd > 1).any():
        return _Ending(score=False, track_id=True)
    # An outline that touches the top of the image ends in 0 in every frame, so zeros alone are no ids.
    if even.any() and not (even % 1).any():
        return _Ending(score=True, track_id=True)
    return _Ending(score=False, track_id=bool(len(odd)))


def _shape(row: Row, coordinates: Array, size: Array, outlined: bool) -> tuple[Array, Array | None]:
    """The box in pixels, and a polygon's mask."""
    if (np.abs(coordinates) > _LARGEST_SHARE).any():
        raise row.error("YOLO coordinates are shares of the image's size, not pixels")
    points = coordinates.reshape(-1, 2) * size
    if len(coordinates) < _BOX:
        if not outlined:
            raise row.error("the row is cut off before the end of its box")
        return np.zeros(4), None  # Ultralytics writes such a row for an empty mask.
    # Among polygons, two points on one line are the outline of a thin mask.
    if len(coordinates) == _BOX and not (outlined and (points[0] == points[1]).any()):
        centre, extent = points
        return np.concatenate([centre - extent / 2, extent]), None
    box = polygons.box_around([points])
    return box, polygons.fill([points], box) if box[2:].all() else None


def _are_poses(rows: list[Row]) -> bool:
    """Poses have one length, but for the id, and most of them look like a box with keypoints."""
    lengths = {len(row.values) for row in rows}
    if min(lengths) <= _TRIANGLE or max(lengths) > min(lengths) + 1:
        return False
    tried = rows[:: len(rows) // _ROWS_TRIED_AS_POSES + 1]
    return 2 * sum(_is_pose(row.values) for row in tried) > len(tried)


def _is_pose(values: Array) -> bool:
    """The keypoints lie in the box, and either carry visibility flags or make no sense as an outline."""
    centre, extent, rest = values[:2], values[2:_BOX], values[_BOX:]

    def in_groups(numbers: Array, size: int) -> Array:
        return numbers[: len(numbers) // size * size].reshape(-1, size)

    def in_box(keypoints: Array) -> bool:
        placed = keypoints[keypoints.any(axis=1)]  # A hidden keypoint is 0 0.
        is_inside = (np.abs(placed - centre) <= extent / 2).all(axis=1)
        return 2 * int(is_inside.sum()) > len(placed)

    triples = in_groups(rest, 3)
    visibilities = triples[:, 2]
    if in_box(triples[:, :2]) and np.isin(visibilities, (0, 1, 2)).all() and (visibilities == 2).any():
        return True
    # The last two numbers may be a score and an id, which belong to no outline.
    outline = in_groups(values[:-2], 2)
    fits = in_box(triples[:, :2]) or in_box(in_groups(rest, 2))
    return fits and outline.size >= _ROTATED_BOX and polygons.meets_itself(outline)
