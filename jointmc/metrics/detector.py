"""How well a detector's best boxes and masks cover the labelled objects (2016, figure 3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import iou
from jointmc.core.detections import MASK_SIZE, Detections
from jointmc.core.labels import RegionMap
from jointmc.metrics.contingency import Contingency
from jointmc.metrics.counts import Counts
from jointmc.metrics.regions import region_counts

THRESHOLDS = (0.5, 0.7, 0.9)


@dataclass(frozen=True)
class DetectorCounts(Counts):
    frames: int
    objects: int
    found: Array
    """(thresholds, budgets)."""
    vi: Array
    """(budgets,), summed over frames."""

    def curves(self) -> dict[str, Array]:
        recalls = 100 * self.found / max(self.objects, 1)
        return {f"recall at IoU {t}": row for t, row in zip(THRESHOLDS, recalls, strict=True)} | {
            "VI": self.vi / self.frames
        }


def score_frame(detections: Detections, truth: RegionMap, background: int, budgets: Sequence[int]) -> DetectorCounts:
    """A budget is a number of detections, taken by falling score."""
    detections = detections.select(np.argsort(-detections.scores, kind="stable")[: max(budgets)])
    objects = np.setdiff1d(truth.regions, [background, -1])
    boxes = np.array([cv2.boundingRect((truth.regions == one).view(np.uint8)) for one in objects]).reshape(-1, 4)
    overlaps = iou(boxes[:, None], detections.boxes)
    best = np.array([overlaps[:, :budget].max(axis=1, initial=0) for budget in budgets])
    painted, vi = paint_masks(detections, truth.regions.shape), []
    for budget in budgets:
        table = Contingency()
        table.add(truth.regions, painted * (painted <= budget), truth.weights)
        counts = region_counts(table.table(), len(objects) + 1, budget + 1)
        vi.append(counts.vi_precision + counts.vi_recall)
    return DetectorCounts(1, len(objects), (best >= np.array(THRESHOLDS)[:, None, None]).sum(axis=2), np.array(vi))


def paint_masks(detections: Detections, shape: tuple[int, ...]) -> Array:
    """A label map in which detection i is i + 1, and lies in front of the later ones."""
    assert detections.masks is not None and detections.mask_ids is not None
    painted = np.zeros(shape, np.int32)
    for row in reversed(range(len(detections))):
        corner, step = detections.boxes[row, :2], detections.boxes[row, 2:] / MASK_SIZE
        to_image = np.column_stack([np.diag(step), corner + step / 2 - 0.5])
        painted[cv2.warpAffine(detections.masks[detections.mask_ids[row]], to_image, shape[::-1]) > 127] = row + 1
    return painted
