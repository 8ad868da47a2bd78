"""Runs the networks' part of the method on a labelled sequence, and notes down their maps with the right answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.table import Table
from jointmc.motion.points import shown_frames
from jointmc.motion.views import grid_of
from jointmc.potentials.scorers import Scorers
from jointmc.training.lessons import Source
from jointmc.training.map_examples import packed
from jointmc.training.map_truth import finder_targets, labelled_frames, objects_in, outliner_targets

MAP_ROLES = ("finder", "outliner")
"""In the order in which a run asks them."""
MOST_CLOSEUPS = 3
"""Of one frame."""


@dataclass(kw_only=True)
class MapRecorder(Scorers):
    role: str
    teach: Callable[[Any], tuple[Array, Array] | None]
    features: list[str] = field(default_factory=list)
    noted: list[Array] = field(default_factory=list)

    def ask(self, role: str, subjects: object, table: Table) -> Array:
        if role == self.role and (taught := self.teach(subjects)):
            self.features = list(table)
            self.noted.append(packed(table, *taught))
        # Nothing that a lesson needs comes after the role that it teaches.
        if role in MAP_ROLES[MAP_ROLES.index(self.role) :]:
            return np.full(next(iter(table.values())).shape, -1, np.float32)
        return super().ask(role, subjects, table)


def map_lesson(source: Source, role: str, scorers: Scorers, most_frames: int) -> MapRecorder:
    labelled = sorted(labelled_frames(source.labels, source.clip.video))
    frames = {labelled[int(place)] for place in np.linspace(0, len(labelled) - 1, most_frames)}
    return (_outliner_lesson if role == "outliner" else _finder_lesson)(source, role, scorers, frames)


def _finder_lesson(source: Source, role: str, scorers: Scorers, frames: set[int]) -> MapRecorder:
    video, points, stages = source.clip.video, source.points, source.stages
    assert points is not None
    shown = shown_frames(points.steps)
    wanted = {int(shown[frame]): frame for frame in frames}

    def teach(frame: int) -> tuple[Array, Array] | None:
        if frame not in wanted:
            return None
        objects = objects_in(source.labels, video, wanted.pop(frame))
        return finder_targets(objects, grid_of(video.width, video.height))

    recorder, backgrounds = MapRecorder(**vars(scorers), role=role, teach=teach), stages.backgrounds(points)
    for window in stages.windows(points):
        stages.seen_in(window, points, backgrounds, recorder)
    return recorder


def _outliner_lesson(source: Source, role: str, scorers: Scorers, frames: set[int]) -> MapRecorder:
    """Labelled boxes tell nothing of outlines."""
    video, objects, taken = source.clip.video, np.empty(0), list[int]()

    def teach(subjects: Any) -> tuple[Array, Array] | None:
        frame, closeup = subjects
        taken.append(frame)
        return outliner_targets(objects, closeup) if taken.count(frame) <= MOST_CLOSEUPS else None

    recorder = MapRecorder(**vars(scorers), role=role, teach=teach)
    if source.labels.regions:
        outliner = source.unaided(recorder).outliner()
        for frame, image in enumerate(video.frames()):
            if frame in frames:
                objects = objects_in(source.labels, video, frame)
                outliner.outline(frame, image, outliner.colours_near(frame))
    return recorder
