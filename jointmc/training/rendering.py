"""Frames for labelled boxes that have none: real cut-outs walk the real paths, before a real background."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import to_corners
from jointmc.core.images import Size, resized
from jointmc.core.labels import Labels, Sample
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.datasets.generated.sprites import Sprite, lay, warp
from jointmc.training.map_truth import objects_in
from jointmc.training.truth import NOBODY

WIDTH = 640
POSES = 16
"""A cut-out plays this many successive frames back and forth, so that its limbs move."""
LARGEST_CUTOUT = 192
MOST_SWAY = 40
"""Pixels."""
NOISE = 3.0
"""Grey levels."""


@dataclass(frozen=True)
class Stock:
    cutouts: list[list[Array]]
    """The poses of each object, as BGRA with the colours multiplied by the opacity."""
    backgrounds: list[Image]
    identity: str

    @staticmethod
    def of(samples: Sequence[Sample]) -> Stock:
        """From clips with masks."""
        cutouts, backgrounds, identities = [], [], []
        for clip, labels in (sample.load() for sample in samples):
            assert labels.regions is not None
            frames = set(labels.regions.frames[:POSES])
            images = dict(zip(range(max(frames) + 1), clip.video.frames(), strict=False))
            poses = [
                _cut_out(images[frame], objects_in(labels, clip.video, frame) > NOBODY) for frame in sorted(frames)
            ]
            cutouts.append([pose for pose in poses if pose is not None])
            backgrounds.append(images[0])
            identities.append(clip.video.identity)
        return Stock([poses + poses[-2:0:-1] for poses in cutouts if poses], backgrounds, repr(identities))


@dataclass(frozen=True)
class Rendering:
    name: str
    paths: Tracks
    """In frame order, and in the rendered pixels."""
    size: Size
    stock: Stock

    def video_for(self, frameless: Video) -> Video:
        def read(frames: range) -> Iterator[Image]:
            return map(self._paint, frameless.to_selected(np.array(frames)).tolist())

        content = zlib.crc32(self.paths.boxes.tobytes() + self.stock.identity.encode())
        width, height = self.size
        identity = f"rendered {self.name} {content}"
        return replace(frameless, width=width, height=height, identity=identity, read=read, has_frames=True)

    @cached_property
    def _choices(self) -> tuple[Array, Image, Array]:
        """Each id's cut-out, the scenery, and how fast the camera sways along each axis."""
        random, stock = np.random.default_rng(zlib.crc32(self.name.encode())), self.stock
        # Often all look alike, as a team or a herd does.
        kinds = random.choice(len(stock.cutouts), random.choice([1, 2, len(stock.cutouts)]))
        scenery = stock.backgrounds[random.integers(len(stock.backgrounds))]
        scenery = cv2.resize(scenery, np.add(self.size, 2 * MOST_SWAY + 2))
        return random.choice(kinds, self.paths.ids.max() + 1), scenery, random.uniform(0, 0.05, 2) * random.integers(2)

    def _paint(self, frame: int) -> Image:
        (kinds, scenery, sway), here = self._choices, self.paths.select(self.paths.frames == frame)
        middle = np.divide(scenery.shape[1::-1], 2) + MOST_SWAY * np.sin(sway * frame)
        image = cv2.getRectSubPix(scenery, self.size, middle)
        for row in np.argsort(to_corners(here.boxes)[:, 3]):
            poses = self.stock.cutouts[kinds[here.ids[row]]]
            _paste(image, poses[(frame + 5 * here.ids[row]) % len(poses)], here.boxes[row])
        noise = np.random.default_rng(frame).standard_normal(image.shape[:2], np.float32)[..., None]
        return np.clip(image + NOISE * noise, 0, 255).astype(np.uint8)


def rendered(name: str, video: Video, labels: Labels, stock: Stock) -> tuple[Video, Labels, float]:
    """Also the factor by which the boxes have shrunk."""
    assert labels.tracks is not None
    extent = (video.width, video.height) if video.width else to_corners(labels.tracks.boxes)[:, 2:].max(axis=0)
    scale = WIDTH / np.sqrt(extent[0] * extent[1] * 16 / 9)
    paths = labels.tracks.with_columns(boxes=labels.tracks.boxes * scale).in_frame_order()
    unscored = labels.unscored and replace(labels.unscored, boxes=labels.unscored.boxes * scale)
    rendering = Rendering(name, paths, (round(extent[0] * scale), round(extent[1] * scale)), stock)
    return rendering.video_for(video), Labels(paths, unscored=unscored), float(scale)


def _cut_out(image: Image, mask: Array) -> Array | None:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return None
    window = np.s_[top : top + height, left : left + width]
    pixels = cv2.cvtColor(image[window], cv2.COLOR_BGR2BGRA) * mask[window][..., None]
    return resized(pixels, (min(width, LARGEST_CUTOUT), min(height, LARGEST_CUTOUT)))


def _paste(image: Image, pose: Array, box: Array) -> None:
    pose = resized(pose, (max(round(box[2]), 2), max(round(box[3]), 2)))
    to_image = np.array([[box[2] / pose.shape[1], 0, box[0]], [0, box[3] / pose.shape[0], box[1]], [0, 0, 1]])
    if sprite := warp(Sprite(pose, 0, 0), to_image, image.shape[1::-1]):
        lay(image, sprite)
