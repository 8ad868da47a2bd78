"""Generated paths, and a detector whose faults are drawn anew each time, so that no one kind of fault is learnt."""

import numpy as np
from scipy.signal import lfilter

from jointmc.core.arrays import Array
from jointmc.core.boxes import area, centres
from jointmc.core.detections import Detections
from jointmc.core.tracks import Tracks
from jointmc.features.boxes import boxes_of
from jointmc.features.overlaps import largest_of, overlapping_pairs

Random = np.random.Generator
VIEW = np.array([1280, 720])


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def drifting(random: Random, shape: tuple[int, ...], persistence: float) -> Array:
    """Noise of unit variance that keeps this share of its value from one entry of the last axis to the next."""
    return lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], random.normal(size=shape))


def generated_paths(random: Random) -> Tracks:
    """A few objects of one kind: thrown, wandering, darting or approaching, some of which fall over."""
    length, kind, parts = int(random.integers(30, 200)), random.integers(4), []
    usual_size, usual_speed = log_uniform(random, 8, 150), log_uniform(random, 0.01, 0.5 if kind else 4)
    for number in range(int(log_uniform(random, 1, 20))):
        first = max(int(random.integers(-length, length - 8)), 0) if number else 0
        times = np.arange(random.integers(8, length - first + 1) if random.random() < 0.3 else length - first)
        size = usual_size * np.exp(random.normal(0, 0.3) + random.normal(0, 0.4 if kind else 0.05, (2, 1)) + 0 * times)
        speed = min(usual_speed * usual_size, 70) * random.uniform(0.3, 1.2)
        velocity = speed * (random.normal(size=(2, 1)) + 0.0 * times)
        if kind == 0:
            velocity[1] += speed * random.uniform(0, 0.1) * times
        elif kind < 3:
            velocity = speed * drifting(random, velocity.shape, random.uniform(0.7, 0.99))
            velocity *= 2.0 * (drifting(random, times.shape, 0.9) > 0.3) if kind == 2 else 1
        else:
            size /= 1 - random.uniform(-1, 0.9) * times / len(times)
        if random.random() < 0.1:
            fallen = np.clip((times - random.integers(len(times))) / random.uniform(4, 25), 0, 1)
            size *= np.exp(np.array([[1], [-1]]) * random.uniform(-1.1, 1.1) * fallen)
        # Objects bounce off the sides.
        free = VIEW[:, None] * random.random((2, 1)) + np.cumsum(velocity, axis=1)
        places = VIEW[:, None] - np.abs(free % (2 * VIEW[:, None]) - VIEW[:, None])
        parts.append((first + times, np.full(len(times), number), boxes_of(np.vstack([places, np.log(size)]))))
    frames, ids, boxes = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Tracks(frames.astype(np.int32), ids.astype(np.int32), boxes, np.ones(len(ids), np.float32)).in_frame_order()


def simulated_detections(truth: Tracks, random: Random) -> Detections:
    truth = truth.select(np.lexsort((truth.frames, truth.ids)))
    truth = truth.select(truth.boxes[:, 2:].min(axis=1) >= 2)
    count, hidden = len(truth), _hidden_shares(truth)
    states = np.vstack([centres(truth.boxes).T, np.log(truth.boxes[:, 2:].T)])
    if random.random() < 0.12:
        return Detections(truth.frames, boxes_of(states), np.full(count, 0.9, np.float32))
    objects = np.unique(truth.ids, return_inverse=True)[1]
    weakness = random.uniform(0, 0.5) * random.random(count)[objects] ** 2 + random.uniform(0, 0.5) * hidden**2
    weakness += random.uniform(0.01, 0.12) * drifting(random, (count,), random.uniform(0, 0.95))
    jitter = log_uniform(random, 0.004, 0.06) * (1 + random.uniform(0, 2) * hidden)
    blind = drifting(random, (count,), random.uniform(0.7, 0.97)) > random.uniform(1.2, 3.5)
    covered = hidden > random.uniform(0.5, 1.1) + random.normal(0, random.uniform(0.02, 0.2), count)
    seen = ~blind & ~covered & (random.random(count) > random.uniform(0, 0.4) ** 2)
    doubled = drifting(random, (count,), random.uniform(0, 0.9)) > random.uniform(1.3, 4)
    parts = [
        (truth.frames[seen], _shaken(states, jitter, random)[:, seen], 0.95 - weakness[seen]),
        (truth.frames[doubled], _shaken(states, 0.15, random)[:, doubled], random.uniform(0.1, 0.7, doubled.sum())),
        _false_boxes(truth.frames, states, float(np.mean(jitter)), random),
    ]
    frames, all_states, scores = (np.concatenate(column, axis=-1) for column in zip(*parts, strict=True))
    return Detections(frames.astype(np.int32), boxes_of(all_states), np.clip(scores, 0.05, 0.99).astype(np.float32))


def shaken_boxes(boxes: Array, jitter: float, random: Random) -> Array:
    return boxes_of(_shaken(np.vstack([centres(boxes).T, np.log(boxes[:, 2:].T)]), jitter, random))


def _shaken(states: Array, jitter: Array | float, random: Random) -> Array:
    """Each of a box's four sides strays on its own, now and then far."""
    persistence, tail = random.uniform(0, 0.9) * (random.random() < 0.6), random.uniform(0, 0.6)
    sides = jitter * drifting(random, states.shape, persistence) * np.exp(random.normal(0, tail, states.shape))
    shift, growth = (sides[:2] + sides[2:]) / 2, (sides[2:] - sides[:2]) * random.uniform(0.5, 1)
    return np.vstack([states[:2] + shift * np.exp(states[2:]), states[2:] + np.clip(growth, -0.7, 0.7)])


def _false_boxes(frames: Array, states: Array, jitter: float, random: Random) -> tuple[Array, Array, Array]:
    """Brief ones, of the objects' sizes and at places where objects come."""
    count = random.poisson(log_uniform(random, 0.002, 0.05) * len(frames))
    lengths = random.geometric(random.uniform(0.25, 0.9), count)
    owners = np.repeat(np.arange(count), lengths)
    ages = np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
    when, across, like = random.integers(len(frames), size=(3, count))[:, owners]
    found = _shaken(np.vstack([states[:1, across], states[1:, like]]), 2 * jitter, random)
    scores = random.uniform(0.1, random.uniform(0.4, 0.9), count)[owners] + random.normal(0, 0.05, len(owners))
    inside = frames[when] + ages <= frames.max()
    return (frames[when] + ages)[inside], found[:, inside], scores[inside]


def _hidden_shares(truth: Tracks) -> Array:
    """Whatever stands lower in the picture is nearer."""
    pairs, common = overlapping_pairs(truth.frames, truth.boxes)
    feet = truth.boxes[:, 1] + truth.boxes[:, 3]
    behind = np.where(feet[pairs[:, 0]] < feet[pairs[:, 1]], pairs[:, 0], pairs[:, 1])
    return largest_of(behind, common / area(truth.boxes)[behind], len(truth))
