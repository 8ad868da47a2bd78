"""The whole method as objects, built from a config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.config import build, convert
from jointmc.core.detections import Detections, Proposals
from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.decode.clusters import ClusterSettings
from jointmc.decode.dense import DenseSettings
from jointmc.decode.tracks import TrackSettings
from jointmc.detection.neural import require_neural
from jointmc.detection.scene import Scene
from jointmc.detection.source import BoxSource, NoDetector, Source, has_detector
from jointmc.features.boxes import Boxes, Hints
from jointmc.graph.builders import CrossBuilder, Groups, HighBuilder, LowBuilder
from jointmc.graph.clustering import Clustering
from jointmc.graph.cutting import Cutting, Weightings
from jointmc.graph.edges import Edges
from jointmc.graph.levels import Levels
from jointmc.graph.objects import ObjectLevels
from jointmc.graph.paper import source_edges
from jointmc.graph.trajectories import LearnedTrajectoryEdges
from jointmc.graph.windows import WindowSettings
from jointmc.motion.flow import FlowSource
from jointmc.motion.tracker import TrackerSettings
from jointmc.multicut import Options
from jointmc.pipeline.given_points import PointSource
from jointmc.pipeline.settings import Settings
from jointmc.potentials.recognition import Content, marks_of
from jointmc.potentials.scorers import Library, Scorers


@dataclass(frozen=True)
class FitChoice:
    path: str | None
    leave_out: bool


@dataclass(frozen=True)
class _Skipping:
    every: Annotated[int, Meta(ge=1)] = 1


@dataclass(frozen=True)
class Finding:
    """How the video proposes its own objects."""

    trajectories: LearnedTrajectoryEdges
    links: Levels
    objects: ObjectLevels


@dataclass(frozen=True)
class Method:
    settings: Settings
    scene: Scene
    detector: Source
    every: int
    """The detector sees every so many frames."""
    flow: FlowSource
    tracker: TrackerSettings
    given_points: PointSource | None
    low: LowBuilder | None
    high: HighBuilder | None
    cross: CrossBuilder | None
    finding: Finding | None
    library: Library
    leave_out: bool
    cutting: Cutting
    windows: WindowSettings
    clustering: Clustering
    clusters: ClusterSettings
    tracks: TrackSettings
    dense: DenseSettings

    @staticmethod
    def from_config(config: Mapping[str, Any]) -> Method:
        model = config["model"]
        low, high, cross = (model[key] and build(model[key], f"model.{key}") for key in ("low", "high", "cross"))
        detector = build(config["detector"], "detector")
        if not low and isinstance(detector, NoDetector):
            raise UserError(f"model={model['name']} needs detections. Choose a detector=, or use model=joint.")
        if config["embeddings"] is not None and not (high and isinstance(detector, BoxSource)):
            raise UserError("embeddings= needs stored boxes (detector=file) and a model with detection edges.")
        if config["trajectories"] is not None and not (low or cross):
            raise UserError(f"model={model['name']} uses no trajectories. Leave trajectories= out, or use model=joint.")
        settings, fits = Settings.from_config(config), convert(config["potentials"], FitChoice, "potentials")
        weightings, options = (
            convert(config["edges"], Weightings, "edges"),
            convert(config["solver"], Options, "solver"),
        )
        scene, tracks = convert(config["scene"], Scene, "scene"), convert(config["tracks"], TrackSettings, "tracks")
        finding = model["finding"] and convert(model["finding"], Finding, "model.finding")
        dense = convert(config["dense"], DenseSettings, "dense")
        if dense.refine:
            if not finding:
                raise UserError("dense.refine=sam needs model=joint and potentials=learned.")
            require_neural("dense.refine=sam", "Or leave the option out.")
            # SAM then runs once, later, with better prompts.
            scene = replace(scene, network_masks="template")
        return Method(
            settings=settings,
            scene=scene,
            detector=detector if high or cross else NoDetector(),
            every=convert(config["detector"], _Skipping, "detector").every,
            flow=build(config["flow"], "flow"),
            tracker=convert(config["tracker"], TrackerSettings, "tracker"),
            given_points=None if config["trajectories"] is None else str(config["trajectories"]),
            low=low,
            high=high,
            cross=cross,
            finding=finding,
            library=Library.load(Path(fits.path).expanduser() if fits.path else None),
            leave_out=fits.leave_out,
            cutting=Cutting(settings.prior, weightings, config["solver"]["name"], options),
            windows=convert(config["windows"], WindowSettings, "windows"),
            clustering=build(model["clustering"], "model.clustering"),
            clusters=convert(config["clusters"], ClusterSettings, "clusters"),
            tracks=tracks if scene.upright else replace(tracks, aspect_pull=0),
            dense=dense,
        )

    @property
    def has_trajectories(self) -> bool:
        return bool(self.low or self.cross)

    @property
    def has_detector(self) -> bool:
        return not isinstance(self.detector, NoDetector)

    @property
    def has_levels(self) -> bool:
        return isinstance(self.high, Levels)

    @property
    def has_cross_edges(self) -> bool:
        return self.cross is not None and self.cutting.weightings.cross.weight > 0

    def has_detector_for(self, clip: Clip) -> bool:
        return has_detector(self.detector, clip)

    def finds_objects_in(self, clip: Clip) -> bool:
        return self.finding is not None and not self.has_detector_for(clip)

    def guides_objects_in(self, clip: Clip) -> bool:
        """Whether the detector only helps to find what moves."""
        return self.finding is not None and self.scene.task == "segmentation" and self.has_detector_for(clip)

    def scorers_for(self, clip: Clip, detections: Detections, marks: Sequence[Array]) -> Scorers:
        own = marks_of(clip.video, detections.frames, detections.boxes)
        return self.library.scorers_for(Content.of(clip.name, clip.video, [own, *marks]), self.leave_out)

    def group_boxes(self, proposals: Proposals, boxes: Boxes, scorers: Scorers) -> Groups:
        """The detection edges. A source's own pairs are the papers' edges, and further evidence to the levels."""
        if not (self.high and len(proposals.members)):
            return Groups.of_single_nodes(proposals, Edges.empty())
        if proposals.links and not self.has_levels:
            return source_edges(proposals, scorers)
        if proposals.links and len(proposals.links.pairs):
            own = source_edges(proposals, scorers).edges
            boxes = replace(boxes, hints=Hints.of(own.pairs, own.costs))
        return self.high.build(proposals, boxes, scorers, self.cutting)
