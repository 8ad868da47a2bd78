"""A lesson runs a part of the method on labelled material once, and so gives tables for all roles in it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from jointmc.core.detections import Detections, Proposals
from jointmc.core.labels import Labels
from jointmc.core.video import Clip
from jointmc.decode.tracks import tracks_of
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.graph.edges import Edges
from jointmc.graph.levels import judged
from jointmc.graph.windows import Window
from jointmc.pipeline.method import Method
from jointmc.pipeline.stages import Stages
from jointmc.pipeline.stored import Detected, Points
from jointmc.pipeline.unaided import Unaided
from jointmc.potentials.recognition import Content, marks_of, marks_of_labels
from jointmc.potentials.scorers import Scorers
from jointmc.training.box_teacher import BoxTeacher
from jointmc.training.examples import Recorder, Teach
from jointmc.training.point_teacher import PointTeacher
from jointmc.training.region_teacher import RegionTeacher
from jointmc.training.simulation import generated_paths
from jointmc.training.variants import Variant, varied

MOST_WINDOWS = 2
"""A long sequence gives trajectory examples from this many windows."""
SIMULATED_WEIGHT = 0.35
"""Real detections decide."""

POINT_ROLES = (
    "foreground",
    "context_1",
    "context_2",
    "trajectory_pairs",
    "continuations",
    "cross_templates",
    "cross_masks",
)
BOX_ROLES = (
    *("pairs", "links", "looks", "rivals", "boxes", "switches", "smoothing"),
    *("meetings", "detours", "followed"),
    *("logistic_edges", "tracklets_pairs", "matches_pairs"),
)

OBJECT_ROLES = ("parts", "objects", "tracks")

RecorderFor = Callable[[Teach], Recorder]


@dataclass(frozen=True)
class Source:
    """One labelled sequence under one method."""

    clip: Clip
    labels: Labels
    method: Method
    detected: Detected
    points: Points | None
    boxes: Boxes
    weight: float = 1.0
    copies: float = 1.0
    tells_apart: bool = True
    """False for masks that give several objects one value."""
    is_generated: bool = False
    known_as: Content | None = None
    """The real video that a rendered one stands for."""

    @staticmethod
    def of(clip: Clip, labels: Labels, method: Method) -> Source:
        detected = Stages(clip, method).detect()
        stages = Stages(clip, method).scaled_to(detected)
        points = stages.track_points()
        boxes = stages.with_carried(stages.describe_boxes(detected, points), detected, points)
        return Source(clip, labels, stages.method, detected, points, boxes)

    @property
    def stages(self) -> Stages:
        return Stages(self.clip, self.method)

    @property
    def is_unaided(self) -> bool:
        return self.method.finds_objects_in(self.clip)

    def unaided(self, scorers: Scorers) -> Unaided:
        assert self.points is not None
        return Unaided(self.stages, self.points, self.stages.sightings(self.points, scorers), scorers)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Covers all that its tables depend on."""
        digest, method, regions = hashlib.sha256(), self.method, self.labels.regions
        for part in filter(None, (self.labels.tracks, self.labels.unscored)):
            digest.update(
                b"".join(np.ascontiguousarray(column).data for column in vars(part).values() if column is not None)
            )
        for frame in regions.frames if regions else ():
            digest.update(np.ascontiguousarray(regions.load(frame).regions).data)  # type: ignore[union-attr]
        builders = (method.low, method.high, method.cross, method.finding, method.cutting, method.tracks)
        return self.detected.key, self.points and self.points.key, digest.hexdigest(), builders, self.tells_apart

    def content(self) -> Content:
        return self.known_as or content_of(self.clip, self.labels, self.boxes.detections)


def content_of(clip: Clip, labels: Labels, found: Detections) -> Content:
    marks = [marks_of(clip.video, found.frames, found.boxes), *marks_of_labels(clip.video, labels.tracks)]
    return Content.of(clip.name, clip.video, marks)


@dataclass(frozen=True)
class Lesson:
    source: Source | None
    """None for generated paths."""
    weight: float
    identity: object
    """Together with the source's content, this decides its tables."""
    run: Callable[[RecorderFor], None]


def lessons_of(source: Source, variants: int, simulations: int, wanted: Sequence[bool]) -> Iterator[Lesson]:
    """`wanted` says whether to teach the roles of boxes, of points and of objects."""
    of_boxes, of_points, of_objects = wanted
    method, whole = source.method, Variant(source.boxes, source.labels)
    if of_boxes and source.labels.tracks and method.high:
        proposals = source.detected.proposals
        if len(source.boxes):
            yield Lesson(source, source.weight, "boxes", partial(_box_lesson, method, whole, proposals))
        for number in range(round(variants * source.copies) * (len(source.boxes) > 0) * (proposals.links is None)):
            yield Lesson(source, source.weight, ("variant", number), partial(_varied_lesson, method, whole, False))
        for number in range(simulations * (source.points is None) * (proposals.links is None)):
            yield Lesson(source, SIMULATED_WEIGHT, ("simulation", number), partial(_varied_lesson, method, whole, True))
    if of_points and source.points:
        windows = source.stages.windows(source.points)
        for window in windows[:: -(-len(windows) // MOST_WINDOWS)]:
            yield Lesson(source, source.weight, window, partial(_point_lesson, source, window))
    if of_objects and source.is_unaided:
        yield Lesson(source, source.weight, "objects", partial(_object_lesson, source))


def generated_lessons(method: Method, count: int) -> Iterator[Lesson]:
    def run(recorder_for: RecorderFor) -> None:
        random = recorder_for(lambda *_: None).random
        source = Variant(
            Boxes(Detections.empty(), int(random.choice([15, 25, 30, 60]))), Labels(generated_paths(random))
        )
        _varied_lesson(method, source, True, recorder_for)

    return (Lesson(None, SIMULATED_WEIGHT, ("generated", number, method.high), run) for number in range(count))


def _varied_lesson(method: Method, source: Variant, simulate: bool, recorder_for: RecorderFor) -> None:
    variant = varied(source, recorder_for(lambda *_: None).random, simulate)
    if len(variant.boxes) and variant.labels.tracks:
        _box_lesson(method, variant, Proposals.of_boxes(variant.boxes.detections), recorder_for)


def _box_lesson(method: Method, variant: Variant, proposals: Proposals, recorder_for: RecorderFor) -> None:
    boxes, recorder = variant.boxes, recorder_for(BoxTeacher(variant.labels, variant.boxes.detections))
    groups = method.group_boxes(proposals, boxes, recorder)
    chains = groups.chains
    if chains is None:
        edges = Edges(groups.edges.pairs, method.cutting.high_costs(groups.edges.costs))
        chains = Chains.of_clusters(proposals, method.cutting.solve(edges, len(proposals.members)).labels)[0]
    if len(chains):
        known = groups.known or judged(boxes, chains, recorder)
        tracks_of(boxes, chains, np.arange(len(chains)), known, recorder, method.tracks)


def _point_lesson(source: Source, window: Window, recorder_for: RecorderFor) -> None:
    assert source.points is not None
    recorder = recorder_for(PointTeacher(source.labels, window.frames))
    source.stages.edges_in(window, source.detected, source.points, recorder)


def _object_lesson(source: Source, recorder_for: RecorderFor) -> None:
    unaided = source.unaided(recorder_for(lambda *_: None))
    teacher = RegionTeacher(source.labels, source.clip.video, unaided.sightings, source.tells_apart)
    replace(unaided, scorers=recorder_for(teacher)).find_objects()
