"""Writes and scores one sequence's result. The dense masks are computed once for all their uses."""

import glob
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Literal

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import Labels
from jointmc.core.progress import progress
from jointmc.core.video import Clip, Video
from jointmc.experiment.results.run_folder import RunFolder
from jointmc.experiment.results.summary import Outcome
from jointmc.formats.coco_export import coco_writer
from jointmc.formats.cvat import write_cvat
from jointmc.formats.freiburg import write_trajectories
from jointmc.formats.label_maps import write_label_map
from jointmc.formats.mot import write_tracks
from jointmc.formats.track_table import write_object_table, write_track_table
from jointmc.metrics.scoring import Scores, score_sequence
from jointmc.pipeline.result import Result

Format = Literal["coco", "cvat"]
TakesMask = Callable[[Array], None]


@dataclass(frozen=True)
class ExportSettings:
    masks: bool
    overlay: bool
    report: bool
    all_boxes: bool
    graph: bool
    formats: tuple[Format, ...] | Format = ()

    def wants(self, name: Format) -> bool:
        return name == self.formats or (not isinstance(self.formats, str) and name in self.formats)

    def planned(self, stems: Iterable[str]) -> list[str]:
        """Globs of the files that a run of these sequences may write."""
        wanted = {
            "tracks/{}.txt": True,
            "tables/{}.csv": True,
            "tables/{}.objects.csv": True,
            "coco/{}.json": self.wants("coco"),
            "cvat/{}.zip": self.wants("cvat"),
            "trajectories/{}.dat": True,
            "masks/{}/*.png": self.masks,
            "overlay/{}.mp4": self.overlay,
            "graphs/{}*.npz": self.graph,
        }
        per_sequence = [name.format(glob.escape(stem)) for stem in stems for name in wanted if wanted[name]]
        return per_sequence + ["report.html"] * self.report


@dataclass(frozen=True)
class SequenceExport:
    settings: ExportSettings
    folder: RunFolder
    stem: str
    clip: Clip
    labels: Labels
    result: Result

    def finish(self, interrupted: Event) -> tuple[Outcome, Scores]:
        result, started = self.result, time.perf_counter()
        with self.folder.staged() as stage:
            write_tracks(stage / f"tracks/{self.stem}.txt", result.tracks, self.clip.video)
            write_track_table(stage / f"tables/{self.stem}.csv", result.tracks, self.clip.video)
            write_object_table(stage / f"tables/{self.stem}.objects.csv", result.tracks, self.clip.video)
            if self.settings.wants("cvat"):
                write_cvat(stage / f"cvat/{self.stem}.zip", result.tracks, self.clip.video)
            if result.segmentation:
                path = stage / f"trajectories/{self.stem}.dat"
                write_trajectories(path, result.segmentation, self.clip.video)
            if self.settings.graph:
                self.write_graphs(stage / "graphs")
        with self.folder.staged() as stage, ExitStack() as stack:
            takers, masks = [stack.enter_context(writer) for writer in self.mask_takers(stage)], None
            # VSB100's metrics are defined on masks alone.
            if result.masks and (self.settings.masks or self.settings.wants("coco") or self.labels.annotations):
                masks = stack.enter_context(closing(self.exported(result.masks(), stage, takers, interrupted)))
            scores = score_sequence(self.labels, self.clip.video, result.tracks, result.segmentation, masks)
        seconds = result.stage_seconds | {"export": time.perf_counter() - started}
        counts = result.tracks.class_counts()
        outcome = Outcome(scores.figures(), result.energies, seconds, sum(counts.values()), result.fitted_on_this)
        return replace(outcome, class_counts=counts), scores

    def mask_takers(self, stage: Path) -> Iterator[AbstractContextManager[TakesMask]]:
        if self.has_overlay:
            yield self.overlay(stage)
        if self.settings.wants("coco"):
            yield coco_writer(stage / f"coco/{self.stem}.json", self.result.tracks, self.clip.video)

    @property
    def has_overlay(self) -> bool:
        return self.settings.overlay and self.clip.video.has_frames

    def overlay(self, stage: Path) -> AbstractContextManager[TakesMask]:
        from jointmc.report.marks import marks_of
        from jointmc.report.overlay import cluster_boxes, open_overlay

        result = self.result
        members = cluster_boxes(result.detections, result.detection_ids) if self.settings.all_boxes else None
        path, marks = stage / overlay_name(self.stem), marks_of(result.tracks, self.labels, self.clip.video)
        return open_overlay(path, self.clip.video, result.tracks, result.segmentation, members, marks)

    def exported(
        self, masks: Iterator[Array], stage: Path, takers: list[TakesMask], interrupted: Event
    ) -> Generator[Array]:
        names = mask_names(self.clip.video)
        for name, mask in zip(names, progress(masks, f"{self.clip.name}: masks", len(names)), strict=True):
            if interrupted.is_set():
                raise KeyboardInterrupt
            if self.settings.masks:
                write_label_map(stage / "masks" / self.stem / name, mask)
            for take in takers:
                take(mask)
            yield mask

    def write_graphs(self, folder: Path) -> None:
        folder.mkdir()
        for window, arrays in enumerate(self.result.graphs()):
            suffix = f".{window}" if self.result.window_count > 1 else ""
            np.savez(folder / f"{self.stem}{suffix}.npz", allow_pickle=False, **arrays)


def overlay_name(stem: str) -> str:
    return f"overlay/{stem}.mp4"


def mask_names(video: Video) -> list[str]:
    """A mask is named after its frame's image, or else by its frame number in the tracks."""
    stems = [Path(name).stem for name in video.frame_names]
    if len(set(stems)) < video.whole_length:
        return [f"{frame + 1:06d}.png" for frame in video.selection]
    return [f"{stems[frame]}.png" for frame in video.selection]
