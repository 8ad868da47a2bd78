"""A video's boxes on scales that do not depend on the detector, the frame rate or the kind of object."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import area, to_corners
from jointmc.core.detections import Detections
from jointmc.features.looks import Looks
from jointmc.features.overlaps import largest_of, overlapping_pairs
from jointmc.motion.carrying import Carried

SHOT_DISTANCE = 10**5
"""Steps of time between two shots: more than any link spans."""
TOP_SCORE = 0.98
"""The quantile of the scores that counts as certain, so that a few outliers change nothing."""
MOST_BORDER_DISTANCE = 1.5
COMPONENTS = 24


@dataclass(frozen=True)
class Camera:
    """What the frames tell of the whole picture."""

    shots: Array
    """Each frame's shot."""
    path: Array
    """(frames, 2): how far the background has moved since the first frame."""


@dataclass(frozen=True)
class Hints:
    """What a source's own pairs say of some boxes: the logit that two are one object."""

    keys: Array
    """Sorted; the earlier box is in the high 32 bits."""
    logits: Array

    @staticmethod
    def of(pairs: Array, logits: Array) -> Hints:
        """A pair that occurs several times gets its mean."""
        keys, rows = np.unique(_pair_keys(*np.sort(pairs).T), return_inverse=True)
        return Hints(keys, np.bincount(rows, logits) / np.bincount(rows))

    def between(self, earlier: Array, later: Array) -> Array:
        """0 for a pair that the source does not describe."""
        keys = _pair_keys(earlier, later)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, self.logits[rows], 0).astype(np.float32)


def _pair_keys(first: Array, second: Array) -> Array:
    return first.astype(np.int64) << 32 | second


@dataclass(frozen=True)
class Boxes:
    detections: Detections
    """Sorted by frame."""
    fps: float
    camera: Camera | None = None
    looks: Looks | None = None
    carried: Carried | None = None
    shares_trajectories: bool = True
    """Without cross edges, no box is carried, and no link counts the trajectories that two boxes share."""
    length: int | None = None
    """The video's, in frames."""
    every: int = 1
    """`detector.every`."""
    hints: Hints | None = None

    def __len__(self) -> int:
        return len(self.detections)

    @cached_property
    def step(self) -> int:
        """The frames from one detection to the next: more than 1 for a detector that skips frames."""
        gaps = np.diff(self.detections.frames)
        gaps = gaps[gaps > 0]
        return int(np.gcd.reduce(gaps)) if len(gaps) > 1 else self.every

    @property
    def rate(self) -> float:
        """Steps a second."""
        return self.fps / self.step

    @cached_property
    def times(self) -> Array:
        """In steps."""
        frames = self.detections.frames.astype(np.int64)
        return frames // self.step + (self.camera.shots[frames] * SHOT_DISTANCE if self.camera else 0)

    @cached_property
    def states(self) -> Array:
        """(4, n): the centre's x and y, and the logarithms of the width and the height."""
        boxes = self.detections.boxes.T
        return np.ascontiguousarray(np.concatenate([boxes[:2] + boxes[2:] / 2, np.log(boxes[2:])]), np.float32)

    @cached_property
    def strengths(self) -> Array:
        """Scores as shares of the video's best."""
        scores = self.detections.scores
        lowest, top = np.quantile(scores, [1 - TOP_SCORE, TOP_SCORE]) if len(scores) else (0, 0)
        floor = min(lowest, 0)
        if top <= floor:
            return np.ones(len(scores), np.float32)
        return np.clip((scores - floor) / (top - floor), 0, 1).astype(np.float32)

    @cached_property
    def ranks(self) -> Array:
        """The share of the boxes with a lower score; equal ones count half."""
        _, levels, counts = np.unique(self.detections.scores, return_inverse=True, return_counts=True)
        return ((np.cumsum(counts) - counts / 2) / len(levels)).astype(np.float32)[levels]

    @cached_property
    def overlaps(self) -> tuple[Array, Array]:
        """The pairs of overlapping boxes, and their intersection over union."""
        pairs, common = overlapping_pairs(self.times, self.detections.boxes)
        areas = area(self.detections.boxes)
        return pairs, common / (areas[pairs[:, 0]] + areas[pairs[:, 1]] - common)

    @cached_property
    def crowding(self) -> Array:
        """Each box's largest IoU with another."""
        pairs, overlaps = self.overlaps
        return largest_of(pairs.ravel(), np.repeat(overlaps, 2), len(self))

    @cached_property
    def descriptors(self) -> Array | None:
        """The main components of the user's embeddings, or else of the boxes' colours."""
        vectors = self.detections.embeddings
        if vectors is None and self.looks is None:
            return None
        vectors = self.looks.colours if vectors is None and self.looks else np.asarray(vectors)
        vectors = vectors - vectors.mean(axis=0)
        sample = vectors[:: len(vectors) // 4000 + 1]
        spread, axes = np.linalg.eigh((sample.T @ sample).astype(np.float64))
        return vectors @ (axes[:, -COMPONENTS:] / np.sqrt(spread[-1] / len(sample) + 1e-30)).astype(np.float32)

    @cached_property
    def population(self) -> tuple[Array, Array]:
        """The times that have boxes, and about how many objects each shows."""
        starts = np.flatnonzero(np.diff(self.times, prepend=-1))
        return self.times[starts], np.add.reduceat(np.clip(3 * self.strengths - 1, 0, 1), starts, dtype=np.float64)

    @cached_property
    def view(self) -> Array:
        """The corners of the area that the boxes cover. Unlike the frame's size, it is known without frames."""
        corners = to_corners(self.detections.boxes[:: len(self) // 20_000 + 1])
        low, high = np.quantile(corners, [0.002, 0.998], axis=0)
        return np.array([*low[:2], *high[2:]], np.float32)

    def border_distances(self, states: Array) -> Array:
        """How far each box is from the nearer side of the view, in its own widths: objects come and go there."""
        to_side = np.minimum(states[0] - self.view[0], self.view[2] - states[0]) / np.exp(states[2]) - 0.5
        return np.clip(to_side, 0, MOST_BORDER_DISTANCE)


def boxes_of(states: Array) -> Array:
    """(n, 4) boxes from (4, n) states."""
    sizes = np.exp(states[2:4])
    return np.ascontiguousarray(np.concatenate([states[:2] - sizes / 2, sizes]).T, np.float32)
