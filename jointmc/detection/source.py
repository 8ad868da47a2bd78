"""The interface of a detector source, and the steps that all sources of boxes share."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from jointmc.core.detections import Detections, Proposals
from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.detection.classes import Wanted, keep_classes, names_of, unknown_among, with_classes_of
from jointmc.detection.nodes import drop_unusable, prepare
from jointmc.detection.sam import Sam
from jointmc.detection.scene import Scene
from jointmc.formats.class_lists import ClassList, read_class_list
from jointmc.formats.detections import read_detections
from jointmc.formats.embeddings import SUFFIXES
from jointmc.formats.folders import file_named, file_of_sequence
from jointmc.formats.frame_names import Numbering
from jointmc.formats.yolo_names import description_file

log = logging.getLogger(__name__)

STORED_SUFFIXES = (".json", ".txt", ".csv")
"""JSON comes first, because it may hold masks."""


class Source(Protocol):
    def inputs(self, clip: Clip) -> list[Path]:
        """The files, other than frames, that `detect` will read. They enter the cache key."""

    def detect(self, clip: Clip, scene: Scene, threads: int) -> Proposals: ...


@dataclass(frozen=True)
class NoDetector:
    def inputs(self, clip: Clip) -> list[Path]:
        return []

    def detect(self, clip: Clip, scene: Scene, threads: int) -> Proposals:
        return prepare(Detections.empty(), clip.video, scene)


@dataclass(frozen=True)
class BoxSource:
    """Reads stored detections. A subclass that overrides `find` computes them when none are stored."""

    name: str
    stored_as: tuple[str, ...]
    """The names, without suffix, that are tried in the sequence's `det/` folder."""
    path: str | None
    first_frame: Literal[0, 1] | None = field(default=None, kw_only=True)
    classes: Wanted = field(default=None, kw_only=True)
    embeddings: str | None = field(default=None, kw_only=True)
    threshold: float | None
    confident: float | None
    masks: Literal["auto", "template", "sam", "stored"]
    sam: Sam
    device: str | None

    def inputs(self, clip: Clip) -> list[Path]:
        stored = self.stored(clip)
        if stored is None:
            return []
        class_names = description_file(stored) if stored.is_dir() else stored.with_name("labels.txt")
        return files_at(stored) + [file for file in (class_names, self._embeddings_of(clip)) if file and file.is_file()]

    def detect(self, clip: Clip, scene: Scene, threads: int) -> Proposals:
        found = self.with_masks(self.boxes(clip, scene, threads), clip, scene, threads)
        return prepare(found, clip.video, scene)

    def find(self, clip: Clip, scene: Scene, threads: int) -> Detections:
        raise UserError(f"{clip.name} has no detections for detector={self.name}. {self.how_to_store(clip)}")

    def masks_of_found(self, scene: Scene) -> str:
        """What `masks=auto` means for the output of `find`."""
        return "stored"

    def classes_of_found(self, clip: Clip) -> ClassList:
        """The classes that `find` can give."""
        raise UserError(
            f"detector.classes is set, but detector={self.name} has no boxes with classes for {clip.name}. "
            f"Remove the option, or give such boxes. {self.how_to_store(clip)}"
        )

    def boxes(self, clip: Clip, scene: Scene, threads: int) -> Detections:
        """The usable boxes that pass the threshold and are of a wanted class: the stored ones, or else `find`'s."""
        stored = self.stored(clip)
        if stored is None:
            if self.embeddings:
                raise UserError(f"embeddings= needs a table of stored boxes. {self.how_to_store(clip)}")
            found = self._found(clip, scene, threads)
        else:
            log.info("%s: reading detections from %s", clip.name, stored)
            numbering = Numbering(self.first_frame, "detector.first_frame")
            found = read_detections(stored, clip.video, numbering, self._embeddings_of(clip))
            found = self._of_wanted_classes(found, stored, clip)
        return self._above_threshold(drop_unusable(found, clip.video), clip, scene)

    def with_masks(self, found: Detections, clip: Clip, scene: Scene, threads: int) -> Detections:
        """The masks that `masks` asks for; none where a template is to stand for them."""
        usual = "stored" if self.stored(clip) else self.masks_of_found(scene)
        masks = usual if self.masks == "auto" else self.masks
        if masks == "sam":
            return self.sam.with_masks(found, clip.video, self.device, threads)
        if masks == "stored" and found.masks is not None:
            return found
        log.info("%s: a template stands for each box's mask", clip.name)
        return replace(found, masks=None, mask_ids=None)

    def least_score(self, scene: Scene) -> float | None:
        if self.threshold is None and scene.confident_only:
            return self.confident
        return self.threshold

    def stored(self, clip: Clip) -> Path | None:
        if self.path is None:
            return file_named(clip.folder / "det", self.stored_as, STORED_SUFFIXES) if clip.folder else None
        path = Path(self.path).expanduser()
        if not path.exists():
            raise UserError(f"detector.path={path} does not exist.")
        return file_named(path, [clip.name], STORED_SUFFIXES) or path

    def how_to_store(self, clip: Clip) -> str:
        option = "detector.path=PATH (MOTChallenge rows, COCO results or a folder of YOLO labels)"
        if clip.folder is None or not self.stored_as:
            return f"Name stored detections with {option}."
        return f"Store them as {clip.folder / 'det' / self.stored_as[-1]}.txt or .json, or set {option}."

    def _embeddings_of(self, clip: Clip) -> Path | None:
        return file_of_sequence("embeddings", self.embeddings, clip.name, SUFFIXES) if self.embeddings else None

    def _found(self, clip: Clip, scene: Scene, threads: int) -> Detections:
        if self.classes is None:
            return self.find(clip, scene, threads)
        known, source = self.classes_of_found(clip), f"detector={self.name}"
        names_of(self.classes, known, source)  # Refuses an unknown class before the search, which is slow.
        return keep_classes(self.find(clip, scene, threads), self.classes, known, source)

    def _of_wanted_classes(self, found: Detections, stored: Path, clip: Clip) -> Detections:
        if self.classes is None:
            return found
        known = with_classes_of(found, read_class_list(stored))
        # A table lists no classes, so one that this sequence lacks may show only in the detector's other files.
        for other in self._stored_for_others(stored, clip):
            if not known or not unknown_among(self.classes, known):
                break
            with suppress(UserError):  # A bad file fails its own sequence.
                known |= read_class_list(other)
        return keep_classes(found, self.classes, known, str(stored))

    def _stored_for_others(self, stored: Path, clip: Clip) -> list[Path]:
        if self.path is None:
            return sorted(stored.absolute().parents[2].glob(f"*/det/{stored.name}"))
        one_for_each_sequence = stored != Path(self.path).expanduser()
        return sorted(stored.parent.glob(f"*{stored.suffix}")) if one_for_each_sequence else []

    def _above_threshold(self, found: Detections, clip: Clip, scene: Scene) -> Detections:
        least = self.least_score(scene)
        kept = found if least is None else found.select(found.scores >= np.float32(least))
        if not len(kept):
            cause = f"none of {len(found)} reaches detector.threshold={least}" if len(found) else "none found"
            log.warning("%s has no detections: %s.", clip.name, cause)
        return kept


@dataclass(frozen=True)
class StoredIfAny(BoxSource):
    """Reads stored detections, and leaves a sequence without any to motion alone."""

    def detect(self, clip: Clip, scene: Scene, threads: int) -> Proposals:
        if has_detector(self, clip):
            return super().detect(clip, scene, threads)
        return NoDetector().detect(clip, scene, threads)


def detect(source: Source, every: int, clip: Clip, scene: Scene, threads: int) -> Proposals:
    """A source that is to skip frames sees a video of the others alone."""
    searched = replace(clip.video, selection=clip.video.selection[::every])
    proposals = source.detect(replace(clip, video=searched), scene, threads)
    return replace(proposals, detections=replace(proposals.detections, frames=proposals.detections.frames * every))


def has_detector(source: Source, clip: Clip) -> bool:
    """False where the clip's objects are to be found by motion alone. A detector that finds nothing is still one."""
    if isinstance(source, StoredIfAny):
        # Motion needs frames and knows no classes. There, `detect` names the missing boxes.
        return source.stored(clip) is not None or not clip.video.has_frames or source.classes is not None
    return not isinstance(source, NoDetector)


def files_at(path: Path) -> list[Path]:
    """The file itself, or the files of the folder."""
    return sorted(file for file in path.iterdir() if file.is_file()) if path.is_dir() else [path]
