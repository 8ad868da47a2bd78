"""Pair features of tracklets: time, scale, speed, position and appearance (2016, section 4.2)."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import centres, iou
from jointmc.core.detections import Detections, Links
from jointmc.detection.nodes import by_frame
from jointmc.detection.tracklets.chains import WALKING_SPEED
from jointmc.detection.tracklets.colour_sift import Appearance, unit_rows

KIND = "tracklets"
GAP_GROWTH = 1.35
"""Each gap is this much longer than the last: near frames are all linked, far ones sparsely."""
NEAR = 1.5
"""Pairs are linked within this many box heights, plus a brisk walk over their gap."""


@dataclass(frozen=True)
class Motion:
    """A straight line through each tracklet's boxes."""

    times: Array
    """Of the middle, in seconds."""
    boxes: Array
    """The mean box."""
    velocities: Array
    """(n, 2) in pixels a second."""
    scores: Array

    @staticmethod
    def of(detections: Detections, members: Array, fps: float) -> Motion:
        boxes = detections.boxes[members]
        times = (np.arange(members.shape[1]) - (members.shape[1] - 1) / 2) / fps
        velocities = np.einsum("k,nkd->nd", times, centres(boxes)) / (times @ times)
        middles = detections.frames[members].mean(axis=1) / fps
        return Motion(middles, boxes.mean(axis=1), velocities, detections.scores[members].mean(axis=1))


def link(detections: Detections, members: Array, looks: Appearance, fps: float, longest_gap: float) -> Links:
    """Describes the pairs of tracklets that are near each other in space and time."""
    motion = Motion.of(detections, members, fps)
    starts = detections.frames[members[:, 0]]
    rows_in = by_frame(starts, starts.max(initial=0) + 1)
    gaps = frame_gaps(round(longest_gap * fps))
    pairs, distances = [], []
    for frame, here in enumerate(rows_in):
        later = np.concatenate([rows_in[frame + gap] for gap in gaps if frame + gap < len(rows_in)])
        i, j = np.nonzero((here[:, None] < later) & _within_reach(motion, here[:, None], later))
        pairs.append(np.column_stack([here[i], later[j]]))
        distances.append([_distances(rows, members[here], members[later])[i, j] for rows in (looks.colour, looks.sift)])
    joined = np.concatenate(pairs, dtype=np.int32)
    features = pair_features(motion, *joined.T, *np.concatenate(distances, axis=1))
    return Links(KIND, joined, np.stack(list(features.values()), axis=1, dtype=np.float32), tuple(features))


def frame_gaps(longest: int) -> list[int]:
    gaps = [0]
    while gaps[-1] < longest:
        gaps.append(min(max(gaps[-1] + 1, int(gaps[-1] * GAP_GROWTH)), longest))
    return gaps


def pair_features(motion: Motion, first: Array, second: Array, colour: Array, sift: Array) -> dict[str, Array]:
    """Lengths are in box heights and times in seconds, so that fitted weights carry over between videos."""
    a, b = motion.boxes[first], motion.boxes[second]
    height = np.sqrt(a[:, 3:] * b[:, 3:])
    gap = motion.times[second] - motion.times[first]
    shift = centres(b) - centres(a)
    travel = (motion.velocities[first] + motion.velocities[second]) / 2 * gap[:, None]
    dx, dy = np.abs(shift / height).T
    miss = np.abs((shift - travel) / height)[:, 0]
    speed = np.abs((motion.velocities[first] - motion.velocities[second]) / height)[:, 0]
    scale = np.abs(np.log(a[:, 3] / b[:, 3]))
    # A tracklet foretells little of a distant time.
    nearness = 1 / (1 + 4 * gap)
    return {
        "nearness": nearness,
        "dx": dx * nearness,
        "dy": dy,
        "miss": miss,
        "near_miss": miss * nearness,
        "overlap": iou(a + np.pad(travel, ((0, 0), (0, 2))), b),
        "speed": speed,
        "scale": scale,
        "colour": colour,
        "sift": sift,
        "near_colour": colour * nearness,
        "near_sift": sift * nearness,
        "least_score": np.minimum(motion.scores[first], motion.scores[second]),
    }


def _within_reach(motion: Motion, first: Array, second: Array) -> Array:
    a, b = motion.boxes[first], motion.boxes[second]
    reach = NEAR + WALKING_SPEED * (motion.times[second] - motion.times[first])
    return np.linalg.norm(centres(a) - centres(b), axis=-1) < reach * np.maximum(a[..., 3], b[..., 3])


def _distances(descriptors: Array, first: Array, second: Array) -> Array:
    """Between the mean descriptors of two lists of tracklets."""
    a, b = (
        unit_rows(descriptors[members].sum(axis=1, dtype=np.float32)).astype(np.float32) for members in (first, second)
    )
    return np.sqrt(np.maximum(2 - 2 * a @ b.T, 0))
