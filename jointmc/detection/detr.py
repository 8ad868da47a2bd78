"""DETR (Carion et al. 2020), trained on COCO."""

from dataclasses import dataclass
from typing import Annotated, Any

import cv2
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Image
from jointmc.detection.network import NetworkSource, Prediction, Predictor
from jointmc.detection.neural import as_tensor, half_precision, model_location, standardised


@dataclass(frozen=True)
class Detr(NetworkSource):
    weights: str
    short_side: Annotated[int, Meta(ge=64, le=2048)]

    def class_names(self) -> list[str]:
        from transformers import DetrConfig

        labels = DetrConfig.from_pretrained(model_location(self.weights)).id2label
        return [name for _, name in sorted(labels.items())]

    def load(self, device: Any) -> Predictor:
        from transformers import DetrForObjectDetection

        model = DetrForObjectDetection.from_pretrained(model_location(self.weights)).eval().to(device)
        names = np.array(self.class_names())

        def predict(frames: list[Image]) -> list[Prediction]:
            height, width = frames[0].shape[:2]
            scale = self.short_side / min(height, width)
            resized = [cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for frame in frames]
            with half_precision(device):
                queries = model.model(standardised(as_tensor(resized, device))).last_hidden_state
            # The heads stay in float32: bfloat16 would round a box to several pixels.
            queries = queries.float()
            scores, labels = model.class_labels_classifier(queries).softmax(-1)[..., :-1].cpu().max(-1)
            centres, sizes = np.split(model.bbox_predictor(queries).sigmoid().cpu().numpy(), 2, axis=-1)
            corners = np.concatenate([centres - sizes / 2, centres + sizes / 2], axis=-1).clip(0, 1)
            rows = zip(corners * [width, height, width, height], scores.numpy(), names[labels.numpy()], strict=True)
            return [Prediction(*row) for row in rows]

        return predict
