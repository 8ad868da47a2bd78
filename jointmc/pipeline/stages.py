"""The cached stages of one sequence. None of them depends on the prior."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections, Links, Proposals
from jointmc.core.files import fingerprint
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.tracks import Tracks
from jointmc.core.video import Clip
from jointmc.detection.single import as_single_boxes
from jointmc.detection.source import detect
from jointmc.features.boxes import Boxes
from jointmc.features.looks import Looks, Masked, describe_looks
from jointmc.graph.builders import LowLevel, onto_nodes
from jointmc.graph.edges import Edges
from jointmc.graph.windows import Window, plan_windows, rows_in
from jointmc.motion.carrying import Carried, carry
from jointmc.motion.points import STEP
from jointmc.motion.tracker import describe_points, track_points
from jointmc.pipeline.backgrounds import Backgrounds
from jointmc.pipeline.cache import Cache, NamedArrays, Stored, Unstored
from jointmc.pipeline.given_points import GivenPoints
from jointmc.pipeline.limits import refuse_if_disk_is_short, windows_at_once
from jointmc.pipeline.method import Method
from jointmc.pipeline.outlining import Outliner
from jointmc.pipeline.scale import at_working_size
from jointmc.pipeline.sightings import SeenWindow, Sightings
from jointmc.pipeline.stored import Detected, Points, WindowEdges
from jointmc.potentials.scorers import Scorers

GRAPH_CODE = ("features", "potentials", "graph", "multicut")
SIGHTING_CODE = (*GRAPH_CODE, "motion", "pipeline/finding.py", "pipeline/sightings.py")
SIGHTING_ROLES = ("foreground", "context_1", "context_2", "finder", "trajectory_pairs", "continuations")


@dataclass(frozen=True)
class Stages:
    clip: Clip
    method: Method
    cached: bool = True
    given: GivenPoints | None = None

    def detect(self) -> Detected:
        clip, method = self.clip, self.method

        def compute() -> NamedArrays:
            proposals = detect(method.detector, method.every, clip, method.scene, method.settings.threads)
            proposals = as_single_boxes(proposals) if method.has_levels else proposals
            fields = vars(proposals.detections) | (vars(proposals.links) if proposals.links else {})
            fields |= {"members": proposals.members, "cross_weight": proposals.cross_weight}
            return [(name, np.asarray(value)) for name, value in fields.items() if value is not None]

        files = fingerprint(method.detector.inputs(clip))
        source = (method.detector, method.every, files)
        inputs = (self._video_identity, clip.video.fps, source, method.scene, method.has_levels)
        entry = self._entry("detections", ("detection", "motion/flow.py"), inputs, compute)
        detections = Detections(*(entry.get(name) for name in Detections.__dataclass_fields__))  # type: ignore[arg-type]
        links = None
        if (kind := entry.get("kind")) is not None:
            links = Links(str(kind), entry["pairs"], entry["features"], tuple(entry["feature_names"].tolist()))
        return Detected(Proposals(detections, entry["members"], links, float(entry["cross_weight"])), entry.key)

    def scaled_to(self, detected: Detected) -> Stages:
        """With the spacing and the size of the flow that suit the video, its boxes and any given trajectories."""
        method = at_working_size(self.method, self.clip.video, detected.proposals.detections)
        if method.given_points is None:
            return replace(self, method=method)
        given = GivenPoints.of(method.given_points, self.clip)
        method = replace(method, settings=replace(method.settings, sampling=given.spacing))
        return replace(self, method=method, given=given)

    def track_points(self) -> Points | None:
        """None for a model that reads no frames."""
        clip, method, settings, given = self.clip, self.method, self.method.settings, self.given
        if not method.has_trajectories:
            return None

        def compute() -> Iterator[tuple[str, Array]]:
            refuse_if_disk_is_short(clip, method)
            steps = np.empty(len(clip.video), STEP)
            if given:
                tracked = describe_points(clip, method.flow, given.trajectories, method.tracker, settings.threads)
            else:
                tracked = track_points(clip, method.flow, settings.sampling, method.tracker, settings.threads)
            for frame, one in enumerate(tracked):
                steps[frame] = one.step
                yield str(frame), one.points
                yield from [(f"{frame}/picture", one.picture)] if one.picture is not None else []
                yield from ((f"{frame}/{name}", array) for name, array in (vars(one.view) if one.view else {}).items())
            yield "steps", steps

        files = fingerprint(method.flow.inputs(clip))
        inputs: tuple[object, ...] = (self._video_identity, method.flow, method.tracker, settings.sampling, files)
        inputs += (given.identity,) if given else ()
        entry = self._entry("trajectories", ("motion",), inputs, compute)
        return Points(entry, entry["steps"], clip.video, settings.sampling)

    def backgrounds(self, points: Points) -> Backgrounds:
        compute = partial(Backgrounds.arrays_of, points.in_detail, points.steps, self.method.settings.threads)
        return Backgrounds(self._entry("backgrounds", ("motion", "pipeline/backgrounds.py"), points.key, compute))

    def describe_boxes(self, detected: Detected, points: Points | None, masked: Masked | None = None) -> Boxes:
        video, high, detections = self.clip.video, self.method.high, detected.proposals.detections
        camera = points.camera() if points else None
        boxes = Boxes(detections, video.fps, camera, length=len(video), every=self.method.every)
        needs_looks = high and high.needs_looks and (self.method.has_levels or not detected.proposals.links)
        if not (points and needs_looks and len(detections)):
            return boxes

        def compute() -> NamedArrays:
            tracked = map(points.in_frame, range(len(video)))
            return vars(
                describe_looks(
                    detections, masked, points.in_detail, tracked, points.sampling, self.method.settings.threads
                )
            ).items()

        entry = self._entry("looks", ("features/looks.py", "features/spatial.py"), (detected.key, points.key), compute)
        return replace(boxes, looks=Looks(*(entry[name] for name in Looks.__dataclass_fields__)))

    def with_carried(self, boxes: Boxes, detected: Detected, points: Points | None) -> Boxes:
        """Where the points on each box go: what the cross edges tell the levels over the boxes."""
        if not (points and len(boxes) and self.method.has_levels):
            return boxes
        if not self.method.has_cross_edges:
            return replace(boxes, shares_trajectories=False)
        size = self.clip.video.width, self.clip.video.height
        one_way = partial(carry, boxes.detections, points.lab, points.flow, len(self.clip.video), size)

        def compute() -> NamedArrays:
            yield "moves", np.stack(list(ordered_map(one_way, (-1, 1), self.method.settings.threads)), axis=1)

        entry = self._entry("carried", ("motion/carrying.py",), (detected.key, points.key), compute)
        return replace(boxes, carried=Carried(entry["moves"], size))

    def window_edges(self, detected: Detected, points: Points, scorers: Scorers) -> WindowEdges:
        """The trajectory edges and the cross edges of every window."""
        method, windows = self.method, self.windows(points)

        def compute() -> NamedArrays:
            built = self._in_windows(lambda one: self.edges_in(one, detected, points, scorers), windows, "graph")
            for index, arrays in enumerate(built):
                yield from WindowEdges.named(index, arrays)

        inputs = (points.key, detected.key, method.low, method.cross, windows, scorers.identity)
        return WindowEdges(windows, self._scored_entry("trajectory-edges", GRAPH_CODE, inputs, compute, scorers))

    def sightings(self, points: Points, scorers: Scorers) -> Sightings:
        """The video's own regions. Its entry also holds the `WindowEdges` that go with them."""
        windows, backgrounds = self.windows(points), self.backgrounds(points)

        def compute() -> NamedArrays:
            seen = self._in_windows(lambda one: self.seen_in(one, points, backgrounds, scorers), windows, "objects")
            return Sightings.arrays_of(seen, points.steps["cut"])

        assert self.method.finding is not None
        inputs = (backgrounds.entry.key, self.method.finding.trajectories, windows, scorers.identity_of(SIGHTING_ROLES))
        return Sightings(self._scored_entry("sightings", SIGHTING_CODE, inputs, compute, scorers))

    def box_outliner(self, tracks: Tracks, points: Points, scorers: Scorers) -> Outliner:
        """For tracks of a detector's boxes. What moves in the video is one of its cues."""
        sightings, boxed = self.sightings(points, scorers), np.ones(len(tracks), bool)
        no_ids, threads = np.zeros(len(sightings.regions), np.int32), self.method.settings.threads
        return Outliner(tracks, boxed, no_ids, points, self.backgrounds(points), sightings, scorers, threads)

    def seen_in(self, window: Window, points: Points, backgrounds: Backgrounds, scorers: Scorers) -> SeenWindow:
        assert self.method.finding is not None
        at_once = min(windows_at_once(self.clip, self.method), len(self.windows(points)))
        threads = max(self.method.settings.threads // at_once, 1)
        return SeenWindow.of(window, points, backgrounds, self.method.finding.trajectories, scorers, threads)

    def windows(self, points: Points) -> list[Window]:
        return plan_windows(points.camera().shots, self.clip.video.fps, self.method.windows)

    def edges_in(self, window: Window, detected: Detected, points: Points, scorers: Scorers) -> dict[str, Array]:
        method, motion, proposals = self.method, points.motion_in(window.frames), detected.proposals
        rows = rows_in(proposals.detections.frames, window.frames)
        detections = proposals.detections.select(np.arange(rows.start, rows.stop))
        detections = replace(detections, frames=detections.frames - np.int32(window.frames.start))
        low, cross = LowLevel(Edges.empty()), Edges.empty()
        if method.low and len(motion.trajectories):
            low = method.low.build(motion, scorers)
        if method.cross and len(detections) and len(motion.trajectories):
            cross = method.cross.build(motion, low, detections, scorers)
            cross = onto_nodes(replace(cross, pairs=cross.pairs + np.array([0, rows.start], np.int32)), proposals)
        return WindowEdges.arrays_of(motion, low, cross)

    @property
    def _video_identity(self) -> tuple[object, ...]:
        video = self.clip.video
        return video.identity, video.width, video.height, video.whole_length, video.selection

    def _in_windows[T](self, work: Callable[[Window], T], windows: list[Window], stage: str) -> Iterator[T]:
        done = ordered_map(work, windows, windows_at_once(self.clip, self.method), ahead=0)
        return iter(progress(done, f"{self.clip.name}: {stage}", len(windows), "window"))

    def _scored_entry(
        self, stage: str, code: tuple[str, ...], inputs: object, compute: Callable[[], NamedArrays], scorers: Scorers
    ) -> Stored:
        """Keeps the roles that it asks, so that a cached run knows whether one of them saw this video."""

        def with_roles() -> NamedArrays:
            before = set(scorers.asked)
            yield from compute()
            yield "roles", np.array(sorted(scorers.asked - before), str)

        entry = self._entry(stage, code, inputs, with_roles)
        scorers.asked.update(entry["roles"].tolist())
        return entry

    def _entry(self, stage: str, code: tuple[str, ...], inputs: object, compute: Callable[[], NamedArrays]) -> Stored:
        settings = self.method.settings
        if not self.cached:
            return Unstored(compute())
        return Cache(settings.cache_dir, settings.cache_limit).entry(stage, code, inputs, compute)
