"""Faster R-CNN (Ren et al. 2015), as torchvision trains it on COCO."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from jointmc.core.arrays import Image
from jointmc.detection.network import NetworkSource, Prediction, Predictor
from jointmc.detection.neural import as_tensor


@dataclass(frozen=True)
class FasterRcnn(NetworkSource):
    def class_names(self) -> list[str]:
        from torchvision.models import detection

        return list(detection.FasterRCNN_ResNet50_FPN_V2_Weights.COCO_V1.meta["categories"])

    def load(self, device: Any) -> Predictor:
        from torchvision.models import detection

        published = detection.FasterRCNN_ResNet50_FPN_V2_Weights.COCO_V1
        model = _from_file(self.weights) if self.weights else detection.fasterrcnn_resnet50_fpn_v2(weights=published)
        model.eval().to(device)
        names = np.array(self.class_names())

        def predict(frames: list[Image]) -> list[Prediction]:
            outputs = model(list(as_tensor(frames, device)))
            arrays = [{key: value.cpu().numpy() for key, value in output.items()} for output in outputs]
            return [Prediction(one["boxes"], one["scores"], names[one["labels"]]) for one in arrays]

        return predict

    def weights_help(self) -> str:
        return (
            "Set detector.weights=PATH to torchvision's COCO weights for fasterrcnn_resnet50_fpn or its _v2, "
            "or use detector=detr, whose weights come from Hugging Face. "
        )


def _from_file(path: str) -> Any:
    import torch
    from torchvision.models import detection

    state = torch.load(Path(path).expanduser(), map_location="cpu", weights_only=True)
    if "roi_heads.box_head.fc6.weight" in state:
        model = detection.fasterrcnn_resnet50_fpn(weights=None, weights_backbone=None)
        for module in model.modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                module.eps = 1e-12  # torchvision runs the first version's weights with an epsilon of 0.
    else:
        model = detection.fasterrcnn_resnet50_fpn_v2(weights=None, weights_backbone=None)
    model.load_state_dict(state)
    return model
