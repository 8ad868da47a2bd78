"""Do the trajectories lead from one piece of a chain to another? Each end's box is carried towards the other."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import iou
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.chains import Chains
from jointmc.features.table import Table, log
from jointmc.motion.carrying import REACH

NEAR = 0.04
DEEPER_FRAMES = 4
"""A piece often ends on a poor box, so the box about this many frames from its end is carried too."""


def meeting_features(boxes: Boxes, pieces: Chains, links: Array) -> Table:
    """`links` is (m, 2): the piece that ends, and the piece that starts later."""
    lasts, firsts = pieces.offsets[links[:, 0] + 1] - 1, pieces.offsets[links[:, 1]]
    depths = np.minimum(pieces.lengths[links.T] - 1, -(-DEEPER_FRAMES // boxes.step))
    ends, deeper = pieces.rows[[lasts, firsts]], pieces.rows[[lasts - depths[0], firsts + depths[1]]]
    start, end = boxes.detections.frames[ends]
    halfway = (start + end) // 2
    ahead, behind = carried_to(boxes, ends[0], end), carried_to(boxes, ends[1], start)
    arrivals = np.array([overlap(ahead[0], boxes.states[:, ends[1]]), overlap(behind[0], boxes.states[:, ends[0]])])
    features = {
        "frames": np.log(end - start),
        "out_of_reach": np.log(np.maximum((end - start) / (2 * REACH), 1)),
        "better_arrival": arrivals.max(axis=0),
        "worse_arrival": arrivals.min(axis=0),
        "better_likeness": np.maximum(ahead[1], behind[1]),
        "worse_likeness": np.minimum(ahead[1], behind[1]),
    }
    for name, rows in (("meeting", ends), ("deeper", deeper)):
        (one, likeness), (other, other_likeness) = (carried_to(boxes, side, halfway) for side in rows)
        across, down = (one[:2] - other[:2]) / np.exp((one[2:] + other[2:]) / 2)
        features |= {
            f"{name}_iou": overlap(one, other),
            f"{name}_across": log(across, NEAR),
            f"{name}_down": log(down, NEAR),
            f"{name}_likeness": np.minimum(likeness, other_likeness),
        }
    return features


def carried_to(boxes: Boxes, rows: Array, frames: Array) -> tuple[Array, Array]:
    """The states of these detections in those frames, and how alike they still look there."""
    assert boxes.carried is not None
    return boxes.carried.at(boxes.states, rows, frames - boxes.detections.frames[rows])


def overlap(states: Array, others: Array) -> Array:
    return iou(boxes_of(states), boxes_of(others))
