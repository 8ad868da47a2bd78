"""`detector=deepmatching`: stored boxes, linked by the patch matches that they share (2016, section 4.3)."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.boxes import iou, rescaled
from jointmc.core.detections import Detections, Links, Proposals
from jointmc.core.errors import UserError
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.video import Clip, Video
from jointmc.detection.matching.files import NAMING, match_files, read_matches
from jointmc.detection.matching.patches import PATCH, match, pixel_descriptors
from jointmc.detection.nodes import by_frame
from jointmc.detection.scene import Scene
from jointmc.detection.source import BoxSource

KIND = "matches"
FramePair = tuple[int, int]


@dataclass(frozen=True)
class DeepMatching(BoxSource):
    matches: str | None
    longest_gap: Annotated[int, Meta(ge=1, le=10)]
    short_side: Annotated[int, Meta(ge=32, le=540)]
    radius: Annotated[int, Meta(ge=1, le=16)]
    cross_weight: Annotated[float, Meta(ge=0)]

    def inputs(self, clip: Clip) -> list[Path]:
        folder = self._folder(clip)
        return super().inputs(clip) + (list(match_files(folder).values()) if folder else [])

    def detect(self, clip: Clip, scene: Scene, threads: int) -> Proposals:
        proposals = super().detect(clip, scene, threads)
        found = proposals.detections
        rows_in = by_frame(found.frames, len(clip.video))
        occupied = np.unique(found.frames).tolist()
        wanted = [
            (first, second)
            for second in occupied
            for first in range(max(second - self.longest_gap, 0), second)
            if len(rows_in[first])
        ]
        folder = self._folder(clip)
        matches = _stored(folder, wanted, clip.video) if folder else self._computed(wanted, clip.video, threads)
        pairs, shares = [np.empty((0, 2), np.int32)], [np.empty(0)]
        for (first, second), points in zip(wanted, progress(matches, "matching", len(wanted), "pair"), strict=True):
            a, b = rows_in[first], rows_in[second]
            pairs.append(np.column_stack([np.repeat(a, len(b)), np.tile(b, len(a))]))
            shares.append(shared_matches(points, found.boxes[a], found.boxes[b]).ravel())
        # A frame matches itself at every pixel, so there MI / MU is the boxes' IoU.
        for rows in rows_in:
            pairs.append(rows[np.column_stack(np.triu_indices(len(rows), 1))])
            shares.append(iou(*found.boxes[pairs[-1].T]))
        links = _links(found, np.concatenate(pairs, dtype=np.int32), np.concatenate(shares))
        return replace(proposals, links=links, cross_weight=self.cross_weight)

    def _folder(self, clip: Clip) -> Path | None:
        if self.matches is not None:
            root = Path(self.matches).expanduser()
            return root / clip.name if (root / clip.name).is_dir() else root
        return clip.folder / "matches" if clip.folder and (clip.folder / "matches").is_dir() else None

    def _computed(self, wanted: list[FramePair], video: Video, threads: int) -> Iterator[Array]:
        def frame_pairs() -> Iterator[tuple[Array, Array, int]]:
            recent: deque[Array] = deque(maxlen=self.longest_gap + 1)
            images = enumerate(video.frames())
            latest = -1
            for first, second in wanted:
                while latest < second:
                    latest, image = next(images)
                    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
                    recent.append(pixel_descriptors(cv2.resize(grey, size, interpolation=cv2.INTER_AREA)))
                yield recent[first - second - 1], recent[-1], self.radius * (second - first)

        shrink = max(math.ceil(min(video.width, video.height) / self.short_side), 1)
        size = (max(video.width // shrink, PATCH), max(video.height // shrink, PATCH))
        frame_size = video.width, video.height
        return ordered_map(lambda pair: rescaled(match(*pair), size, frame_size), frame_pairs(), threads)


def shared_matches(matches: Array, first: Array, second: Array) -> Array:
    """f1 = MI / MU for every pair of a box in the first frame and a box in the second."""
    starts, ends = _holds(first, matches[:, :2]), _holds(second, matches[:, 2:])
    common = starts @ ends.T
    return common / np.maximum(starts.sum(axis=1)[:, None] + ends.sum(axis=1) - common, 1)


def _holds(boxes: Array, points: Array) -> Array:
    offsets = points - boxes[:, None, :2]
    return ((offsets >= 0) & (offsets < boxes[:, None, 2:])).min(axis=-1).astype(np.float32)


def _links(detections: Detections, pairs: Array, f1: Array) -> Links:
    """The paper's five features. A confidence is the score's rank, because detectors' scales differ."""
    ranks = np.searchsorted(np.sort(detections.scores), detections.scores, side="right") / len(detections)
    confidence = ranks[pairs].min(axis=1)
    features = np.stack([f1, confidence, f1 * confidence, f1**2, confidence**2], axis=1, dtype=np.float32)
    return Links(KIND, pairs, features, ("f1", "min_conf", "f1_min_conf", "f1_squared", "min_conf_squared"))


def _stored(folder: Path, wanted: list[FramePair], video: Video) -> Iterator[Array]:
    files = match_files(folder)
    for pair in wanted:
        first, second = (video.selection[frame] for frame in pair)
        if (first, second) not in files:
            raise UserError(
                f"{folder} has no matches from frame {first + 1} to frame {second + 1}. {NAMING} "
                "Or lower detector.longest_gap."
            )
        yield read_matches(files[first, second])
