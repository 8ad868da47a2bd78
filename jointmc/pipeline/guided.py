"""A run that wants the moving objects and has a detector: its tracks confirm, divide and frame the video's own."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.tracks import Tracks
from jointmc.decode.counting import owners_by_count
from jointmc.decode.key_masks import KeyMasks
from jointmc.decode.objects import region_ids
from jointmc.decode.tracks import with_classes
from jointmc.decode.united import united
from jointmc.graph.fusion import Cover, Fusion
from jointmc.pipeline.outlining import Outliner
from jointmc.pipeline.result import Result
from jointmc.pipeline.solving import Clusters
from jointmc.pipeline.unaided import Unaided


@dataclass(frozen=True)
class Guided(Unaided):
    detections: Detections
    detected: Tracks
    """Of those detections, in frame order."""

    @cached_property
    def ids(self) -> Array:
        return self._ids[0]

    @cached_property
    def tracks(self) -> Tracks:
        return with_classes(self._united[0], self.detections.classes)

    def outliner(self) -> Outliner:
        keys = KeyMasks.of_detections(self.detections, self._detection_ids, self.stages.method.scene)
        return replace(super().outliner(), boxed=self._united[1], keys=keys)

    def result(self, clusters: Clusters, seconds: dict[str, float]) -> Result:
        result = super().result(clusters, seconds)
        return replace(result, detections=self.detections, detection_ids=self._detection_ids)

    @cached_property
    def _ids(self) -> tuple[Array, Array]:
        """The track of each region, and of each of the detector's boxes; or 0."""
        method, regions, detected = self.stages.method, self.sightings.regions, self.detected
        of_regions, of_boxes = np.zeros(len(regions), np.int64), np.zeros(len(detected), np.int64)
        if self.objects:
            size = self.points.video.width, self.points.video.height
            cover = Cover.of(detected, regions.frames, self.sightings.labels, size)
            fusion = Fusion(detected, self.objects, cover, method.cutting)
            accepted = region_ids(self.objects, method.tracks) > 0
            of_regions, of_boxes = fusion.of_regions(accepted, method.tracks.min_confidence), fusion.of_boxes
        if not (of_regions.any() or of_boxes.any()):
            # Where nothing moves, the detector's word stands.
            of_boxes = detected.ids
        frames, objects = np.append(regions.frames, detected.frames), np.append(of_regions, of_boxes)
        if method.tracks.count is not None:
            boxes = np.vstack([regions.boxes, detected.boxes])
            parts = Tracks(frames, objects, boxes, np.ones(len(frames))).select(objects > 0)
            objects = np.maximum(owners_by_count(parts, np.bincount(objects), method.tracks.count), 0)[objects]
        ids = _in_order_of_appearance(objects, frames)
        return ids[: len(regions)], ids[len(regions) :]

    @cached_property
    def _united(self) -> tuple[Tracks, Array]:
        of_boxes = self._ids[1]
        return united(self.detected.with_columns(ids=of_boxes).select(of_boxes > 0), self.region_tracks())

    @cached_property
    def _detection_ids(self) -> Array:
        return self.detected.with_columns(ids=self._ids[1]).ids_of_detections(len(self.detections))


def _in_order_of_appearance(objects: Array, frames: Array) -> Array:
    """Numbered from 1; 0 stays."""
    present, firsts = np.unique(np.append(0, objects[np.argsort(frames, kind="stable")]), return_index=True)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[np.searchsorted(present, objects)]
