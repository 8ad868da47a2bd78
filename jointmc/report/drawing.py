"""Draws masks, points and boxes on one frame."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import to_corners
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import BACKGROUND, FramePoints
from jointmc.formats.label_maps import label_colours
from jointmc.report.marks import Mark

_MASK_OPACITY = 0.4
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_BLACK, _WHITE, _ALARM = (0, 0, 0), (255, 255, 255), (28, 28, 185)
_LONGEST_NAME = 24


class Canvas:
    """A copy of a frame. Lines and letters grow with it, so that they stay legible at any size."""

    def __init__(self, image: Image) -> None:
        self.image = image.copy()
        self._scale = max(sum(image.shape[:2]) / (640 + 480), 0.75)
        self._line = round(2 * self._scale)

    def tint(self, mask: Array) -> None:
        """Shades each object and traces its edge."""
        covered = (mask != BACKGROUND).view(np.uint8)
        left, top, width, height = cv2.boundingRect(covered)
        if not width:
            return
        window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
        image, ids, covered = self.image[window], mask[window].astype(np.uint16), covered[window]
        colours = cv2.cvtColor(_packed_palette().take(ids)[..., None].view(np.uint8), cv2.COLOR_BGRA2BGR)
        cv2.copyTo(cv2.addWeighted(image, 1 - _MASK_OPACITY, colours, _MASK_OPACITY, 0), covered, image)
        edge = cv2.morphologyEx(ids, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
        cv2.copyTo(colours, covered & edge, image)

    def dot(self, labelled: FramePoints) -> None:
        """Marks the objects' points; the background's would only hide the picture."""
        moving = labelled.labels != BACKGROUND
        colours = label_colours(labelled.labels[moving])[:, ::-1]
        x, y = np.rint(labelled.points[moving]).astype(np.int32).T
        height, width = self.image.shape[:2]
        steps = np.arange(self._line) - self._line // 2
        rows = np.clip(y + steps[:, None, None], 0, height - 1)
        columns = np.clip(x + steps[:, None], 0, width - 1)
        self.image[rows, columns] = colours

    def outline(self, boxes: Tracks) -> None:
        for _, (left, top, right, bottom), colour in self._each(boxes):
            cv2.rectangle(self.image, (left, top), (right, bottom), colour, max(self._line // 2, 1))

    def name(self, boxes: Tracks) -> None:
        """Thick boxes, each with its id and class on a tab above it."""
        names = [""] * len(boxes) if boxes.classes is None else boxes.classes.tolist()
        for name, (track_id, (left, top, right, bottom), colour) in zip(names, self._each(boxes), strict=True):
            cv2.rectangle(self.image, (left, top), (right, bottom), colour, self._line)
            red, green, blue = colour[::-1]
            ink = _BLACK if 0.3 * red + 0.59 * green + 0.11 * blue > 128 else _WHITE
            self._tab(f"{track_id} {name[:_LONGEST_NAME]}".strip(), left - self._line // 2, top, colour, ink)

    def mark(self, mark: Mark) -> None:
        """White corners around an error, and its name below them: no track is drawn like that."""
        left, top, right, bottom = self._corners(mark.box) + 2 * self._line * np.array([-1, -1, 1, 1])
        arm = max(min(right - left, bottom - top) // 4, 1)
        for x, across in ((left, arm), (right, -arm)):
            for y, down in ((top, arm), (bottom, -arm)):
                corner = [np.array([[x + across, y], [x, y], [x, y + down]], np.int32)]
                cv2.polylines(self.image, corner, False, _BLACK, self._line + 2)
                cv2.polylines(self.image, corner, False, _WHITE, self._line)
        self._tab(mark.text, int(left), min(int(bottom + 18 * self._scale), len(self.image)), _ALARM, _WHITE)

    def caption(self, text: str) -> None:
        self._tab(text, 0, 0, _BLACK, _WHITE)

    def _tab(self, text: str, left: int, bottom: int, colour: tuple[int, ...], ink: tuple[int, ...]) -> None:
        size, pad = 0.45 * self._scale, self._line
        (width, height), _ = cv2.getTextSize(text, _FONT, size, 1)
        left, bottom = max(min(left, self.image.shape[1] - width - 2 * pad), 0), max(bottom, height + 2 * pad)
        cv2.rectangle(self.image, (left, bottom - height - 2 * pad), (left + width + 2 * pad, bottom), colour, -1)
        cv2.putText(self.image, text, (left + pad, bottom - pad - 1), _FONT, size, ink, 1, cv2.LINE_AA)

    def _each(self, boxes: Tracks) -> Iterator[tuple[int, list[int], tuple[int, ...]]]:
        colours = map(tuple, label_colours(boxes.ids)[:, ::-1].tolist())
        return zip(boxes.ids.tolist(), self._corners(boxes.boxes).tolist(), colours, strict=True)

    def _corners(self, boxes: Array) -> Array:
        beyond = max(self.image.shape) + self._line
        return np.rint(np.clip(to_corners(boxes), -self._line, beyond)).astype(int)


@cache
def _packed_palette() -> Array:
    """Every id's BGRA bytes as one word: gathering words is several times faster than gathering rows."""
    palette = np.zeros((2**16, 4), np.uint8)
    palette[:, :3] = label_colours(np.arange(2**16))[:, ::-1]
    return palette.view(np.uint32).ravel()
