"""Masks from SAM 2 (Ravi et al. 2024), prompted with each box. It stands in for the paper's DeepLab."""

import logging
from dataclasses import dataclass, replace
from typing import Annotated, Any

import cv2
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import to_corners
from jointmc.core.crops import over_box
from jointmc.core.detections import MASK_SIZE, Detections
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
        with inference("detector.masks=sam", device_name, threads, WAY_OUT) as device:
            with loading(f"detector.sam.weights={self.weights}", f"Name a SAM 2 model or its folder. {WAY_OUT}"):
                model = self._load().to(device)
            for image, rows in zip(progress(video.frames(), "masks", len(video)), rows_in, strict=True):
                if len(rows):
                    masks[rows] = self._segment(model, image, detections.boxes[rows])
        return replace(detections, masks=masks, mask_ids=np.arange(len(masks), dtype=np.int32))

    def _load(self) -> Any:
        from transformers import Sam2Config, Sam2Model

        weights = model_location(self.weights)
        config = Sam2Config.from_pretrained(weights)
        config.prompt_encoder_config.image_size = self.size
        config.vision_config.backbone_feature_sizes = [[self.size // stride] * 2 for stride in (4, 8, 16)]
        return Sam2Model.from_pretrained(weights, config=config).eval()

    def _segment(self, model: Any, image: Image, boxes: Array) -> Array:
        import torch

        relative = boxes / np.tile(image.shape[1::-1], 2)
        square = cv2.resize(image, (self.size, self.size), interpolation=cv2.INTER_AREA)
        prompts = torch.tensor(to_corners(relative)[None] * self.size, dtype=torch.float32, device=model.device)
        with half_precision(model.device):
            embeddings = model.get_image_embeddings(standardised(as_tensor([square], model.device)))
        embeddings = [level.float() for level in embeddings]
        outputs = (
            model(image_embeddings=embeddings, input_boxes=some, multimask_output=False).pred_masks[0, :, 0]
            for some in prompts.split(PROMPTS_AT_ONCE, dim=1)
        )
        logits = torch.cat(list(outputs)).cpu().numpy()
        cut = np.stack([over_box(one, box * len(one)) for one, box in zip(logits, relative, strict=True)])
        return np.rint(127.5 * (1 + np.tanh(cut / 2)))
