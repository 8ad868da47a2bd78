"""Masks that are known in some frames, a detector's or SAM's, and what they say of the frames around them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.images import size_of
from jointmc.core.logits import probability, soft_logit
from jointmc.detection.scene import Scene
from jointmc.detection.templates import TEMPLATES
from jointmc.features.closeups import Closeup
from jointmc.motion.following import FlowOf, displacement

FARTHEST_KEY = 10
"""Frames."""
OWN_SAY, NEIGHBOUR_SAY = 2.2, 1.0
"""A frame's own key mask, and one from the next frame. Farther ones say less, by the root of their distance."""
LEAST_MOVING = 0.1
"""With less of a close-up in motion, the motion cannot contradict a mask."""
AGREEMENT = (0.25, 0.5)
"""A mask counts not at all below the first IoU with the outline of a moving object, and in full above the second."""


@dataclass(frozen=True)
class KeyMasks:
    """An object may have several in a frame, such as a rider's and a horse's."""

    frames: Array
    ids: Array
    boxes: Array
    masks: Array
    """(n, rows, columns) uint8: 255 x the probability of the object, stretched over the box."""

    @staticmethod
    def of_detections(detections: Detections, ids: Array, scene: Scene) -> KeyMasks:
        """`ids` has each detection's track, or 0. A template tells nothing of one object's outline."""
        masks, mask_ids = detections.masks, detections.mask_ids
        assert masks is not None and mask_ids is not None
        is_own = (np.bincount(mask_ids, minlength=len(masks)) == 1) & (masks != TEMPLATES[scene.template]()).any(
            axis=(1, 2)
        )
        rows = np.flatnonzero(is_own[mask_ids] & (ids > 0))
        return KeyMasks(detections.frames[rows], ids[rows], detections.boxes[rows], masks[mask_ids[rows]])

    def evidence(self, label: int, frame: int, closeup: Closeup, flow_of: FlowOf) -> Array | None:
        """Logits from the object's masks in this frame and in the nearest on either side, moved along the flow."""
        order, keys = self._sorted
        before, after = np.searchsorted(keys, (label << 32) + frame + np.array([0, 1]))
        nearest = np.unique(keys[max(before - 1, 0) : after + 1])
        votes = []
        for key in nearest[np.abs(nearest - (label << 32 | frame)) <= FARTHEST_KEY].tolist():
            key_frame = key & 0xFFFFFFFF
            places = _places_in(key_frame, frame, closeup, flow_of)
            if places is not None:
                rows = order[slice(*np.searchsorted(keys, [key, key + 1]))]
                shares = np.max([self._sampled(row, places) for row in rows], axis=0) / np.float32(255)
                say = OWN_SAY if key_frame == frame else NEIGHBOUR_SAY / abs(key_frame - frame) ** 0.5
                votes.append(say * soft_logit(shares))
        return np.sum(votes, axis=0) if votes else None

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        keys = self.ids.astype(np.int64) << 32 | self.frames
        order = np.argsort(keys)
        return order, keys[order]

    def _sampled(self, row: int, places: Array) -> Array:
        mask, box = self.masks[row], self.boxes[row]
        in_mask = (places - box[:2]) * np.divide(size_of(mask), box[2:]) - 0.5
        return cv2.remap(mask, in_mask.astype(np.float32), None, cv2.INTER_LINEAR)


def with_evidence(logits: Array, evidence: Array, moving: Array) -> Array:
    """Adds what key masks say to an outline's logits, unless the object moves and they show something else."""
    if moving.mean() < LEAST_MOVING:
        return logits + evidence
    outline, key = probability(logits), probability(evidence)
    overlap = np.minimum(outline, key).sum() / (np.maximum(outline, key).sum() + 1)
    return logits + np.float32(np.interp(overlap, AGREEMENT, (0, 1))) * evidence


def _places_in(key_frame: int, frame: int, closeup: Closeup, flow_of: FlowOf) -> Array | None:
    """(rows, columns, 2): where the close-up's pixels lie in the key frame."""
    places = np.dstack(np.meshgrid(*closeup.axes))
    if key_frame == frame:
        return places
    moved = displacement(flow_of, frame, key_frame)
    return None if moved is None else places + closeup.of(moved) * np.divide(closeup.frame_size, size_of(moved))
