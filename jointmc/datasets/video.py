"""A user's own clip, with labels that may lie elsewhere."""

from dataclasses import dataclass, replace
from pathlib import Path

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Entry
from jointmc.datasets.own import OwnSequences, entry_of, existing
from jointmc.datasets.regions import MASK_SUFFIXES, labels_of_masks
from jointmc.formats import mot
from jointmc.formats.folders import files_in
from jointmc.formats.frame_names import Numbering


@dataclass(frozen=True)
class OwnVideo(OwnSequences):
    boxes: str | None
    masks: str | None

    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        return [entry_of(self.named_path("a video file or a folder of images"))]

    def labels(self, entry: Entry, video: Video) -> Labels:
        if self.boxes is None and self.masks is None:
            return super().labels(entry, video)
        labels = Labels()
        if self.boxes is not None:
            labels = mot.read_labels(existing("boxes", self.boxes), video, pedestrians_only=False)
        if self.masks is not None:
            folder = existing("masks", self.masks)
            if not files_in(folder, MASK_SUFFIXES):
                raise UserError(f"dataset.masks={folder} is not a folder of masks ({' '.join(MASK_SUFFIXES)}).")
            numbering = Numbering(self.first_frame, "dataset.first_frame")
            labels = replace(labels, regions=labels_of_masks(folder, video, numbering))
        return labels
