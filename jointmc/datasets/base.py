"""What all datasets share: choosing the sequences and their frames."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels, Sample
from jointmc.core.video import Clip, Video
from jointmc.formats.video import select_frames

Split = Literal["train", "val", "test"]


@dataclass(frozen=True)
class Entry:
    """A sequence that was found on disk."""

    name: str
    path: Path
    split: Split | None
    """None belongs to every split."""


@dataclass(frozen=True)
class Dataset(ABC):
    name: str
    split: Literal[Split, "all"]
    sequences: tuple[str | int, ...] | str | None
    fps: Annotated[float, Meta(gt=0, le=10**6)]
    start: Annotated[int, Meta(ge=0)]
    stop: Annotated[int, Meta(ge=0)] | None
    stride: Annotated[int, Meta(ge=1)]

    @abstractmethod
    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        """Every sequence that is there. Raises `self.missing(...)` when there is none."""

    @abstractmethod
    def open(self, entry: Entry) -> Video:
        """The whole video."""

    @abstractmethod
    def labels(self, entry: Entry, video: Video) -> Labels:
        """The labels of the video's selected frames."""

    def samples(self, data_root: Path, cache_dir: Path) -> list[Sample]:
        entries = self._choose(self.find(data_root, cache_dir))
        return [Sample(entry.name, partial(self._load, entry)) for entry in entries]

    def folder_of(self, entry: Entry) -> Path | None:
        """Where the sequence's stored detections lie."""
        return entry.path if entry.path.is_dir() else entry.path.parent

    def missing(self, layout: Path) -> UserError:
        return UserError(
            f"The dataset {self.name} is missing: nothing matches {layout.absolute()}. Set data_root= or "
            "JOINTMC_DATA to the folder that holds your datasets; docs/datasets.md says how to download them."
        )

    def _load(self, entry: Entry) -> tuple[Clip, Labels]:
        video = select_frames(self.open(entry), self.start, self.stop, self.stride)
        return Clip(entry.name, video, self.folder_of(entry)), self.labels(entry, video)

    def _choose(self, found: list[Entry]) -> list[Entry]:
        available: dict[str, Entry] = {}
        for entry in found:
            in_split = self.split == "all" or entry.split in (self.split, None)
            if in_split and available.setdefault(entry.name, entry) != entry:
                raise UserError(f"{available[entry.name].path} and {entry.path} have one name. Rename one.")
        if not available:
            raise UserError(
                f"The dataset {self.name} has no {self.split} sequence here, only {found[0].split} sequences "
                f"such as {found[0].path}. Set dataset.split=all."
            )
        if self.sequences is None:
            return list(available.values())
        names = [self.sequences] if isinstance(self.sequences, str) else list(map(str, self.sequences))
        unknown = [name for name in names if name not in available]
        if unknown or not names:
            raise UserError(
                f"The dataset {self.name} has no sequence {', '.join(unknown) or '[]'} with dataset.split="
                f"{self.split}. Choose dataset.sequences from: {', '.join(available)}."
            )
        return [available[name] for name in dict.fromkeys(names)]
