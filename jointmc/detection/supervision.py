"""Reads the `Detections` of the supervision package by their attributes, so that it need not be installed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import from_corners
from jointmc.core.crops import over_box
from jointmc.core.errors import UserError


def is_supervision(table: Any) -> bool:
    if hasattr(table, "xyxy"):
        raise UserError("Pass a list with one supervision.Detections for each frame, and not one for all frames.")
    return isinstance(table, Sequence) and any(hasattr(one, "xyxy") for one in table[:1])


def rows_of_frames(frames: Sequence[Any]) -> Array:
    """Frame, left, top, width, height and score. Without a confidence, the score is 1."""
    parts = []
    for frame, found in enumerate(frames):
        if not hasattr(found, "xyxy"):
            raise UserError(f"Frame {frame} has a {type(found).__name__}. Pass sv.Detections.empty() for no boxes.")
        count = len(found.xyxy)
        scores = np.ones(count) if found.confidence is None else found.confidence
        parts.append(np.column_stack([np.full(count, frame), from_corners(np.asarray(found.xyxy, float)), scores]))
    return np.concatenate(parts)


def classes_of_frames(frames: Sequence[Any]) -> Array | None:
    """The names where every box has one, or else the numbers."""
    filled = [found for found in frames if len(found.xyxy)]
    for classes in ([found.data.get("class_name") for found in filled], [found.class_id for found in filled]):
        if classes and all(some is not None for some in classes):
            return np.concatenate(classes).astype(str)
    return None


def masks_of_frames(frames: Sequence[Any]) -> Array | None:
    """As `Detections.masks`, where every box has one."""
    filled = [found for found in frames if len(found.xyxy)]
    if not filled or any(found.mask is None for found in filled):
        return None
    pairs = (pair for found in filled for pair in zip(found.mask, from_corners(found.xyxy), strict=True))
    return np.array([over_box(np.asarray(mask, bool) * np.uint8(255), box) for mask, box in pairs])
