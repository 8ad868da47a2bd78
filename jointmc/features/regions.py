"""Regions: the connected parts of what a frame shows moving, cut between the clusters of its trajectories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import rescaled
from jointmc.core.crops import over_box
from jointmc.core.detections import Detections
from jointmc.core.images import Size, follow, nearest_labels, size_of
from jointmc.features.hindsight import ON_OBJECT

LEAST_POINTS, LEAST_SHARE = 5, 0.06
"""A cluster of trajectories with fewer of a blob's points gets no region of its own."""


@dataclass(frozen=True)
class Regions:
    """In frame order. Sizes are in cells of the grid."""

    frames: Array
    boxes: Array
    """In the frame's pixels."""
    scores: Array
    areas: Array
    traits: Array
    """(n, len(TRAITS))."""
    touching: Array
    """(m, 3): two regions of one frame, and the length of their common border."""
    flowing: Array
    """(m, 3): a region, one of the next frame, and the area that flows from the first into the second."""

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def detections(self) -> Detections:
        return Detections(self.frames, self.boxes, self.scores)

    @staticmethod
    def join(parts: Sequence[Regions]) -> Regions:
        """Each part counts its regions from its own first; those of the frame before it are negative."""
        columns = {name: [getattr(part, name) for part in parts] for name in Regions.__dataclass_fields__}
        firsts = np.cumsum([0, *map(len, parts)])
        for name in ("touching", "flowing"):
            is_region = np.arange(columns[name][0].shape[1]) < 2
            columns[name] = [pairs + first * is_region for pairs, first in zip(columns[name], firsts, strict=False)]
        return Regions(**{name: np.concatenate(column) for name, column in columns.items()})


def label_regions(belief: Array, cells: Array, clusters: Array) -> Array:
    """(rows, columns) int16, numbered from 1 by falling mean belief. The points in `cells` have these `clusters`."""
    solid = belief > ON_OBJECT
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid.view(np.uint8))
    blobs = labels.ravel()[cells]
    cells, clusters, blobs = cells[blobs > 0], clusters[blobs > 0], blobs[blobs > 0]
    _, firsts, parts, sizes = np.unique(clusters * count + blobs, True, True, True)
    hosts = blobs[firsts]
    is_large = sizes >= np.maximum(LEAST_POINTS, LEAST_SHARE * np.bincount(blobs)[hosts])
    seeds = np.zeros_like(labels)
    seeds.ravel()[cells] = (count + parts) * is_large[parts]
    for blob in np.flatnonzero(np.bincount(hosts[is_large]) > 1):
        left, top, width, height = stats[blob, :4]
        around = np.s_[top : top + height, left : left + width]
        inside = labels[around] == blob
        labels[around][inside] = nearest_labels(seeds[around] * inside)[inside]
    present = np.unique(labels[solid], return_inverse=True)[1]
    ranks = np.argsort(np.argsort(-np.bincount(present, belief[solid]) / np.bincount(present)))
    numbered = np.zeros(belief.shape, np.int16)
    numbered[solid] = ranks[present] + 1
    return numbered


def describe_regions(
    frame: int, labels: Array, belief: Array, traits_at: Callable[[Array], Array], cell: Array
) -> Regions:
    """Without `flowing`. `traits_at` gives the TRAITS of some cells."""
    cells = np.flatnonzero(labels)
    cells = cells[np.argsort(labels.ravel()[cells], kind="stable")]
    areas = np.bincount(labels.ravel()[cells])[1:]
    values = np.vstack([belief.ravel()[cells], traits_at(cells)])
    starts = np.cumsum(areas) - areas
    means = (np.add.reduceat(values, starts, axis=1) / areas).astype(np.float32)
    places = np.array(np.divmod(cells, labels.shape[1]))
    lows, highs = np.minimum.reduceat(places, starts, axis=1), np.maximum.reduceat(places, starts, axis=1) + 1
    boxes = np.empty((len(areas), 4), np.float32)
    padded_labels, padded_belief = np.pad(labels, 1), np.pad(belief, 1)
    for row, ((top, left), (bottom, right)) in enumerate(zip(lows.T, highs.T, strict=True)):
        around = np.s_[top : bottom + 2, left : right + 2]
        own = padded_belief[around] * ((padded_labels[around] == row + 1) | (padded_labels[around] == 0))
        boxes[row] = (_soft_box(own) + np.array([left - 1, top - 1, 0, 0])) * np.tile(cell, 2)
    frames, no_flow = np.full(len(areas), frame, np.int32), np.empty((0, 3), np.int64)
    return Regions(frames, boxes, means[0], areas, means[1:].T, _touching(labels), no_flow)


def with_masks(regions: Detections, labels: Array, frame_size: Size) -> Detections:
    """For the regions of one frame. A whole video's masks would fill the memory."""
    in_cells = rescaled(regions.boxes, frame_size, size_of(labels))
    masks = [over_box((labels == row + 1) * np.uint8(255), box) for row, box in enumerate(in_cells)]
    return replace(regions, masks=np.array(masks), mask_ids=np.arange(len(masks), dtype=np.int32))


def flowing_into(earlier: Array, labels: Array, flow: Array | None) -> Array:
    """`Regions.flowing`, from two frames' labels and the flow that leads from the second back to the first."""
    origins = earlier if flow is None else follow(earlier, flow, cv2.INTER_NEAREST)
    # The flow of a small or plain object may be wrong, so staying in place counts too.
    origins = np.where(origins > 0, origins, earlier)
    both = (origins > 0) & (labels > 0)
    return _counted_pairs(origins[both], labels[both]) - np.array([earlier.max(), 0, 0])


def _soft_box(belief: Array) -> Array:
    """Of a region with one cell of margin. The beliefs in its outermost cells place each side between the cells."""
    across, down = belief.max(axis=0), belief.max(axis=1)
    low = np.array([2 - across[0] - across[1], 2 - down[0] - down[1]])
    high = np.array([len(profile) - 2 + profile[-1] + profile[-2] for profile in (across, down)])
    return np.concatenate([low, np.maximum(high - low, 1)])


def _touching(labels: Array) -> Array:
    ends = []
    for here, there in ((labels[:, :-1], labels[:, 1:]), (labels[:-1], labels[1:])):
        meet = (here != there) & (here > 0) & (there > 0)
        ends.append(np.sort([here[meet], there[meet]], axis=0))
    return _counted_pairs(*np.concatenate(ends, axis=1))


def _counted_pairs(first: Array, second: Array) -> Array:
    """(m, 3): the distinct pairs of labels, counted from 0, and how often each occurs."""
    keys, counts = np.unique(first.astype(np.int32) << 16 | second, return_counts=True)
    return np.column_stack([(keys >> 16) - 1, (keys & 0xFFFF) - 1, counts])
