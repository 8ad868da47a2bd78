"""`detector=lsda`: selective search on the image and on its flow, scored by an ImageNet classifier.

It stands in for LSDA (Hoffman et al. 2014), whose network cannot be had.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any

import cv2
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import area, containment, from_corners, iou, rescaled
from jointmc.core.crops import over_box
from jointmc.core.detections import MASK_SIZE, Detections
from jointmc.core.images import size_of
from jointmc.core.opencv import require_contrib
from jointmc.core.progress import progress
from jointmc.core.video import Clip, Video
from jointmc.detection.lsda.regions import selective_search
from jointmc.detection.neural import as_tensor, half_precision, inference, loading, standardised
from jointmc.detection.nodes import of_frames
from jointmc.detection.scene import Scene
from jointmc.detection.source import BoxSource
from jointmc.motion.flow import DisPass

SEARCH_WIDTH = 320
SUPERPIXEL_SCALE = 100
SAME_PROPOSAL_IOU = 0.8
PART_OF_ANOTHER = 0.6
ANIMALS = 398
"""ImageNet's first classes."""
# ImageNet has no class for people, so their clothes stand for them.
MOVING_THINGS = frozenset(
    [
        "airliner",
        "ambulance",
        "bicycle",
        "boat",
        "bus",
        "cab",
        "canoe",
        "car",
        "cart",
        "coat",
        "convertible",
        "gown",
        "jean",
        "jeep",
        "jersey",
        "limousine",
        "locomotive",
        "minibus",
        "minivan",
        "moped",
        "pickup",
        "racer",
        "scooter",
        "ski",
        "speedboat",
        "streetcar",
        "suit",
        "sweatshirt",
        "tractor",
        "truck",
        "unicycle",
        "uniform",
        "van",
        "wagon",
        "bike",
        "cardigan",
        "kimono",
        "poncho",
        "ballplayer",
        "diver",
    ]
)


@dataclass(frozen=True)
class Lsda(BoxSource):
    weights: str
    use_flow: bool
    proposals: Annotated[int, Meta(ge=1, le=2000)]
    crop_size: Annotated[int, Meta(ge=32, le=512)]
    size_preference: Annotated[float, Meta(ge=0)]
    per_frame: Annotated[int, Meta(ge=1)]

    def find(self, clip: Clip, scene: Scene, threads: int) -> Detections:
        require_contrib("detector=lsda")
        ways_out, found = f"Or do without the classifier. {self.how_to_store(clip)}", []
        with inference("detector=lsda", self.device, threads, ways_out) as device:
            with loading(f"detector.weights={self.weights}", f"Name a timm model trained on ImageNet. {ways_out}"):
                score = self._classifier(device)
            for image, views in progress(self._views(clip.video), "lsda", len(clip.video)):
                boxes, masks = (np.concatenate(part) for part in zip(*map(self._propose, views), strict=True))
                objectness = self._objectness(boxes, masks, views)
                boxes = rescaled(boxes, size_of(views[0]), size_of(image)).astype(boxes.dtype)
                scores = np.sqrt(objectness * score([over_box(image, box, (self.crop_size,) * 2) for box in boxes]))
                kept = _suppressed(containment(boxes[:, None], boxes) > PART_OF_ANOTHER, scores)[: self.per_frame]
                found.append((boxes[kept], scores[kept], masks[kept]))
        all_boxes, all_scores, all_masks = zip(*found, strict=True)
        detections = of_frames(all_boxes, all_scores)
        return replace(detections, masks=np.concatenate(all_masks), mask_ids=np.arange(len(detections), dtype="i4"))

    def _views(self, video: Video) -> Iterator[tuple[Image, list[Image]]]:
        """Each frame, with the small images that are searched. The last frame's flow looks back."""
        size, frames = (SEARCH_WIDTH, max(SEARCH_WIDTH * video.height // video.width, 64)), video.selection
        later = video.read(range(frames.start + 1, min(frames[-1] + 2, video.whole_length), frames.step))
        before_last = video.read(range(video.whole_length)[-2:][:1]) if frames[-1] + 1 == video.whole_length else ()
        for image, other in zip(video.frames(), chain(later, before_last), strict=True):
            small, other = (cv2.resize(one, size, interpolation=cv2.INTER_AREA) for one in (image, other))
            yield image, [small, flow_image(small, other)] if self.use_flow else [small]

    def _propose(self, view: Image) -> tuple[Array, Array]:
        """The boxes and masks of distinct regions of a plausible size, the later merges first."""
        tree = selective_search(view, SUPERPIXEL_SCALE)
        boxes, share = from_corners(tree.corners), tree.sizes / tree.superpixels.size
        rows = np.flatnonzero((share > 0.002) & (boxes[:, 2:].prod(axis=1) < 0.7 * tree.superpixels.size))
        rows = rows[_suppressed(iou(boxes[rows, None], boxes[rows]) > SAME_PROPOSAL_IOU, rows)][: self.proposals]
        masks = [over_box(tree.mask(row) * np.uint8(255), boxes[row]) for row in rows.tolist()]
        return boxes[rows], np.array(masks, np.uint8).reshape(-1, MASK_SIZE, MASK_SIZE)

    def _objectness(self, boxes: Array, masks: Array, views: list[Image]) -> Array:
        """A classifier likes a wheel as much as a car, so solid, large and moving regions are preferred."""
        solid = masks.mean(axis=(1, 2)) / 255
        large = np.minimum(10 * area(boxes) / views[0][..., 0].size, 1) ** self.size_preference
        moving = np.ones(len(boxes))
        if self.use_flow:
            speed = cv2.cvtColor(views[1], cv2.COLOR_BGR2HSV)[..., 1] / np.float32(255)
            moving[:] = [
                (over_box(speed, box) * mask).sum() / (mask.sum() + 1) for box, mask in zip(boxes, masks, strict=True)
            ]
        return np.sqrt(solid) * large * (0.1 + 0.9 * moving)

    def _classifier(self, device: Any) -> Callable[[list[Image]], Array]:
        import timm

        model, names = (timm.create_model(self.weights, pretrained=True).eval().to(device), timm.data.ImageNetInfo())
        wanted = [
            index < ANIMALS or names.index_to_description(index).split(",")[0].split()[-1] in MOVING_THINGS
            for index in range(names.num_classes())
        ]

        def score(crops: list[Image]) -> Array:
            """The probability of showing something that can move."""
            if not crops:
                return np.empty(0, np.float32)
            with half_precision(device):
                logits = model(standardised(as_tensor(crops, device)))
            return logits.float().softmax(dim=1).cpu().numpy()[:, wanted].sum(axis=1)

        return score


def flow_image(first: Image, second: Image) -> Image:
    """Direction as hue and speed as saturation, against the median motion."""
    flow = DisPass(0, 4, 12, 5)(*(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in (first, second)))
    speed, angle = cv2.cartToPolar(*cv2.split(flow - np.median(flow, axis=(0, 1))), angleInDegrees=True)
    hsv = np.dstack([angle, np.minimum(speed / (np.quantile(speed, 0.99) + 0.2), 1), np.ones_like(speed)])
    return cv2.convertScaleAbs(cv2.cvtColor(hsv.astype(np.float32), cv2.COLOR_HSV2BGR), alpha=255)


def _suppressed(overlapping: Array, scores: Array) -> Array:
    """Non-maximum suppression: the rows that stay, best first."""
    order = np.argsort(-scores, kind="stable")
    overlaps, alive = overlapping[np.ix_(order, order)], np.ones(len(order), bool)
    for row in range(len(order)):
        alive[row + 1 :] &= ~(alive[row] & overlaps[row, row + 1 :])
    return order[alive]
