"""Masks from SAM 2 (Ravi et al. 2024), prompted with each box. It stands in for the paper's DeepLab."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import to_corners
from jointmc.core.crops import over_box
from jointmc.core.detections import MASK_SIZE, Detections
from jointmc.core.images import resized, size_of
from jointmc.core.logits import probability
from jointmc.core.progress import progress
from jointmc.core.video import Video
from jointmc.detection.neural import as_tensor, half_precision, inference, loading, model_location, standardised
from jointmc.detection.nodes import by_frame

log = logging.getLogger(__name__)

PROMPTS_AT_ONCE = 16
WAY_OUT = "Or set detector.masks=template."


@dataclass(frozen=True)
class Sam:
    weights: str
    size: Annotated[int, Meta(ge=256, le=1024, multiple_of=256)]

    def with_masks(self, detections: Detections, video: Video, device_name: str | None, threads: int) -> Detections:
        """Encodes each frame that has a box once."""
        log.info("Masks: %s, prompted with each box", self.weights)
        masks = np.empty((len(detections), MASK_SIZE, MASK_SIZE), np.uint8)
        rows_in = by_frame(detections.frames, len(video))
        with self.loaded("detector.masks=sam", "detector.sam", WAY_OUT, device_name, threads) as look_at:
            for image, rows in zip(progress(video.frames(), "masks", len(video)), rows_in, strict=True):
                if len(rows):
                    shares = detections.boxes[rows] / np.tile(size_of(image), 2)
                    logits = look_at(image).in_boxes(shares)
                    cut = [over_box(one, box * len(one)) for one, box in zip(logits, shares, strict=True)]
                    masks[rows] = np.rint(255 * probability(np.stack(cut)))
        return replace(detections, masks=masks, mask_ids=np.arange(len(masks), dtype=np.int32))

    @contextmanager
    def loaded(
        self, option: str, setting: str, way_out: str, device_name: str | None, threads: int
    ) -> Iterator[Callable[[Image], SamView]]:
        """Yields the function that encodes an image. The first three arguments are for messages."""
        with inference(option, device_name, threads, way_out) as device:
            with loading(f"{setting}.weights={self.weights}", f"Name a SAM 2 model or its folder. {way_out}"):
                model = self._load().to(device)
            yield partial(self._look_at, model)

    def _load(self) -> Any:
        from transformers import Sam2Config, Sam2Model

        weights = model_location(self.weights)
        config = Sam2Config.from_pretrained(weights)
        config.prompt_encoder_config.image_size = self.size
        config.vision_config.backbone_feature_sizes = [[self.size // stride] * 2 for stride in (4, 8, 16)]
        return Sam2Model.from_pretrained(weights, config=config).eval()

    def _look_at(self, model: Any, image: Image) -> SamView:
        square = resized(image, (self.size, self.size))
        with half_precision(model.device):
            embeddings = model.get_image_embeddings(standardised(as_tensor([square], model.device)))
        return SamView(model, [level.float() for level in embeddings], self.size)


@dataclass(frozen=True)
class SamView:
    """One encoded image. Places are shares of its sides, and the answers are square maps of logits over all of it."""

    model: Any
    embeddings: list[Any]
    size: int

    def in_boxes(self, boxes: Array) -> Array:
        """One mask for each box."""
        answers = [
            self.model(image_embeddings=self.embeddings, input_boxes=some, multimask_output=False).pred_masks[0, :, 0]
            for some in self._tensor(to_corners(boxes)).split(PROMPTS_AT_ONCE, dim=1)
        ]
        return np.concatenate([one.cpu().numpy() for one in answers])

    def at_points(self, points: Array) -> Array:
        """For each of (prompts, points, 2), the masks of a detail, a part and a whole that hold its points."""
        places = self._tensor(points)
        on_object = places.new_ones(places.shape[:-1]).int()
        answer = self.model(image_embeddings=self.embeddings, input_points=places, input_labels=on_object)
        return answer.pred_masks[0].flatten(0, 1).cpu().numpy()

    def _tensor(self, shares: Array) -> Any:
        return self.embeddings[0].new_tensor(shares[None] * self.size)
