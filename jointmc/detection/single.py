"""Turns a source's overlapping tracklets into single boxes, which the levels can link."""

from dataclasses import replace

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import iou
from jointmc.core.detections import Detections, Proposals
from jointmc.detection.nodes import by_frame

SAME_OBJECT_IOU = 0.5


def as_single_boxes(proposals: Proposals) -> Proposals:
    """The best of the boxes that show one object in one frame stands for them, at their mean place.

    A pair of tracklets becomes the pair of boxes that faces the gap between them.
    """
    found, members, links = proposals.detections, proposals.members, proposals.links
    if members.shape[1] == 1 or links is None:
        return Proposals(found, Proposals.of_boxes(found).members, links)
    kept, stands_for = np.unique(_best_nearby(found), return_inverse=True)
    votes = np.bincount(members.ravel(), minlength=len(found))
    sums = np.column_stack([np.bincount(stands_for, votes * side) for side in found.boxes.T])
    boxes = (sums / np.bincount(stands_for, votes)[:, None]).astype(np.float32)
    earlier, later = members[links.pairs.T]
    # Tracklets that share frames are taken at the start of the later one.
    before_later = np.clip(found.frames[later[:, 0]] - found.frames[earlier[:, 0]] - 1, 0, members.shape[1] - 1)
    pairs = stands_for[np.column_stack([earlier[np.arange(len(earlier)), before_later], later[:, 0]])]
    single = Proposals.of_boxes(replace(found.select(kept), boxes=boxes))
    return replace(single, links=replace(links, pairs=pairs.astype(np.int32)))


def _best_nearby(found: Detections) -> Array:
    """For each box, the one that suppresses it, or itself. Within a frame, boxes are sorted by falling score."""
    best = np.arange(len(found))
    for rows in by_frame(found.frames, found.frames.max(initial=0) + 1):
        overlapping, free = iou(found.boxes[rows, None], found.boxes[rows]) > SAME_OBJECT_IOU, np.ones(len(rows), bool)
        for place, row in enumerate(rows):
            if free[place]:
                best[rows[free & overlapping[place]]] = row
                free &= ~overlapping[place]
    return best
