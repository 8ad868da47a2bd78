"""Reads detections in whichever of the supported formats a path holds."""

from pathlib import Path

from jointmc.core.detections import Detections
from jointmc.core.video import Video
from jointmc.formats import coco, mot, yolo
from jointmc.formats.frame_names import UNSTATED, Numbering


def read_detections(path: Path, video: Video, numbering: Numbering = UNSTATED) -> Detections:
    """A folder holds YOLO files, a `.json` file COCO, and any other file a table of boxes."""
    if path.is_dir():
        return yolo.read_boxes(path, video, numbering)
    return coco.read_boxes(path, video, numbering) if path.suffix.lower() == ".json" else mot.read_boxes(path, video)
