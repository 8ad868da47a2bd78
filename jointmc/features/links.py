"""Does one piece of a chain continue another? The features of such a link, from boxes alone.

Distances are in box sizes. A link reads the same in reversed time: of its two ends, the one with more boxes
behind it comes first.
"""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.boxes import iou
from jointmc.features.along import lines_up_to
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.calibration import Calibration
from jointmc.features.chains import Chains
from jointmc.features.overlaps import covered_shares
from jointmc.features.table import Table, length, log

MEMORIES = {"short": 1.2, "middle": 4.0, "long": 14.0, "longest": 45.0}
"""Lines through an end's past forget within this many steps."""
NEAR_MEMORIES = 2
"""So many of them serve a link to the very next step."""
STEADY, SIZE, RAW = slice(0, 2), slice(2, 4), slice(4, 6)
"""The channels of a state: the centre without the camera's motion, the log size, and the centre as it was seen."""
NEAR = 0.02
MOST_BOXES = 100
SWERVE_BOXES = 10


@dataclass(frozen=True)
class Ends:
    """The last box of every piece, then the first box of every piece, each with what its chain shows beyond it."""

    rows: Array
    states: Array
    """(6, ends)."""
    lines: Array
    """(MEMORIES, 2, 6, ends): the smoothed state, and its change per step away from the chain."""
    traits: Table

    @staticmethod
    def of(boxes: Boxes, chains: Chains, pieces: Chains, calibration: Calibration, quality: Array, far: bool) -> Ends:
        """`pieces` are `chains`, perhaps cut further. `quality` is how likely each box is to be on an object."""
        rows, count = chains.rows, len(chains.rows)
        states = np.concatenate([boxes.states[:2] - calibration.camera, boxes.states[2:], boxes.states[:2]])
        states, times, weights = states.take(rows, axis=1), boxes.times[rows], quality[rows] + np.float32(0.1)
        by_place, tails, heads = np.ascontiguousarray(states.T), pieces.offsets[1:] - 1, pieces.offsets[:-1]
        forward = (chains.starts, times, by_place, weights, tails)
        backward = (np.roll(chains.starts, -1), -times, by_place, weights, count - 1 - heads)
        backward = tuple(np.ascontiguousarray(array[::-1]) for array in backward)  # type: ignore[assignment]
        lines = [
            np.concatenate([lines_up_to(*forward, memory), lines_up_to(*backward, memory)[..., ::-1]], axis=-1)
            for memory in list(MEMORIES.values())[: None if far else NEAR_MEMORIES]
        ]
        places, owners = np.concatenate([tails, heads]), chains.owners[tails]
        far_ends = np.concatenate([chains.offsets[owners], chains.offsets[owners + 1] - 1])
        reach = np.clip(far_ends, places - 10, places + 10)
        totals = np.pad(np.cumsum(quality[rows], dtype=np.float64), (1, 0))
        near_count = np.abs(reach - places) + 1
        ends, end_states = rows[places], states.take(places, axis=1)
        traits = {
            "boxes": np.log(np.minimum(np.abs(far_ends - places) + 1, MOST_BOXES)),
            "piece": np.log(np.minimum(np.tile(pieces.lengths, 2), MOST_BOXES)),
            "coverage": near_count / (np.abs(times[reach] - times[places]) + 1),
            "strength": boxes.strengths[ends],
            "quality": quality[ends],
            "quality_behind": (totals[np.maximum(reach, places) + 1] - totals[np.minimum(reach, places)]) / near_count,
            "crowding": boxes.crowding[ends],
            "border": boxes.border_distances(boxes.states.take(ends, axis=1)),
            "swerve": log(length((end_states[STEADY] - lines[1][0, STEADY]) / np.exp(end_states[SIZE])), NEAR),
            "resize": log(length(end_states[SIZE] - lines[1][0, SIZE]), NEAR),
            "speed": log(length(lines[1][1, STEADY] / np.exp(end_states[SIZE])), NEAR / 4),
        }
        if far:
            seen_x, seen_velocity, widths = end_states[RAW][0], lines[2][1, RAW][0], np.exp(end_states[SIZE][0])
            outward = np.sign(seen_x - boxes.view[[0, 2]].mean())
            heading = seen_velocity / widths * outward
            traits |= {
                "leaving": np.arcsinh(20 * heading) * (traits["border"] < 0.5),
                "top_or_bottom": np.clip(
                    np.minimum(end_states[5] - boxes.view[1], boxes.view[3] - end_states[5]) / np.exp(end_states[3]),
                    0.5,
                    1.5,
                ),
                "own_error": np.tile(_own_errors(chains, times, states)[owners], 2),
                "shrunk": np.clip((end_states[SIZE] - lines[3][0, SIZE]).sum(axis=0), -1, 1),
            }
        traits = {name: values.astype(np.float32, copy=False) for name, values in traits.items()}
        return Ends(ends, end_states, np.array(lines), traits)


def link_features(boxes: Boxes, ends: Ends, calibration: Calibration, links: Array) -> Table:
    """`links` is (m, 2): the piece that ends, and the piece that starts later."""
    tails, heads = links[:, 0], links[:, 1] + len(ends.rows) // 2
    tail_first = ends.traits["boxes"][tails] >= ends.traits["boxes"][heads]
    first, second = np.where(tail_first, tails, heads), np.where(tail_first, heads, tails)
    times = boxes.times[ends.rows[tails]], boxes.times[ends.rows[heads]]
    steps = times[1] - times[0]
    gap = steps.astype(np.float32)
    one, other = ends.states.take(first, axis=1), ends.states.take(second, axis=1)
    change, per_size = other - one, np.exp(-(one[SIZE] + other[SIZE]) / 2)
    shift, growth = change[STEADY] * per_size, change[SIZE]
    edges = np.abs(np.abs(shift) - np.abs(growth) / 2)
    features = {
        "gap": np.log(gap),
        "seconds": np.log(gap / np.float32(boxes.rate)),
        "pixels": np.minimum(one[2] + one[3] + other[2] + other[3], 16),
        "across": log(shift[0], NEAR),
        "down": log(shift[1], NEAR),
        "raw_shift": log(length(change[RAW] * per_size), NEAR),
        "nearer_side": log(edges[0], NEAR),
        "nearer_top_or_bottom": log(edges[1], NEAR),
        "width": log(growth[0], NEAR),
        "height": log(growth[1], NEAR),
        "shape": log(growth[0] - growth[1], NEAR),
        "iou": iou(boxes_of(one), boxes_of(other)),
        "hidden": _hidden_shares(boxes, times, (one + other) / 2),
        **dict(zip(("usual_shift", "usual_miss", "usual_growth"), calibration.errors_at(steps), strict=True)),
    }
    for name, lines in zip(MEMORIES, ends.lines, strict=False):
        (level, slope), (other_level, other_slope) = lines.take(first, axis=-1), lines.take(second, axis=-1)
        apart, ahead, back = other_level - level, slope * gap, other_slope * gap
        left = apart - (ahead - back) / 2
        features |= {
            f"{name}_first_miss": log(length((apart[STEADY] - ahead[STEADY]) * per_size), NEAR),
            f"{name}_second_miss": log(length((apart[STEADY] + back[STEADY]) * per_size), NEAR),
            f"{name}_across": log(left[0] * per_size[0], NEAR),
            f"{name}_down": log(left[1] * per_size[1], NEAR),
            f"{name}_raw_miss": log(length(left[RAW] * per_size), NEAR),
            f"{name}_turn": log(length((slope[STEADY] + other_slope[STEADY]) * per_size), NEAR / 4),
            f"{name}_width": log(apart[2], NEAR),
            f"{name}_height": log(apart[3], NEAR),
            f"{name}_growth_miss": log(length(left[SIZE]), NEAR),
        }
    for name, values in ends.traits.items():
        features |= {f"first_{name}": values[first], f"second_{name}": values[second]}
    if len(ends.lines) > NEAR_MEMORIES:
        features |= _population_features(boxes, times)
    return features


def _own_errors(chains: Chains, times: Array, states: Array) -> Array:
    """How far each chain strays from steady motion: a walker's path can be foretold, and a dancer's cannot."""
    places = np.arange(len(times))
    before = np.maximum(places - SWERVE_BOXES, chains.offsets[chains.owners])
    after = np.minimum(places + SWERVE_BOXES, chains.offsets[chains.owners + 1] - 1)
    progress = ((times - times[before]) / np.maximum(times[after] - times[before], 1)).astype(np.float32)
    start, end = states[STEADY].take(before, axis=1), states[STEADY].take(after, axis=1)
    on_line = start + (end - start) * progress
    strays = length((on_line - states[STEADY]) / np.exp(states[SIZE]))
    return log(chains.mean(strays), NEAR)


def _population_features(boxes: Boxes, times: tuple[Array, Array]) -> Table:
    """Where the number of objects hardly changes, one that is missing for a while must come back."""
    steps, counts = boxes.population
    totals, full = np.pad(np.cumsum(counts), (1, 0)), np.quantile(counts, 0.9)
    start, end = np.searchsorted(steps, times)
    during = (totals[end] - totals[start + 1] + counts[start] - 1) / (end - start)
    return {
        "population": np.full(len(start), np.log(full + 1)),
        "turnover": np.full(len(start), np.log(counts.std() + 0.1)),
        "absent": np.arcsinh(full - during),
        "absent_at_ends": np.arcsinh(full - np.maximum(counts[start], counts[end])),
    }


def _hidden_shares(boxes: Boxes, times: tuple[Array, Array], middles: Array) -> Array:
    """How much another box covers the place halfway between the ends: an occlusion explains a gap."""
    shares, rows = np.zeros(len(times[0]), np.float32), np.flatnonzero(times[1] - times[0] > 1)
    halfway = boxes_of(middles[:, rows][[4, 5, 2, 3]])
    shares[rows] = covered_shares(boxes.times, boxes.detections.boxes, (times[0] + times[1])[rows] // 2, halfway)
    return shares
