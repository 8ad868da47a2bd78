"""A run without a detector: the video's own regions stand in for its boxes."""

import logging
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections, Proposals
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import Segmentation
from jointmc.decode.objects import object_tracks, region_ids
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.features.groups import RegionGroups
from jointmc.features.regions import with_masks
from jointmc.graph.builders import Groups
from jointmc.graph.edges import Edges
from jointmc.graph.objects import Objects
from jointmc.motion.camera import zoom_rates
from jointmc.pipeline.decoding import labelled_stretches
from jointmc.pipeline.outlining import Outliner
from jointmc.pipeline.refining import refined
from jointmc.pipeline.result import Result
from jointmc.pipeline.sightings import Sightings
from jointmc.pipeline.solving import Clusters, JointLevel
from jointmc.pipeline.stages import Stages
from jointmc.pipeline.stored import Detected, Points, WindowEdges
from jointmc.potentials.scorers import Scorers

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Unaided:
    """Each step is computed when it is first asked for."""

    stages: Stages
    points: Points
    sightings: Sightings
    scorers: Scorers

    @cached_property
    def proposals(self) -> Proposals:
        return Proposals.of_boxes(self.sightings.regions.detections)

    @cached_property
    def boxes(self) -> Boxes:
        def masked(regions: Detections) -> Detections:
            video = self.points.video
            return with_masks(regions, self.sightings.labels(regions.frames[0]), (video.width, video.height))

        return self.stages.describe_boxes(Detected(self.proposals, self.sightings.entry.key), self.points, masked)

    @cached_property
    def objects(self) -> Objects | None:
        return self.find_objects()

    def find_objects(self) -> Objects | None:
        """The regions are linked as boxes are, and the upper levels then join and judge those chains."""
        method, video, regions = self.stages.method, self.points.video, self.sightings.regions
        if not len(regions):
            return None
        assert method.finding is not None
        chains = method.finding.links.build(self.proposals, self.boxes, self.scorers, method.cutting).of_nodes
        # A region that no chain took may still be a part of something.
        chains = np.where(chains < 0, len(regions) + np.arange(len(regions)), chains)
        shots, size = self.points.camera().shots, (video.width, video.height)
        zooms = zoom_rates(self.points.steps["model"], *size)
        groups = RegionGroups(regions, np.unique(chains, return_inverse=True)[1], shots, zooms, video.fps, size)
        return method.finding.objects.build(groups, self.scorers, method.cutting)

    @cached_property
    def ids(self) -> Array:
        """The track of each region, or 0."""
        return region_ids(self.objects, self.stages.method.tracks) if self.objects else np.empty(0, np.int32)

    @cached_property
    def tracks(self) -> Tracks:
        return self.region_tracks()

    def region_tracks(self) -> Tracks:
        if self.objects is None:
            return Tracks.empty()
        return object_tracks(self.objects, self.ids, self.boxes, self.scorers, self.stages.method.tracks)

    @cached_property
    def level(self) -> JointLevel:
        """It gives each object its trajectories."""
        rows = np.flatnonzero(self.ids)
        rows = rows[np.argsort(self.ids[rows], kind="stable")]
        chains = Chains.starting_at(rows, np.diff(self.ids[rows], prepend=0) != 0)
        groups = Groups(self.ids - 1, Edges.empty(), apart=True, chains=chains)
        edges = WindowEdges(self.stages.windows(self.points), self.sightings.entry)
        return JointLevel(self.stages.clip, self.stages.method, self.proposals, groups, edges)

    def outliner(self) -> Outliner:
        backgrounds, threads = self.stages.backgrounds(self.points), self.stages.method.settings.threads
        boxed = np.zeros(len(self.tracks), bool)
        return Outliner(self.tracks, boxed, self.ids, self.points, backgrounds, self.sightings, self.scorers, threads)

    def result(self, clusters: Clusters, seconds: dict[str, float]) -> Result:
        # Every cluster without an object is background, and so are the dropped ones, whose -1 reads the last entry.
        names = np.zeros(clusters.count + 1, np.int32)
        names[clusters.of_nodes[self.ids > 0]] = self.ids[self.ids > 0]
        if not len(self.tracks):
            log.warning("%s: no track, because %s", self.stages.clip.name, self._why_nothing())
        return Result(
            tracks=self.tracks,
            segmentation=Segmentation(partial(labelled_stretches, self.level, clusters, names, keeps_dropped=True)),
            masks=lambda: refined(self.outliner(), self.stages.method.dense).masks(),
            detections=self.boxes.detections,
            detection_ids=self.ids,
            graphs=clusters.graphs,
            window_count=len(self.level.edges.windows),
            energies=clusters.energies,
            stage_seconds=seconds,
            fitted_on_this=self.scorers.fitted_on_this,
        )

    def _why_nothing(self) -> str:
        for_still_things = "Things that never move need a detector, such as detector=detr."
        objects, least = self.objects, self.stages.method.tracks.min_detections
        logits = objects.logits[objects.groups.lives.lengths >= least] if objects else np.empty(0)
        if not len(logits):
            return f"nothing moves against the background. {for_still_things}"
        return (
            "what moves looks like water, shadows, flicker or near scenery: the likeliest candidate has a score of "
            f"{probability(logits).max():.2f}. Lower tracks.min_confidence, or set tracks.count. {for_still_things}"
        )
