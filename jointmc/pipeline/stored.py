"""What the stages give. The large parts stay in the cache, and are read a frame or a window at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Proposals
from jointmc.core.trajectories import Trajectories
from jointmc.core.video import Video
from jointmc.features.boxes import Camera
from jointmc.graph.builders import LowLevel
from jointmc.graph.edges import Edges
from jointmc.graph.windows import Window
from jointmc.motion.pictures import read_in_detail
from jointmc.motion.points import Motion, gather, shown_frames
from jointmc.motion.views import View, grid_of
from jointmc.pipeline.cache import NamedArrays, Stored


@dataclass(frozen=True)
class Detected:
    proposals: Proposals
    key: str


@dataclass(frozen=True)
class Points:
    entry: Stored
    steps: Array
    video: Video
    sampling: int

    @property
    def key(self) -> str:
        return self.entry.key

    @cached_property
    def in_detail(self) -> Video:
        entry = self.entry
        return read_in_detail(self.video, lambda frame: entry[f"{frame}/picture"])

    def in_frame(self, frame: int) -> Array:
        return self.entry[str(frame)]

    def view(self, frame: int) -> View:
        """Of a frame that the next does not repeat."""
        return View(*(self.entry[f"{frame}/{name}"] for name in View.__dataclass_fields__))

    def lab(self, frame: int) -> Array:
        """The colours of its view."""
        return self.entry[f"{self.shown[frame]}/lab"]

    @cached_property
    def shown(self) -> Array:
        return shown_frames(self.steps)

    def flow(self, frame: int, direction: int) -> Array | None:
        """To the next frame (1) or the one before (-1), in cells. None at the end of a shot."""
        step = frame if direction > 0 else frame - 1
        if not 0 <= step < len(self.steps) - 1 or self.steps["cut"][step]:
            return None
        if self.steps["repeat"][step]:
            return np.zeros((*grid_of(self.video.width, self.video.height)[::-1], 2), np.float32)
        return self.entry[f"{step}/{'forward' if direction > 0 else 'backward'}"].astype(np.float32)

    def motion_in(self, frames: range) -> Motion:
        steps = self.steps[frames.start : frames.stop]
        return gather(list(map(self.in_frame, frames)), steps, self.video.width, self.video.height, self.sampling)

    def camera(self) -> Camera:
        cuts, shifts = self.steps["cut"], self.steps["shift"]
        return Camera(np.cumsum(cuts) - cuts, np.cumsum(shifts, axis=0, dtype=np.float64) - shifts)


@dataclass(frozen=True)
class WindowPoints:
    """A window's trajectories, whose frames count from its first."""

    trajectories: Trajectories
    ids: Array
    """A trajectory has the same id in every window."""
    foreground: Array | None


@dataclass(frozen=True)
class WindowEdges:
    windows: list[Window]
    entry: Stored | None
    """None for a model without trajectories."""

    @staticmethod
    def arrays_of(motion: Motion, low: LowLevel, cross: Edges) -> dict[str, Array]:
        arrays = vars(motion.trajectories) | {"ids": motion.ids}
        arrays |= {f"low_{name}": array for name, array in vars(low.edges).items()}
        arrays |= {f"cross_{name}": array for name, array in vars(cross).items()}
        return arrays if low.foreground is None else arrays | {"foreground": low.foreground}

    @staticmethod
    def named(index: int, arrays: dict[str, Array]) -> NamedArrays:
        return ((f"{index}/{name}", array) for name, array in arrays.items())

    def points(self, index: int) -> WindowPoints:
        if self.entry is None:
            return WindowPoints(Trajectories.empty(), np.empty(0, np.int32), None)
        starts, offsets, points, ids = (
            self.entry[f"{index}/{name}"] for name in ("starts", "offsets", "points", "ids")
        )
        return WindowPoints(Trajectories(starts, offsets, points), ids, self.entry.get(f"{index}/foreground"))

    def edges(self, index: int, kind: str) -> Edges:
        """The `low` edges, or the `cross` edges to the sequence's detection nodes."""
        if self.entry is None:
            return Edges.empty()
        return Edges(self.entry[f"{index}/{kind}_pairs"], self.entry[f"{index}/{kind}_costs"])
