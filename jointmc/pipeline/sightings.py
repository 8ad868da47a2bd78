"""The stage that proposes objects from the video itself: its regions, and each window's edges given them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.images import size_of
from jointmc.features.hindsight import Hindsight
from jointmc.features.regions import Regions, describe_regions, flowing_into, label_regions
from jointmc.graph.builders import LowLevel
from jointmc.graph.edges import Edges
from jointmc.graph.found import GridPoints, moving_clusters
from jointmc.graph.trajectories import LearnedTrajectoryEdges
from jointmc.graph.windows import Window
from jointmc.motion.points import Motion
from jointmc.pipeline.backgrounds import Backgrounds
from jointmc.pipeline.cache import NamedArrays, Stored
from jointmc.pipeline.finding import Finder
from jointmc.pipeline.stored import Points, WindowEdges
from jointmc.potentials.scorers import Scorers


@dataclass(frozen=True)
class Sighting:
    """One frame."""

    belief: Array
    """(rows, columns) uint8: 255 x the probability of lying on an object."""
    labels: Array
    regions: Regions
    to_earlier: Array | None

    @staticmethod
    def of(frame: int, found: Hindsight, witnesses: tuple[Array, Array], motion: Motion) -> Sighting:
        labels, cell = (
            label_regions(found.belief, *witnesses),
            np.divide((motion.width, motion.height), size_of(found.belief)),
        )
        regions = describe_regions(frame, labels, found.belief, found.traits_at, cell)
        return Sighting(cv2.convertScaleAbs(found.belief, alpha=255), labels, regions, found.look.to_earlier)

    def repeated(self) -> Sighting:
        return replace(self, regions=replace(self.regions, frames=self.regions.frames + 1), to_earlier=None)


@dataclass(frozen=True)
class SeenWindow:
    window: Window
    sightings: list[Sighting]
    """Of its own frames."""
    motion: Motion
    low: LowLevel
    cross: Edges
    """To its regions, which count from its first."""

    @staticmethod
    def of(
        window: Window,
        points: Points,
        backgrounds: Backgrounds,
        builder: LearnedTrajectoryEdges,
        scorers: Scorers,
        threads: int,
    ) -> SeenWindow:
        motion = points.motion_in(window.frames)
        neighbours = builder.neighbours(motion) if len(motion.trajectories) else None
        foreground = builder.foreground(motion, neighbours, scorers) if neighbours else np.empty(0, np.float32)
        found = Finder(window.frames, points, backgrounds, motion, foreground, scorers, threads).find()
        on_grid = GridPoints.of(motion, [one.belief for one in found])
        low, clusters = LowLevel(Edges.empty()), np.empty(0, np.int64)
        if neighbours:
            low = builder.given(motion, neighbours, on_grid.foreground, scorers)
            clusters = moving_clusters(motion, low)
        owned = range(window.owned.start - window.frames.start, window.owned.stop - window.frames.start)
        sightings: list[Sighting] = []
        for frame, number in zip(owned, window.owned, strict=True):
            if sightings and found[frame] is found[frame - 1]:
                sightings.append(sightings[-1].repeated())
            else:
                sightings.append(Sighting.of(number, found[frame], on_grid.witnesses(frame, clusters), motion))
        return SeenWindow(
            window, sightings, motion, low, on_grid.region_edges(owned, [one.labels for one in sightings])
        )


@dataclass(frozen=True)
class Sightings:
    entry: Stored

    @staticmethod
    def arrays_of(windows: Iterator[SeenWindow], cuts: Array) -> NamedArrays:
        parts: list[Regions] = []
        earlier, count = None, 0
        for index, seen in enumerate(windows):
            cross = replace(seen.cross, pairs=seen.cross.pairs + np.array([0, count], np.int32))
            yield from WindowEdges.named(index, WindowEdges.arrays_of(seen.motion, seen.low, cross))
            for frame, one in zip(seen.window.owned, seen.sightings, strict=True):
                yield from ((f"belief/{frame}", one.belief), (f"labels/{frame}", one.labels))
                flowing = one.regions.flowing if earlier is None else flowing_into(earlier, one.labels, one.to_earlier)
                parts.append(replace(one.regions, flowing=flowing))
                earlier, count = None if cuts[frame] else one.labels, count + len(one.regions)
        yield from ((f"regions/{name}", array) for name, array in vars(Regions.join(parts)).items())

    @cached_property
    def regions(self) -> Regions:
        return Regions(*(self.entry[f"regions/{name}"] for name in Regions.__dataclass_fields__))

    def belief(self, frame: int) -> Array:
        return self.entry[f"belief/{frame}"]

    def labels(self, frame: int) -> Array:
        """The grid with the frame's regions, numbered from 1."""
        return self.entry[f"labels/{frame}"]

    def painted(self, frame: int, values: Array) -> Array:
        """The grid with each region's entry of `values`, and 0 elsewhere."""
        first, end = np.searchsorted(self.regions.frames, [frame, frame + 1])
        return np.append(values.dtype.type(0), values[first:end])[self.labels(frame)]
