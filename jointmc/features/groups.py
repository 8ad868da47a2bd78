"""Groups of regions through time, and the features that say whether one is an object and whether two are the same."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array, ranges
from jointmc.core.boxes import area, centres, containment, from_corners, to_corners
from jointmc.features.chains import Chains
from jointmc.features.hindsight import TRAITS
from jointmc.features.overlaps import largest_of, overlapping_pairs
from jointmc.features.regions import Regions
from jointmc.features.table import Table, length, log
from jointmc.motion.views import GRID_CELLS

REACH = 0.4
"""How far a box reaches on every side, as a share of its size."""
LONGEST_GAP = 2.0
"""Seconds."""
FARTHEST_STEP = 2.0
"""From one group's end to another's start, in sizes."""
AT_BORDER = 0.01
"""Of the frame's side."""
SLOW_ZOOM = 3e-3
TRAVEL_LIMITS = (0.2, 4)
"""In the group's own sizes."""
JUDGED_TRAITS = (
    *("score", "alone", "earlier", "later", "usual", "belief", "colour", "texture", "rim", "followed"),
    *("has_plate", "change_over_noise"),
)
"""Fifty real videos bear no more: with further features, the judges do worse on video that they never saw."""
LONG_LIFE = 100
"""Frames. A longer life is no further evidence."""


@dataclass(frozen=True)
class RegionGroups:
    """A *place* is one group in one frame. Places are sorted by group and frame."""

    regions: Regions
    of_regions: Array
    """Every number from 0 to the highest occurs."""
    shots: Array
    """Each frame's shot."""
    zooms: Array
    """How fast the picture grows in each frame, as it does for a camera that travels forward."""
    fps: float
    size: tuple[int, int]

    def __len__(self) -> int:
        return len(self.lives)

    def merged(self, clusters: Array) -> RegionGroups:
        """One group for each distinct number that the groups are given, in ascending order."""
        return replace(self, of_regions=np.unique(clusters, return_inverse=True)[1][self.of_regions])

    @cached_property
    def members(self) -> Chains:
        """The regions at each place."""
        keys = self.of_regions.astype(np.int64) << 32 | self.regions.frames
        order = np.argsort(keys, kind="stable")
        return Chains.starting_at(order, np.diff(keys[order], prepend=-1) != 0)

    @cached_property
    def lives(self) -> Chains:
        """The places of each group."""
        groups = self.of_regions[self.members.firsts]
        return Chains.starting_at(np.arange(len(groups)), np.diff(groups, prepend=-1) != 0)

    @cached_property
    def frames(self) -> Array:
        return self.regions.frames[self.members.firsts]

    @cached_property
    def boxes(self) -> Array:
        corners, starts = to_corners(self.regions.boxes)[self.members.rows], self.members.offsets[:-1]
        low, high = np.minimum.reduceat(corners[:, :2], starts), np.maximum.reduceat(corners[:, 2:], starts)
        return from_corners(np.hstack([low, high]))

    @cached_property
    def sizes(self) -> Array:
        return np.sqrt(area(self.boxes))

    @cached_property
    def reaches(self) -> Array:
        """Two places are near if these boxes overlap."""
        return self.boxes + REACH * self.sizes[:, None] * np.array([-1, -1, 2, 2], np.float32)

    @cached_property
    def areas(self) -> Array:
        return np.add.reduceat(self.regions.areas[self.members.rows], self.members.offsets[:-1]).astype(np.float32)

    @cached_property
    def masses(self) -> Array:
        """Each group's area, summed over its frames."""
        return np.bincount(self.of_regions, self.regions.areas)

    @cached_property
    def traits(self) -> Table:
        """Each group's means."""
        columns = {"score": self.regions.scores} | dict(zip(TRAITS, self.regions.traits.T, strict=True))
        return {
            name: np.bincount(self.of_regions, self.regions.areas * column) / self.masses
            for name, column in columns.items()
        }

    @cached_property
    def solidities(self) -> Array:
        """The share of each place's box that its regions fill."""
        return self.areas * (self.size[0] * self.size[1] / GRID_CELLS) / area(self.boxes)

    @cached_property
    def velocities(self) -> Array:
        """(2, places), against the camera and on the scale of the video's motion."""
        return np.array([self.at_places("later_x"), self.at_places("later_y")])

    @cached_property
    def speeds(self) -> Array:
        return length(self.velocities)

    def at_places(self, trait: str) -> Array:
        weighted = (self.regions.traits[:, TRAITS.index(trait)] * self.regions.areas)[self.members.rows]
        return np.add.reduceat(weighted, self.members.offsets[:-1]) / self.areas


def object_features(groups: RegionGroups) -> Table:
    lives, frames, boxes, traits = groups.lives, groups.frames, groups.boxes, groups.traits
    shot_lengths = np.bincount(groups.shots)[groups.shots[frames[lives.firsts]]]
    spans = frames[lives.lasts] - frames[lives.firsts] + 1
    middles, starts, size = centres(boxes), lives.offsets[:-1], lives.mean(groups.sizes)
    travel = length((np.maximum.reduceat(middles, starts) - np.minimum.reduceat(middles, starts)).T)
    corners = to_corners(boxes) / np.tile(groups.size, 2)
    to_border = np.minimum(corners[:, :2], 1 - corners[:, 2:]).min(axis=1)
    largest = largest_of(frames, groups.areas, len(groups.shots))[frames]
    heaviest = largest_of(frames, groups.masses[lives.owners], len(groups.shots))[frames]
    outward = (middles - np.divide(groups.size, 2)).T
    outward /= length(outward) + 1
    # A real object comes and goes at the frame's border or the shot's end, unless something hides it.
    is_inner = (np.diff(groups.shots, prepend=-1) == 0) & (np.diff(groups.shots, append=-1) == 0)
    is_loose = is_inner[frames] & (to_border >= AT_BORDER)
    loose_ends = is_loose[lives.firsts].astype(int) + is_loose[lives.lasts]
    has_plate, travel = traits["has_plate"], np.log(np.clip(travel / size, *TRAVEL_LIMITS))
    fleeing = lives.mean((groups.velocities * outward).sum(axis=0) / (groups.speeds + 0.1))
    mass_to_heaviest = log(groups.masses / lives.mean(heaviest), 0.002)
    return {name: traits[name] for name in JUDGED_TRAITS} | {
        "life": np.log(np.minimum(lives.lengths, LONG_LIFE)),
        "life_share": np.log(lives.lengths / np.minimum(shot_lengths, LONG_LIFE)).clip(max=0),
        "unbroken": lives.lengths / spans,
        "loose_ends": loose_ends,
        "area_to_largest": log(lives.mean(groups.areas / largest), 0.005),
        "mass_to_heaviest": mass_to_heaviest,
        # A still camera has no subject, and what stays in place before it is mostly light and shade.
        "mass_with_plate": has_plate * mass_to_heaviest,
        "travel_with_plate": has_plate * travel,
        # Near scenery flees from the middle of a travelling camera's picture.
        "fleeing": fleeing * np.tanh(lives.mean(groups.zooms[frames]) / SLOW_ZOOM).clip(min=0),
    }


def pair_features(groups: RegionGroups, logits: Array) -> tuple[Array, Table]:
    """(m, 2) groups that meet, or of which one may follow the other. `logits` say whether each is an object."""
    regions, of_regions = groups.regions, groups.of_regions
    near = overlapping_pairs(groups.frames, groups.reaches)[0]
    touching, flowing = (of_regions[table[:, :2]] for table in (regions.touching, regions.flowing))
    sums = _PairSums([groups.lives.owners[near], touching, flowing, _successors(groups)], groups.masses)
    small, large = sums.pairs.T
    lengths, mean_areas, traits = groups.lives.lengths, groups.masses / groups.lives.lengths, groups.traits
    border, flow = sums.of(touching, regions.touching[:, 2]), sums.of(flowing, regions.flowing[:, 2])

    def apart(*names: str) -> Array:
        return np.linalg.norm([traits[name][small] - traits[name][large] for name in names], axis=0)

    features = {
        "small_life": np.log(np.minimum(lengths[small], LONG_LIFE)),
        "life_ratio": np.log(lengths[small] / lengths[large]),
        "large_area": np.log(mean_areas[large]),
        "area_ratio": np.log(mean_areas[small] / mean_areas[large]),
        "small_object": logits[small],
        "large_object": logits[large],
        "has_plate": traits["has_plate"][large],
        "colours": log(apart("l", "a", "b"), 0.1),
        "velocities": log(apart("later_x", "later_y"), 0.1),
        "touch_share": sums.of(touching, np.ones(len(touching))) / lengths[small],
        "border": log(border / lengths[small] / np.sqrt(mean_areas[small]), 0.05),
        "flow": log(flow / mean_areas[small], 0.05),
        "flow_share": log(flow / groups.masses[small], 0.005),
    }
    return sums.pairs, features | _side_by_side(groups, near, sums) | _one_after_the_other(groups, sums.pairs)


class _PairSums:
    """The distinct pairs among some lists of pairs of groups, the one with less mass first."""

    def __init__(self, lists: list[Array], masses: Array) -> None:
        self._order = np.argsort(masses, kind="stable")
        self._ranks = np.argsort(self._order)
        pairs = np.concatenate(lists)
        self._keys = np.unique(self._key(pairs[pairs[:, 0] != pairs[:, 1]]))
        self.pairs = self._order[np.column_stack([self._keys >> 32, self._keys & 0xFFFFFFFF])]

    def of(self, pairs: Array, values: Array) -> Array:
        differ = pairs[:, 0] != pairs[:, 1]
        return np.bincount(np.searchsorted(self._keys, self._key(pairs[differ])), values[differ], len(self._keys))

    def in_order(self, pairs: Array) -> Array:
        return self._ranks[pairs[:, 0]] < self._ranks[pairs[:, 1]]

    def _key(self, pairs: Array) -> Array:
        ranks = np.sort(self._ranks[pairs], axis=1)
        return ranks[:, 0] << 32 | ranks[:, 1]


def _successors(groups: RegionGroups) -> Array:
    lives, frames = groups.lives, groups.frames
    order = np.argsort(frames[lives.firsts], kind="stable")
    bounds = np.searchsorted(frames[lives.firsts[order]], frames[lives.lasts] + [[1], [LONGEST_GAP * groups.fps]])
    counts = np.maximum(bounds[1] - bounds[0], 0)
    ending, starting = np.repeat(np.arange(len(lives)), counts), order[ranges(bounds[0], counts)]
    pairs, end, start = np.column_stack([ending, starting]), lives.lasts[ending], lives.firsts[starting]
    step = length((centres(groups.boxes[end]) - centres(groups.boxes[start])).T)
    is_near = step < FARTHEST_STEP * np.maximum(groups.sizes[end], groups.sizes[start])
    # A gap longer than both lives together says nothing, and specks would have many such partners.
    is_soon = frames[start] - frames[end] <= 2 * lives.lengths[pairs].sum(axis=1)
    return pairs[is_near & is_soon & (groups.shots[frames[end]] == groups.shots[frames[start]])]


def _side_by_side(groups: RegionGroups, near: Array, sums: _PairSums) -> Table:
    """Over the frames in which the two are near."""
    pairs = groups.lives.owners[near]
    small, large = np.where(sums.in_order(pairs), near.T, near.T[::-1])
    count = sums.of(pairs, np.ones(len(pairs)))

    def mean(values: Array) -> Array:
        return sums.of(pairs, values) / np.maximum(count, 1)

    one, other, size = groups.boxes[small], groups.boxes[large], groups.sizes[large]
    offsets = (centres(one) - centres(other)).T / size
    speeds = length(groups.velocities[:, small] - groups.velocities[:, large])
    wander = sum(mean(offset**2) - mean(offset) ** 2 for offset in offsets)
    low, high = np.minimum(one[:, :2], other[:, :2]), np.maximum(*(to_corners(box)[:, 2:] for box in (one, other)))
    union = high - low
    firsts, lasts = groups.frames[groups.lives.firsts][sums.pairs], groups.frames[groups.lives.lasts][sums.pairs]
    common = np.clip(lasts.min(axis=1) - firsts.max(axis=1) + 1, 0, groups.lives.lengths[sums.pairs].min(axis=1))
    return {
        "near": np.log1p(np.minimum(count, LONG_LIFE)),
        "not_near": np.log1p(np.clip(common - count, 0, LONG_LIFE)),
        "near_share": count / groups.lives.lengths[sums.pairs[:, 0]],
        "containment": mean(containment(one, other)),
        "beside": mean(np.abs(offsets[0])),
        "above": mean(offsets[1]),
        "wander": log(np.sqrt(np.abs(wander)), 0.02),
        "area_ratio_there": mean(np.log(groups.areas[small] / groups.areas[large])),
        "relative_speed": log(mean(speeds) / mean(groups.speeds[large] + 0.3).clip(min=0.3), 0.05),
        "small_solidity": mean(groups.solidities[small]),
        "growth": mean(np.log(union.prod(axis=1) / (area(one) + area(other)))),
        "small_aspect": mean(np.log(one[:, 2] / one[:, 3])),
        "large_aspect": mean(np.log(other[:, 2] / other[:, 3])),
        # Where the large one has shrunk, the small one may be the part that it lost.
        "large_shrunk": mean(np.log(groups.areas[large] / groups.lives.mean(groups.areas)[groups.lives.owners[large]])),
    }


def _one_after_the_other(groups: RegionGroups, pairs: Array) -> Table:
    lives, frames = groups.lives, groups.frames
    earlier, later = np.where(np.less(*frames[lives.firsts[pairs.T]]), pairs.T, pairs.T[::-1])
    end, start = lives.lasts[earlier], lives.firsts[later]
    gap = frames[start] - frames[end]
    step = length((centres(groups.boxes[end]) - centres(groups.boxes[start])).T)
    follows = frames[lives.lasts[later]] > frames[end]
    return {
        "follows": follows,
        "gap": follows * np.arcsinh(gap).clip(min=-4),
        "step": follows * log(step / np.maximum(groups.sizes[end], groups.sizes[start]), 0.1),
        "size_step": follows * np.abs(np.log(groups.sizes[end] / groups.sizes[start])),
    }
