"""Background plates: the scenery without its objects, wherever the camera is still or can be held still."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile
from typing import cast

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.images import resized, size_of, size_within
from jointmc.core.video import Video
from jointmc.motion.pictures import detail_size
from jointmc.motion.steadying import STILL, WORKING_PIXELS, Steadier

SAMPLES = 32
"""Of a short video. A longer one is sampled once a second, and has a plate for every MOST_SAMPLES of them."""
MOST_SAMPLES, LEAST_SAMPLES = 64, 8
LEAST_NOISE = 1.5
"""Grey levels."""
CLEAR_CHANGE = 6
"""Times the usual noise."""
GHOST_EDGE = 2.0
"""A ghost's outline is this many times as strong in the plate as in a frame that shows the place without it."""
LEAST_GHOST_VOTES = 2
RESTING = 8e-4
"""The sum of the camera model's terms, as a share of the frame's width."""
LASTING_DETAILS = 0.62
"""The share of the median's details that a still camera's frames show. A moving one's show about a quarter."""
MOSTLY = 0.9
BLACK_LEVEL, UNSEEN_GAIN = 4, 1 / 255
"""Added to every grey level, so that black pixels say little about the light; and a gain that changes none."""


@dataclass(frozen=True)
class Plate:
    frames: range
    image: Image
    """At the detail size."""
    noise: Array
    """(height, width) uint8: each pixel's usual difference from the image."""
    is_fixed: bool
    """Whether the camera stayed in place."""

    def locate(self, image: Image) -> Array | None:
        return STILL if self.is_fixed else self._steadier.locate(image)

    @cached_property
    def _steadier(self) -> Steadier:
        return Steadier(self.image)

    @cached_property
    def usual_noise(self) -> float:
        return _usual(self.noise)


def find_plates(video: Video, steps: Array) -> Iterator[Plate]:
    """In order, and without overlap. `steps` are the trajectories'."""
    for first, end in pairwise([0, *(np.flatnonzero(steps["cut"]) + 1).tolist(), len(video)]):
        yield from _plates_of_shot(video, range(first, end), steps)


def _plates_of_shot(video: Video, shot: range, steps: Array) -> Iterator[Plate]:
    stride, size = int(np.clip(round(len(shot) / SAMPLES), 1, max(video.fps, 1))), detail_size(video)
    images = (resized(image, size) for image in video.read(video.selection[shot.start : shot.stop : stride]))
    sampled = shot[::stride]
    for part in np.array_split(sampled, -(-len(sampled) // MOST_SAMPLES)):
        frames = range(part[0], min(part[-1] + stride, shot.stop))
        samples = list(islice(images, len(part)))
        rests = _flow_rests(steps[frames.start : frames.stop], video.width) or _details_last(samples)
        yield from _held_still(frames, stride, samples, rests)


def _flow_rests(steps: Array, width: int) -> bool:
    return bool(np.median(np.abs(steps["model"]).sum(axis=(1, 2))) < RESTING * width)


def _details_last(samples: list[Image]) -> bool:
    """This sees a still camera even where heavy traffic carries the flow along and hides most of each frame."""
    small = [resized(one, size_within(*size_of(one), WORKING_PIXELS)) for one in samples[:: len(samples) // 12 + 1]]
    common = Steadier(_median(small))
    return bool(np.mean([common.confirmed(one) for one in small]) > LASTING_DETAILS)


def _held_still(frames: range, stride: int, samples: list[Image], rests: bool) -> Iterator[Plate]:
    """A plate for each long run of samples that can be laid on its first."""
    first, least = 0, min(LEAST_SAMPLES, max(len(samples), 3))
    while first < len(samples):
        reference, steadier = samples[first], Steadier(samples[first])
        located = (steadier.locate(sample, rests) for sample in samples[first + 1 :])
        homographies = [STILL, *cast(Iterator[Array], takewhile(lambda found: found is not None, located))]
        if len(homographies) >= least:
            held = [
                sample if homography is STILL else warped(sample, np.linalg.inv(homography), reference.copy())
                for sample, homography in zip(samples[first:], homographies, strict=False)
            ]
            is_fixed = np.mean([homography is STILL for homography in homographies]) > MOSTLY
            span = frames[first * stride : (first + len(held)) * stride]
            yield _plate(span, [lit_like(sample, held[len(held) // 2]) for sample in held], bool(is_fixed))
        first += len(homographies)


def warped(image: Array, homography: Array, outside: Array) -> Array:
    """Drawn onto `outside`, which stays as it is where the image does not reach."""
    return cv2.warpPerspective(image, homography, size_of(outside), outside, borderMode=cv2.BORDER_TRANSPARENT)


def lit_like(image: Image, other: Image) -> Image:
    """Undoes flicker, a fade or a change of exposure, by the gain that most of the picture shows."""
    step = max(len(image) // 24, 1)
    own, wanted = (one[::step, ::step] + np.float32(BLACK_LEVEL) for one in (image, other))
    gains = np.median(wanted / own, axis=(0, 1))
    return image if np.abs(gains - 1).max() < UNSEEN_GAIN else cv2.transform(image, np.diag(gains))


def difference(image: Image, other: Image) -> Array:
    """(height, width) uint8: the largest over the colours."""
    blue, green, red = cv2.split(cv2.absdiff(image, other))
    return cv2.max(cv2.max(blue, green), red)


def _plate(frames: range, samples: list[Image], is_fixed: bool) -> Plate:
    image = _median(samples)
    differences = [difference(sample, image) for sample in samples]
    noise = cv2.blur(_median(differences), (5, 5))
    ghosts = _remove_ghosts(image, samples, differences, CLEAR_CHANGE * _usual(noise))
    noise[cv2.dilate(ghosts, np.ones((7, 7), np.uint8)) > 0] = np.median(noise)
    return Plate(frames, image, noise, is_fixed)


def _usual(noise: Array) -> float:
    return float(np.median(noise[::4, ::4])) + LEAST_NOISE


def _median(images: list[Array]) -> Array:
    """Bit by bit, which is several times as fast as sorting."""
    median = np.zeros_like(images[0])
    for bit in range(7, -1, -1):
        trial, below = median | np.uint8(1 << bit), np.zeros_like(median)
        for image in images:
            below += (image < trial).view(np.uint8)
        median |= (below <= len(images) // 2).view(np.uint8) << np.uint8(bit)
    return median


def _remove_ghosts(image: Image, samples: list[Image], differences: list[Array], least_change: float) -> Array:
    """An object that rests for most of the time is part of the median. Paints over it, and returns where."""
    edges, votes = _edge_strength(image), np.zeros(image.shape[:2], np.float32)
    total = np.zeros(image.shape, np.float32)
    for sample, change in zip(samples, differences, strict=True):
        uncovered = _uncovered(sample, change > least_change, edges)
        cv2.accumulate(sample, total, uncovered)
        votes += uncovered
    ghosts = votes >= LEAST_GHOST_VOTES
    image[ghosts] = total[ghosts] / votes[ghosts, None] + 0.5
    return ghosts.view(np.uint8)


def _uncovered(sample: Image, changed: Array, plate_edges: Array) -> Array:
    """The changed regions whose outline belongs to the plate, not to the sample."""
    square = np.ones((3, 3), np.uint8)
    solid = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, square, iterations=2)
    grown = cv2.dilate(solid, square, iterations=2)
    count, regions = cv2.connectedComponents(grown)
    outline = np.flatnonzero(cv2.morphologyEx(solid, cv2.MORPH_GRADIENT, square).view(bool))
    in_plate, in_sample = (
        np.bincount(regions.ravel()[outline], edges.ravel()[outline].astype(np.float32) ** 2, count)
        for edges in (plate_edges, _edge_strength(sample))
    )
    is_ghost = in_plate > GHOST_EDGE * in_sample
    is_ghost[0] = False
    return is_ghost.view(np.uint8)[regions] if is_ghost.any() else np.zeros_like(solid)


def _edge_strength(image: Image) -> Array:
    square = np.ones((3, 3), np.uint8)
    return difference(cv2.dilate(image, square), cv2.erode(image, square))
