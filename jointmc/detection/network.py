"""A source whose boxes come from a detection network. PyTorch is imported only when one runs."""

import itertools
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import from_corners
from jointmc.core.detections import Detections
from jointmc.core.progress import progress
from jointmc.core.video import Clip
from jointmc.detection.neural import inference, loading
from jointmc.detection.nodes import of_frames
from jointmc.detection.scene import Scene
from jointmc.detection.source import BoxSource, files_at
from jointmc.formats.class_lists import ClassList

_NOT_CLASSES = ("N/A", "__background__")
"""Fill the gaps in COCO's numbers."""


@dataclass(frozen=True)
class Prediction:
    """A network's output for one frame."""

    corners: Array
    """(n, 4): x1, y1, x2, y2."""
    scores: Array
    categories: Array
    """(n,) class names."""


Predictor = Callable[[list[Image]], list[Prediction]]


@dataclass(frozen=True)
class NetworkSource(BoxSource):
    weights: str | None
    floor: Annotated[float, Meta(ge=0, le=1)]
    batch_size: Annotated[int, Meta(ge=1)]

    def load(self, device: Any) -> Predictor:
        raise NotImplementedError

    def class_names(self) -> list[str]:
        """By number. It runs no network."""
        raise NotImplementedError

    def classes_of_found(self, clip: Clip) -> ClassList:
        with self._inference(clip, threads=1), self._loading(clip):
            names = self.class_names()
        return {(str(number), name) for number, name in enumerate(names) if name not in _NOT_CLASSES}

    def inputs(self, clip: Clip) -> list[Path]:
        local = Path(self.weights).expanduser() if self.weights else None
        return super().inputs(clip) or (files_at(local) if local and local.exists() else [])

    def masks_of_found(self, scene: Scene) -> str:
        return scene.network_masks

    def ways_out(self, clip: Clip) -> str:
        return (
            f"Or do without the network. {self.how_to_store(clip)} "
            "detector=none segments by motion alone, and detector=dpm_tracklets finds pedestrians."
        )

    def find(self, clip: Clip, scene: Scene, threads: int) -> Detections:
        least = self.least_score(scene)
        category = scene.category if self.classes is None else None
        frames = iter(progress(clip.video.frames(), self.name, len(clip.video)))
        found: list[Prediction] = []
        with self._inference(clip, threads) as device:
            with self._loading(clip):
                predict = self.load(device)
            while batch := list(itertools.islice(frames, self.batch_size)):
                found += [_wanted(one, self.floor if least is None else least, category) for one in predict(batch)]
        boxes = of_frames([from_corners(one.corners) for one in found], [one.scores for one in found])
        return replace(boxes, classes=np.concatenate([one.categories for one in found]))

    def weights_help(self) -> str:
        return "Check the connection, or set detector.weights=PATH to a copy on disk. "

    def _inference(self, clip: Clip, threads: int) -> AbstractContextManager[Any]:
        return inference(f"detector={self.name}", self.device, threads, self.ways_out(clip))

    def _loading(self, clip: Clip) -> AbstractContextManager[None]:
        return loading(f"the weights of {self.weights or self.name}", self.weights_help() + self.ways_out(clip))


def _wanted(prediction: Prediction, least_score: float, category: str | None) -> Prediction:
    kept = prediction.scores >= least_score
    if category is not None:
        kept &= prediction.categories == category
    return Prediction(prediction.corners[kept], prediction.scores[kept], prediction.categories[kept])
