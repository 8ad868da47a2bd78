"""Point trajectories, and their labelling."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, group_by, offsets_of, ranges, rows_of

BACKGROUND = 0


@dataclass(frozen=True)
class Trajectories:
    """Trajectory i has `points[offsets[i]:offsets[i + 1]]`, in consecutive frames from `starts[i]`."""

    starts: Array
    """(n,) int32."""
    offsets: Array
    """(n + 1,) int64."""
    points: Array
    """(total, 2) float32: x, y; (0, 0) is the centre of the top left pixel."""

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def point_frames(self) -> Array:
        return ranges(self.starts, self.lengths).astype(np.int32)

    def select(self, rows: Array) -> Trajectories:
        lengths = self.lengths[rows]
        points = self.points.take(ranges(self.offsets[:-1][rows], lengths), axis=0)
        return Trajectories(self.starts[rows], offsets_of(lengths), points)

    def near_border(self, width: int, height: int) -> Array:
        """Whether each one's middle point is in the outer tenth of the frame, on any side."""
        middles = self.points[(self.offsets[:-1] + self.offsets[1:]) // 2]
        return np.abs(middles / (width, height) - 0.5).max(axis=1) > 0.4

    def shifted(self, frames: int) -> Trajectories:
        return Trajectories(self.starts + np.int32(frames), self.offsets, self.points)

    def within(self, frames: range, wanted: Array) -> tuple[Array, Trajectories]:
        """The rows of the wanted trajectories that have points in these frames, and those points."""
        starts = np.maximum(self.starts, frames.start)
        lengths = np.minimum(self.starts + self.lengths, frames.stop) - starts
        rows = np.flatnonzero(wanted & (lengths > 0))
        points = self.points.take(ranges((self.offsets[:-1] + starts - self.starts)[rows], lengths[rows]), axis=0)
        return rows, Trajectories(starts[rows], offsets_of(lengths[rows]), points)

    @staticmethod
    def empty() -> Trajectories:
        return Trajectories(np.empty(0, np.int32), np.zeros(1, np.int64), np.empty((0, 2), np.float32))


@dataclass(frozen=True)
class LabelledTrajectories:
    """The trajectories of one stretch of frames."""

    frames: range
    trajectories: Trajectories
    labels: Array
    """(n,) int32: BACKGROUND, or an object's id, which is also its track's."""


@dataclass(frozen=True)
class FramePoints:
    points: Array
    """(n, 2) float32."""
    labels: Array


@dataclass(frozen=True)
class Segmentation:
    """A whole video's labelled trajectories, loaded a stretch at a time so that memory stays bounded."""

    parts: Callable[[], Iterator[LabelledTrajectories]]
    """The stretches in order; together they cover every frame once."""

    @staticmethod
    def of(whole: LabelledTrajectories) -> Segmentation:
        return Segmentation(lambda: iter([whole]))

    def frames(self) -> Iterator[FramePoints]:
        """The labelled points of every frame, in order."""
        for part in self.parts():
            trajectories = part.trajectories
            offsets, order = group_by(trajectories.point_frames() - part.frames.start, len(part.frames))
            labels = part.labels[rows_of(trajectories.offsets)]
            for frame in range(len(part.frames)):
                rows = order[offsets[frame] : offsets[frame + 1]]
                yield FramePoints(trajectories.points.take(rows, axis=0), labels[rows])
