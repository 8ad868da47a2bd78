"""The cached stages of one sequence. Only the detection edges, which are quick, depend on the prior."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections, Links, Proposals
from jointmc.core.files import fingerprint
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.trajectories import Trajectories
from jointmc.core.video import Clip
from jointmc.graph.edges import Edges
from jointmc.graph.evidence import BoxEvidence
from jointmc.graph.looks import Looks, describe_looks
from jointmc.graph.models import Models
from jointmc.graph.potentials import HighPotential, LowLevel, SourceLinks, onto_nodes
from jointmc.motion.points import STEP, Motion, gather
from jointmc.motion.tracker import track_points
from jointmc.pipeline.cache import Cache, Entry, NamedArrays, Unstored
from jointmc.pipeline.limits import refuse_if_disk_is_short, windows_at_once
from jointmc.pipeline.method import Method
from jointmc.pipeline.windows import Window, plan_windows, rows_in

Stored = Entry | Unstored
GRAPH_CODE = ("graph", "multicut", "pipeline/windows.py")


@dataclass(frozen=True)
class WindowPoints:
    """A window's trajectories, whose frames count from its first."""

    trajectories: Trajectories
    ids: Array
    """A trajectory has the same id in every window."""
    foreground: Array | None


@dataclass(frozen=True)
class Stages:
    clip: Clip
    method: Method
    models: Models
    cached: bool = True

    @cached_property
    def proposals(self) -> Proposals:
        entry = self._detections
        detections = Detections(*(entry.get(name) for name in Detections.__dataclass_fields__))  # type: ignore[arg-type]
        links = None
        if (kind := entry.get("kind")) is not None:
            links = Links(str(kind), entry["pairs"], entry["features"], tuple(entry["feature_names"].tolist()))
        return Proposals(detections, entry["members"], links, float(entry["cross_weight"]))

    @cached_property
    def steps(self) -> Array:
        """What the trajectory stage found of each frame; a still camera for a model that reads no frames."""
        return self._points["steps"] if self.method.has_trajectories else np.zeros(len(self.clip.video), STEP)

    @cached_property
    def evidence(self) -> BoxEvidence:
        video, steps, high = self.clip.video, self.steps, self.high_potential
        looks = None
        if self.method.has_trajectories and high and high.needs_looks and len(self.proposals.detections):
            looks = Looks(*(self._looks[name] for name in Looks.__dataclass_fields__))
        shots = np.cumsum(steps["cut"]) - steps["cut"]
        camera = np.cumsum(steps["shift"], axis=0, dtype=np.float64) - steps["shift"]
        return BoxEvidence(
            self.proposals, video.fps, shots, camera, looks, self.method.scene.upright, self.method.high_shift
        )

    @cached_property
    def high_potential(self) -> HighPotential | None:
        high, links = self.method.high, self.proposals.links
        return SourceLinks(links.kind) if high and links else high

    @cached_property
    def high_edges(self) -> Edges:
        if not (self.high_potential and len(self.proposals.members)):
            return Edges.empty()
        high, seen = self.high_potential, self.method.has_trajectories and self._points.key
        entry = self._fitted_entry(
            "detection-edges",
            (self._detections.key, seen, high, self.clip.video.fps, self.method.high_shift),
            lambda: vars(high.build(self.evidence, self.models)).items(),
        )
        return Edges(entry["pairs"], entry["costs"])

    @cached_property
    def windows(self) -> list[Window]:
        if not self.method.has_trajectories:
            return [Window(*[range(len(self.clip.video))] * 3)]
        return plan_windows(self.evidence.shots, self.clip.video.fps, self.method.windows)

    def window_points(self, index: int) -> WindowPoints:
        entry = self.window_entry
        starts, offsets, points, ids = (entry[f"{index}/{n}"] for n in ("starts", "offsets", "points", "ids"))
        return WindowPoints(Trajectories(starts, offsets, points), ids, entry.get(f"{index}/foreground"))

    def window_edges(self, index: int) -> tuple[Edges, Edges]:
        """The low edges, and the cross edges to the sequence's detection nodes."""
        entry = self.window_entry
        low, cross = (Edges(entry[f"{index}/{n}_pairs"], entry[f"{index}/{n}_costs"]) for n in ("low", "cross"))
        return low, cross

    def motion_of(self, window: Window) -> Motion:
        video, frames = self.clip.video, window.frames
        points = [self._points[str(frame)] for frame in frames]
        steps = self.steps[frames.start : frames.stop]
        return gather(points, steps, video.width, video.height, self.method.settings.sampling)

    def detections_in(self, frames: range) -> tuple[range, Detections]:
        """Their rows, and the detections with frames that count from the first of `frames`."""
        rows = rows_in(self.proposals.detections.frames, frames)
        detections = self.proposals.detections.select(np.arange(rows.start, rows.stop))
        return rows, replace(detections, frames=detections.frames - np.int32(frames.start))

    @cached_property
    def window_entry(self) -> Stored:
        method = self.method

        def arrays_of(window: Window) -> dict[str, Array]:
            motion, (rows, detections) = self.motion_of(window), self.detections_in(window.frames)
            low, cross = LowLevel(Edges.empty()), Edges.empty()
            if method.low and len(motion.trajectories):
                low = method.low.build(motion, self.models)
            if method.cross and len(detections) and len(motion.trajectories):
                cross = method.cross.build(motion, low, detections, self.models)
                cross = onto_nodes(
                    replace(cross, pairs=cross.pairs + np.array([0, rows.start], np.int32)), self.proposals
                )
            arrays = vars(motion.trajectories) | {"ids": motion.ids}
            arrays |= {f"low_{name}": array for name, array in vars(low.edges).items()}
            arrays |= {f"cross_{name}": array for name, array in vars(cross).items()}
            return arrays if low.foreground is None else arrays | {"foreground": low.foreground}

        def compute() -> Iterator[tuple[str, Array]]:
            built = ordered_map(arrays_of, self.windows, windows_at_once(self.clip, method), ahead=0)
            for index, arrays in enumerate(progress(built, f"{self.clip.name}: graph", len(self.windows), "window")):
                yield from ((f"{index}/{name}", array) for name, array in arrays.items())

        frames = [window.frames for window in self.windows]
        inputs = (self._points.key, self._detections.key, method.low, method.cross, frames)
        return self._fitted_entry("trajectory-edges", inputs, compute)

    @cached_property
    def _detections(self) -> Stored:
        clip, method = self.clip, self.method

        def compute() -> NamedArrays:
            proposals = method.detector.detect(clip, method.scene, method.settings.threads)
            fields = vars(proposals.detections) | (vars(proposals.links) if proposals.links else {})
            fields |= {"members": proposals.members, "cross_weight": proposals.cross_weight}
            return [(name, np.asarray(value)) for name, value in fields.items() if value is not None]

        files = fingerprint(method.detector.inputs(clip))
        inputs = (self._video_identity, clip.video.fps, method.detector, method.scene, files)
        return self._entry("detections", ("detection", "motion/flow.py"), inputs, compute)

    @cached_property
    def _points(self) -> Stored:
        clip, method, settings = self.clip, self.method, self.method.settings

        def compute() -> Iterator[tuple[str, Array]]:
            refuse_if_disk_is_short(clip, method)
            steps = np.empty(len(clip.video), STEP)
            tracked = track_points(clip, method.flow, settings.sampling, method.tracker, settings.threads)
            for frame, (points, steps[frame]) in enumerate(tracked):
                yield str(frame), points
            yield "steps", steps

        files = fingerprint(method.flow.inputs(clip))
        inputs = (self._video_identity, method.flow, method.tracker, settings.sampling, files)
        return self._entry("trajectories", ("motion",), inputs, compute)

    @cached_property
    def _looks(self) -> Stored:
        video, settings = self.clip.video, self.method.settings

        def compute() -> NamedArrays:
            points = (self._points[str(frame)] for frame in range(len(video)))
            looks = describe_looks(self.proposals.detections, video, points, settings.sampling, settings.threads)
            return vars(looks).items()

        code = ("graph/looks.py", "graph/spatial.py")
        return self._entry("looks", code, (self._detections.key, self._points.key), compute)

    def _fitted_entry(self, stage: str, inputs: object, compute: Callable[[], NamedArrays]) -> Stored:
        """Also stores which fits were asked, so that a cached run knows whether they saw its sequence."""

        def with_roles() -> Iterator[tuple[str, Array]]:
            before = set(self.models.asked)
            yield from compute()
            yield "roles", np.array(sorted(self.models.asked - before), str)

        entry = self._entry(stage, GRAPH_CODE, (inputs, self.models.identity), with_roles)
        self.models.asked.update(entry["roles"].tolist())
        return entry

    @property
    def _video_identity(self) -> tuple[object, ...]:
        video = self.clip.video
        return video.identity, video.width, video.height, video.whole_length, video.selection

    def _entry(self, stage: str, code: tuple[str, ...], inputs: object, compute: Callable[[], NamedArrays]) -> Stored:
        settings = self.method.settings
        if not self.cached:
            return Unstored(compute())
        return Cache(settings.cache_dir, settings.cache_limit).entry(stage, code, inputs, compute)
