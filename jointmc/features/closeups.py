"""The maps from which a network outlines what lies in and around one box. Their scale follows the object."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import centres, from_corners, intersection, rescaled, to_corners
from jointmc.core.crops import over_box
from jointmc.core.images import Size, resized, size_of
from jointmc.core.logits import soft_logit
from jointmc.core.tracks import Tracks
from jointmc.features.colours import BINS, colour_bins, colour_counts, colour_evidence
from jointmc.features.cues import colour_cues, plate_cues, squashed
from jointmc.features.table import Table
from jointmc.motion.camera import camera_flow
from jointmc.motion.changes import STEPS_PER_NAT, change_maps, colour_change

MARGIN = 0.16
"""Around a box, as a share of its size."""
LEAST_MARGIN = 0.012
"""As a share of the frame's size."""
MOST_PIXELS, LEAST_PIXELS = 168 * 168, 60 * 60
MULTIPLE = 8
"""The network halves its maps three times."""
SLOWEST_SIGNAL = 0.03
"""Cells a frame."""
PLATE_CUES = ("has_plate", "change", "change_over_noise", "plate_l", "plate_a", "plate_b")
FlowStep = tuple[Array | None, Array]
"""The flow to a neighbouring frame, if the shot has one, and the STEP between the two."""


@dataclass(frozen=True)
class Closeup:
    """Whole pixels of a frame, seen at another size."""

    window: Array
    """Left, top, width and height."""
    size: Size
    frame_size: Size

    @staticmethod
    def around(box: Array, frame_size: Size) -> Closeup | None:
        """None for a box outside the frame."""
        margin = MARGIN * np.sqrt(box[2] * box[3]) + LEAST_MARGIN * np.sqrt(frame_size[0] * frame_size[1])
        corners = np.clip(to_corners(box) + margin * np.array([-1, -1, 1, 1]), 0, np.tile(frame_size, 2))
        window = from_corners(np.rint(corners).astype(int))
        if window[2:].min() < 2:
            return None
        pixels = window[2] * window[3]
        scale = np.sqrt(np.clip(pixels, LEAST_PIXELS, MOST_PIXELS) / pixels)
        width, height = np.maximum(np.rint(window[2:] * scale / MULTIPLE).astype(int), 2) * MULTIPLE
        return Closeup(window, (int(width), int(height)), frame_size)

    @property
    def pixels(self) -> tuple[slice, slice]:
        left, top, width, height = self.window
        return np.s_[top : top + height, left : left + width]

    def of(self, values: Array) -> Array:
        """From a map of the whole frame, at any size."""
        if size_of(values) == self.frame_size:
            return resized(values[self.pixels], self.size)
        return over_box(values, rescaled(self.window, self.frame_size, size_of(values)), self.size)

    def on_grid(self, grid: Size) -> Closeup:
        """The cells that it touches, as a close-up of a frame with one pixel for each cell."""
        corners = rescaled(to_corners(self.window), self.frame_size, grid).astype(int)
        window = from_corners(np.concatenate([corners[:2], np.minimum(corners[2:] + 1, grid)]))
        return Closeup(window, (int(window[2]), int(window[3])), grid)

    @property
    def axes(self) -> list[Array]:
        """Where the centres of its columns, and of its rows, lie in the frame."""
        corner, sides = np.split(self.window, 2)
        return [
            start + (np.arange(count) + 0.5) * (side / count)
            for start, side, count in zip(corner, sides, self.size, strict=True)
        ]

    def depth_in(self, boxes: Array) -> Array:
        """(boxes, rows, columns): how far each pixel is inside each box; 1 at its centre, and 0 at its sides."""
        across, down = (
            (1 - 2 * np.abs(places - centres(boxes)[:, axis, None]) / boxes[:, 2 + axis, None]).astype(np.float32)
            for axis, places in enumerate(self.axes)
        )
        return np.minimum(across[:, None], down[..., None])


@dataclass(frozen=True)
class Surroundings:
    """What is known of a whole frame."""

    image: Image
    grids: Table
    """Features as they are, each on the grid."""
    plate: tuple[Image, Array, float] | None
    """The scenery behind the frame, each of its pixels' noise and its usual noise."""


def grid_cues(belief: Array, claims: Array, later: FlowStep, earlier: FlowStep, frame_size: Size) -> Table:
    """From a frame's belief in bytes, its tracks' regions, and its steps to either neighbour."""
    cues: Table = {"found": soft_logit(belief / np.float32(255)) / 2, "kept": (claims > 0) * np.float32(2)}
    cell = np.divide(frame_size, size_of(belief))
    for name, direction, (flow, step) in (("later", 1, later), ("earlier", -1, earlier)):
        own = np.zeros((2, *belief.shape), np.float32)
        if flow is not None:
            signal = step["levels"][1, 0] / cell.mean() + SLOWEST_SIGNAL
            camera = camera_flow(step["model"] / cell[:, None], *size_of(belief))
            own = squashed((3 / signal * (direction * np.moveaxis(flow, 2, 0) - camera)).astype(np.float32))
        cues[f"{name}_x"], cues[f"{name}_y"] = own
    return cues


def colour_models(ids: Array, frames: Iterable[tuple[Array, Array, Tracks]], frame_size: Size) -> dict[int, Array]:
    """Each id's colour evidence against its surroundings, from some frames' CIELab, regions' ids and tracks."""
    counts = {label: np.zeros((2, BINS**3)) for label in ids.tolist()}
    for lab, claims, tracks in frames:
        bins = colour_bins(lab)
        for label, box in zip(tracks.ids.tolist(), tracks.boxes, strict=True):
            if closeup := Closeup.around(box, frame_size):
                cells = closeup.on_grid(size_of(lab)).pixels
                counts[label] += [colour_counts(bins[cells], claims[cells] == whose) for whose in (label, 0)]
    return {label: colour_evidence(*both) for label, both in counts.items()}


def closeup_cues(
    closeup: Closeup, frame: Surroundings, by_colour: Array, boxes: Array, own: int
) -> tuple[Table, Array]:
    """For one of the frame's boxes, whose object has this colour evidence. Also the close-up's CIELab."""
    image = closeup.of(frame.image)
    lab = cv2.cvtColor(image, cv2.COLOR_BGR2Lab)
    is_other = (intersection(boxes, closeup.window) > 0) & (np.arange(len(boxes)) != own)
    depths = closeup.depth_in(np.vstack([boxes[own], boxes[is_other]]))
    cues = colour_cues(lab) | {name: closeup.of(grid) for name, grid in frame.grids.items()}
    cues |= {
        "colour": by_colour.take(colour_bins(lab)) / 2,
        "depth": 2 * depths[0].clip(min=-1),
        "other_boxes": 2 * depths[1:].max(axis=0, initial=0),
    }
    if frame.plate is None:
        return cues | dict.fromkeys(PLATE_CUES, np.zeros_like(depths[0])), lab
    scenery, noise = closeup.of(frame.plate[0]), closeup.of(frame.plate[1])
    change, over_noise = (one / np.float32(STEPS_PER_NAT) for one in change_maps(image, scenery, noise, frame.plate[2]))
    known = {"has_plate": np.ones_like(change), "change": change, "change_over_noise": over_noise}
    return cues | known | plate_cues(colour_change(image, scenery)), lab
