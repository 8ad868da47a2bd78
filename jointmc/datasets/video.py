"""A user's own clip: a video file, a folder of images, or a folder in MOTChallenge's layout."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry
from jointmc.datasets.mot15 import is_sequence, open_sequence, sequence_labels
from jointmc.datasets.regions import MASK_SUFFIXES, labels_of_masks
from jointmc.formats import mot
from jointmc.formats.folders import files_in
from jointmc.formats.frame_names import Numbering
from jointmc.formats.video import open_video


@dataclass(frozen=True)
class OwnVideo(Dataset):
    path: str | int | None
    """The command line makes a number of a folder that is named like one."""
    boxes: str | None
    masks: str | None
    first_frame: Literal[0, 1] | None = field(default=None, kw_only=True)

    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        if self.path in (None, ""):
            raise UserError("dataset=video needs dataset.path=PATH, a video file or a folder of images.")
        path = _existing("path", self.path)
        # `resolve` names the folder behind `.` and `..`, but a link keeps the name that the user gave it.
        path = path.absolute() if path.name not in ("", "..") else path.resolve()
        return [Entry(path.name if path.is_dir() else path.stem, path, None)]

    def open(self, entry: Entry) -> Video:
        return (open_sequence if is_sequence(entry.path) else open_video)(entry.path, self.fps)

    def labels(self, entry: Entry, video: Video) -> Labels:
        if self.boxes is None and self.masks is None:
            return sequence_labels(entry.path, video) if is_sequence(entry.path) else Labels()
        labels = Labels()
        if self.boxes is not None:
            labels = mot.read_labels(_existing("boxes", self.boxes), video, pedestrians_only=False)
        if self.masks is not None:
            folder = _existing("masks", self.masks)
            if not files_in(folder, MASK_SUFFIXES):
                raise UserError(f"dataset.masks={folder} is not a folder of masks ({' '.join(MASK_SUFFIXES)}).")
            numbering = Numbering(self.first_frame, "dataset.first_frame")
            labels = replace(labels, regions=labels_of_masks(folder, video, numbering))
        return labels


def _existing(key: str, value: object) -> Path:
    path = Path(str(value)).expanduser()
    if not path.exists():
        raise UserError(f"dataset.{key}={path} does not exist. A relative path starts at {Path.cwd()}.")
    return path
