"""What a video's own chains tell of its camera, its motion and its detector's jitter. No labels are needed."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.along import lines_up_to, local_means
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.features.table import length, log

GAPS = 2 ** np.arange(8)
SAMPLES = 1500
FLOOR = 0.01
"""In box sizes."""
USUAL_GROWTH = 0.6
"""Errors grow with about this power of the gap. It stands in where no chain is long enough to tell."""
USUAL_ERRORS = np.log([0.08, 0.08, 0.04])
CAMERA_ROUNDS = 3
OWN_MOTION_MEMORY = 12
CAMERA_MEMORY = 60
CAMERA_NOISE = 0.03
CHANCE = 0.04
"""People who walk together swerve a little alike under a still camera too."""


@dataclass(frozen=True)
class Calibration:
    camera: Array
    """(2, boxes): how far the whole picture has moved up to each box's frame."""
    errors: Array
    """(3, GAPS): the typical logarithm of a box's shift, of the error in foretelling it, and of its change in size."""

    @staticmethod
    def of(boxes: Boxes, chains: Chains, weights: Array) -> Calibration:
        camera = camera_path(boxes, chains, weights)
        return Calibration(camera, _typical_errors(boxes, chains, weights, camera))

    def errors_at(self, gaps: Array) -> Array:
        every_gap = np.log(np.arange(1, gaps.max(initial=1) + 1))
        table = np.array([np.interp(every_gap, np.log(GAPS), row) for row in self.errors], np.float32)
        return table.take(gaps - 1, axis=1)


def camera_path(boxes: Boxes, chains: Chains, weights: Array) -> Array:
    """As the frames showed it, or else the motion that a frame's boxes share beyond each one's own steady motion."""
    if boxes.camera:
        return boxes.camera.path[boxes.detections.frames].T.astype(np.float32)
    slots = np.cumsum(np.diff(boxes.times, prepend=boxes.times[:1]) != 0)
    linked = ~chains.starts[1:] & (np.diff(boxes.times[chains.rows]) == 1)
    before, after = chains.rows[:-1][linked], chains.rows[1:][linked]
    if not len(after):
        return np.zeros((2, len(boxes)), np.float32)
    moves = boxes.states[:2].take(after, axis=1) - boxes.states[:2].take(before, axis=1)
    runs = Chains.starting_at(after, np.diff(chains.owners[1:][linked], prepend=-1) != 0)
    noise = np.exp(boxes.states[2:].take(after, axis=1).mean(axis=0)) * np.float32(CAMERA_NOISE)
    slot, count, trust = slots[after], slots[-1] + 1, weights[after]
    shared, own, say = np.zeros((2, count), np.float32), np.zeros_like(moves), trust / noise**2
    for _ in range(CAMERA_ROUNDS):
        mass = np.bincount(slot, say, count) + 1e-9
        shared[:] = [np.bincount(slot, say * axis, count) / mass for axis in moves - own]
        left = moves - shared.take(slot, axis=1)
        own = local_means(runs.offsets, left, OWN_MOTION_MEMORY)
        say = trust / (noise * noise + length(left - own) ** 2)
    swerves = local_means(runs.offsets, moves, 1) - local_means(runs.offsets, moves, OWN_MOTION_MEMORY)
    belief = _belief_in_camera(swerves / np.sqrt(noise * noise + length(swerves) ** 2), slot, trust, count)
    return np.cumsum(shared * belief, axis=1).take(slots, axis=1).astype(np.float32)


def _belief_in_camera(swerves: Array, slot: Array, trust: Array, count: int) -> Array:
    """(2, count): the share of the boxes' mean motion that is the camera's, from how alike their swerves are."""
    crowd, own_mass = np.bincount(slot, trust, count), np.bincount(slot, trust * trust, count)
    beliefs = []
    for axis in swerves * trust:
        squares = np.bincount(slot, axis * axis, count)
        products = np.bincount(slot, axis, count) ** 2 - squares
        sums = np.array([products, crowd**2 - own_mass, squares, own_mass]) / np.maximum(
            [crowd, crowd, *[crowd * 0 + 1] * 2], 1
        )
        products, pairs, squares, singles = local_means(np.array([0, count]), sums, CAMERA_MEMORY)
        correlation = np.clip(products / (pairs + 0.3) / (squares / (singles + 1e-6) + 1e-6) - CHANCE, 0, 0.99)
        others = np.maximum(crowd - 1, 0) * correlation
        beliefs.append(others / (others + 1 - correlation))
    return np.array(beliefs)


def _typical_errors(boxes: Boxes, chains: Chains, weights: Array, camera: Array) -> Array:
    rows = chains.rows
    times, states = boxes.times[rows], boxes.states.take(rows, axis=1)
    states[:2] -= camera.take(rows, axis=1)
    has_past = np.flatnonzero(~chains.starts)
    sample = has_past[:: len(has_past) // SAMPLES + 1]
    level, slope = lines_up_to(chains.starts, times, np.ascontiguousarray(states[:2].T), weights[rows], sample, 4)
    later = np.minimum(sample + GAPS[:, None], len(rows) - 1)
    gaps = (times[later] - times[sample]).astype(np.float32)
    known = (chains.owners[later] == chains.owners[sample]) & (gaps >= GAPS[:, None]) & (gaps <= 1.5 * GAPS[:, None])
    say, then, now = known * weights[rows[sample]] ** 2, states[:, later], states[:, None, sample]
    size = np.exp(now[2:])
    measured = [
        length((then[:2] - now[:2]) / size),
        length((then[:2] - level[:, None] - slope[:, None] * gaps) / size),
        length(then[2:] - now[2:]),
    ]
    sums, masses = (log(np.array(measured), FLOOR) * say).sum(axis=2), say.sum(axis=1)
    errors, expected = np.empty((3, len(GAPS))), USUAL_ERRORS
    for column, mass in enumerate(masses):
        doubt = 1 + 0.05 * masses[0] * (column > 0)
        errors[:, column] = (sums[:, column] + doubt * expected) / (mass + doubt)
        expected = errors[:, column] + USUAL_GROWTH * np.log(2)
    return errors


def jitter_of(chains: Chains, values: Array, regular: Array) -> Array:
    """(k, places): the size of each value's third difference, scaled to a standard deviation; NaN where unknown.

    It is 0 for any smooth path, however fast. `regular` marks the places with a detection one step after another.
    """
    known = regular & ~chains.starts
    known = known[1:-2] & known[2:-1] & known[3:]
    jitter = np.full(values.shape, np.nan, np.float32)
    jitter[:, 2:-1] = np.where(known, np.abs(np.diff(values, 3)) / np.float32(np.sqrt(20)), np.nan)
    return jitter
