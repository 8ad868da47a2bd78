"""Reads detections in whichever of the supported formats a path holds."""

from pathlib import Path

from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.core.video import Video
from jointmc.formats import coco, mot, yolo
from jointmc.formats.frame_names import UNSTATED, Numbering


def read_detections(
    path: Path, video: Video, numbering: Numbering = UNSTATED, embeddings: Path | None = None
) -> Detections:
    """A folder holds YOLO files, a `.json` file COCO, and any other file a table of boxes."""
    if not (path.is_dir() or path.suffix.lower() == ".json"):
        return mot.read_boxes(path, video, embeddings)
    if embeddings:
        raise UserError(f"embeddings= follow the rows of a table, and {path} is none. Save the boxes as one table.")
    return (yolo if path.is_dir() else coco).read_boxes(path, video, numbering)
