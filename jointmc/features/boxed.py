"""The further maps of a close-up whose box is a detector's: the box shows how its object looks and moves."""

from collections.abc import Iterable

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import intersection, rescaled
from jointmc.core.images import Size, size_of
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.features.closeups import Closeup
from jointmc.features.colours import BINS, colour_bins, colour_counts, colour_evidence
from jointmc.features.table import Table, length

STILL_SAY = 0.15
"""What a pixel in a box counts for its object where nothing moves, against 1 where something does."""
CORE_DEPTH = 0.4
"""From this depth in a box, a pixel counts in full."""


def box_colour_models(ids: Array, frames: Iterable[tuple[Array, Array, Tracks]], frame_size: Size) -> dict[int, Array]:
    """Each id's colour evidence, in its box against around it, from some frames' CIELab, beliefs and tracks."""
    counts = {label: np.zeros((2, BINS**3)) for label in ids.tolist()}
    for lab, belief, tracks in frames:
        bins = colour_bins(lab)
        for label, box in zip(tracks.ids.tolist(), tracks.boxes, strict=True):
            if closeup := Closeup.around(box, frame_size):
                cells = closeup.on_grid(size_of(lab))
                depth = cells.depth_in(rescaled(box[None], frame_size, size_of(lab)))[0]
                sides = _sides(depth, belief[cells.pixels] / 255)
                counts[label] += [colour_counts(bins[cells.pixels], side) for side in sides]
    return {label: colour_evidence(*both) for label, both in counts.items()}


def box_cues(closeup: Closeup, cues: Table, lab: Array, boxes: Array, own: int) -> Table:
    """From the close-up's other cues and its CIELab."""
    inside, outside = _sides(cues["depth"] / 2, probability(2 * cues["found"]))
    bins, feet = colour_bins(lab), boxes[:, 1] + boxes[:, 3]
    by_colour = colour_evidence(colour_counts(bins, inside), colour_counts(bins, outside))
    flow = np.array([cues[name] for name in ("later_x", "later_y", "earlier_x", "earlier_y")])

    def unlike(weights: Array) -> Array:
        usual = (flow * weights).sum(axis=(1, 2), keepdims=True) / (weights.sum() + 1e-3)
        return length((flow - usual)[:2]) + length((flow - usual)[2:]) + np.float32(0.15)

    nearer = boxes[(intersection(boxes, closeup.window) > 0) & (feet > feet[own])]
    return {
        "colour_here": by_colour.take(bins) / 2,
        "moves_alike": np.log(unlike(outside) / unlike(inside)),
        "nearer_boxes": 2 * closeup.depth_in(nearer).max(axis=0, initial=0),
    }


def _sides(depth: Array, belief: Array) -> tuple[Array, Array]:
    """How much each pixel tells of the object, and of its surroundings."""
    inside = np.clip(depth / CORE_DEPTH, 0, 1) * (STILL_SAY + (1 - STILL_SAY) * belief)
    return inside.astype(np.float32), (depth < 0).astype(np.float32)
