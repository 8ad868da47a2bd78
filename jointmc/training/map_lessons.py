"""Runs the networks' part of the method on a labelled sequence, and notes down their maps with the right answers."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import from_corners, to_corners
from jointmc.core.images import size_of
from jointmc.features.closeups import Surroundings, grid_cues
from jointmc.features.table import Table
from jointmc.motion.views import grid_of
from jointmc.pipeline.outlining import COLOUR_FRAMES, ColourModels, Outliner
from jointmc.potentials.scorers import Scorers
from jointmc.training.lessons import Source
from jointmc.training.map_examples import packed
from jointmc.training.map_truth import boxes_of_regions, finder_targets, labelled_frames, objects_in, outliner_targets
from jointmc.training.truth import NOBODY

MAP_ROLES = ("finder", "outliner", "box_outliner")
"""In the order in which a run asks them."""
MOST_CLOSEUPS = 3
"""Of one frame."""
BOX_ERRORS = (0, 0.01, 0.02, 0.04, 0.07)
"""Of each side of a box, as shares of its size."""
STILL_SHARE = 0.25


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
    lessons = dict(zip(MAP_ROLES, (_finder_lesson, _outliner_lesson, _box_outliner_lesson), strict=True))
    return lessons[role](source, role, scorers, frames)


def _finder_lesson(source: Source, role: str, scorers: Scorers, frames: set[int]) -> MapRecorder:
    video, points, stages = source.clip.video, source.points, source.stages
    assert points is not None
    wanted = {int(points.shown[frame]): frame for frame in frames}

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
    recorder = MapRecorder(**vars(scorers), role=role, teach=lambda _: None)
    # Labelled boxes tell nothing of outlines.
    if source.labels.regions:
        outliner = source.unaided(recorder).outliner()
        _outline(source, dict.fromkeys(frames, outliner), recorder, lambda objects, _: objects > NOBODY)
    return recorder


def _box_outliner_lesson(source: Source, role: str, scorers: Scorers, frames: set[int]) -> MapRecorder:
    """The boxes are the labelled objects', as a detector would miss them. Some frames are shown without motion."""
    recorder = MapRecorder(**vars(scorers), role=role, teach=lambda _: None)
    if source.labels.regions and source.tells_apart:
        random = np.random.default_rng(zlib.crc32(source.clip.name.encode()))
        tracks, unaided = boxes_of_regions(source.labels, source.clip.video), source.unaided(recorder)
        errors = random.normal(size=tracks.boxes.shape) * random.choice(BOX_ERRORS, (len(tracks), 1))
        corners = to_corners(tracks.boxes) + errors * np.tile(tracks.boxes[:, 2:], 2)
        moving = unaided.stages.box_outliner(tracks.with_columns(boxes=from_corners(corners)), unaided.points, recorder)
        still = _StillOutliner(**{one.name: getattr(moving, one.name) for one in fields(moving)})
        outliners = {frame: still if random.random() < STILL_SHARE else moving for frame in sorted(frames)}
        _outline(source, outliners, recorder, np.equal)
    return recorder


class _StillOutliner(Outliner):
    """Sees each frame as if nothing in it had ever moved."""

    def belief(self, frame: int) -> Array:
        return np.zeros_like(super().belief(frame))

    def surroundings(self, frame: int, image: Image, claims: Array) -> Surroundings:
        real, no_step = super().surroundings(frame, image, claims), (None, self.points.steps[frame])
        grids = grid_cues(self.belief(frame), claims, no_step, no_step, size_of(image))
        return Surroundings(image, grids, real.plate and (image, *real.plate[1:]))


def _outline(
    source: Source, outliners: dict[int, Outliner], recorder: MapRecorder, is_own: Callable[[Array, int], Array]
) -> None:
    """`is_own` tells from the labelled objects and a track's id which pixels are to be outlined."""
    video, objects, taken = source.clip.video, np.empty(0), list[int]()

    def teach(subjects: Any) -> tuple[Array, Array] | None:
        frame, closeup, label = subjects
        taken.append(frame)
        near = objects[closeup.pixels]
        return outliner_targets(is_own(near, label), near, closeup) if taken.count(frame) <= MOST_CLOSEUPS else None

    recorder.teach, colours = teach, dict[tuple[type, int], ColourModels]()
    for frame, image in enumerate(video.frames()):
        if outliner := outliners.get(frame):
            objects, block = objects_in(source.labels, video, frame), (type(outliner), frame // COLOUR_FRAMES)
            colours[block] = colours.get(block) or outliner.colours_near(frame)
            outliner.outline(frame, image, colours[block])
