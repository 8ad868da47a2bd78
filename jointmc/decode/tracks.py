"""From chains of detections to tracks: gaps filled, jitter smoothed, false boxes dropped."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, ranges
from jointmc.core.config import Share
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.features.along import local_means, smooth_curves
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.chains import Chains
from jointmc.features.followed import Followed
from jointmc.features.paths import Paths, box_features, smoothing_features
from jointmc.graph.builders import Knowledge
from jointmc.potentials.scorers import Scorers

MOST_CORRECTION = 5.0
"""A detected box moves by at most this many times the jitter around it, so exact boxes stay as they are."""
MOST_JITTER = 2.5
"""Times the video's usual jitter. What is rougher than that is the object's own sudden move, such as a fall."""
VERDICT_MEMORY = 1.0
"""Neighbouring boxes share their verdicts, so that tracks do not flicker."""
SHORT_TRACK_DOUBT, SURE = 0.6, 0.8
"""A false track is a whole object too many, so a short one needs more confidence than a box, up to this much."""
STEADYING = 1.5
"""The stiffness of a last curve that takes out what jitter the scorer has left."""
PEDESTRIAN_ASPECT = 0.37
ASPECT_PULL_LIMITS = (-0.3, 0.4)


@dataclass(frozen=True)
class TrackSettings:
    count: Annotated[int, Meta(ge=1)] | None
    min_detections: Annotated[int, Meta(ge=1)]
    min_confidence: Share
    max_gap: Annotated[float, Meta(ge=0, le=60)]
    place_smoothing: Share
    size_smoothing: Share
    aspect_pull: Share


def tracks_of(
    boxes: Boxes, chains: Chains, ids: Array, known: Knowledge, scorers: Scorers, settings: TrackSettings
) -> Tracks:
    """`ids` has one entry for each chain."""
    wanted = chains.lengths >= settings.min_detections
    if not wanted.any():
        return Tracks.empty()
    paths = Paths.of(boxes, chains.keep(wanted[chains.owners]), settings.max_gap * boxes.rate)
    states, ids = smoothed(paths, known, scorers, settings), ids[wanted][paths.chains.owners]
    logits = scorers.ask("boxes", (paths, states), box_features(paths, states, known.calibration, known.classes))
    if boxes.carried:
        return _followed(Followed.of(paths, states), probability(logits), ids, scorers, settings)
    verdicts = local_means(paths.runs.offsets, probability(logits)[None], VERDICT_MEMORY)[0]
    kept = _kept(paths.chains.owners, paths.detected, verdicts, settings)
    return _in_every_frame(paths, _upright(states, settings), kept, ids)


def _followed(followed: Followed, verdicts: Array, ids: Array, scorers: Scorers, settings: TrackSettings) -> Tracks:
    """Places and judges each box once more, by the detections that the trajectories carry to its frame."""
    paths, places, (table, scales) = followed.paths, followed.chains.rows, followed.correction_features()
    corrections = (scorers.ask("detours", (followed, scales), table) * scales).reshape(4, -1)
    # Where every frame has a detection, the smoothing has said all there is to say.
    is_settled = followed.detected & (followed.boxes.step == 1)
    corrections *= np.where(followed.detected, _smoothing_shares(settings), 1) * ~is_settled
    states = followed.states + corrections / followed.units
    logits = scorers.ask("followed", (followed, states), followed.verdict_features(states, verdicts))
    verdicts = local_means(followed.chains.offsets, probability(logits)[None], VERDICT_MEMORY)[0]
    kept = _kept(paths.chains.owners[places], followed.detected, verdicts, settings)
    detections = np.where(followed.detected, paths.chains.rows[places], -1)
    boxes = boxes_of(_upright(states, settings))
    return Tracks(followed.frames, ids[places].astype(np.int32), boxes, _scores(paths)[places], detections).select(kept)


def _kept(owners: Array, detected: Array, verdicts: Array, settings: TrackSettings) -> Array:
    kept = verdicts >= settings.min_confidence
    counts = np.bincount(owners, kept & detected)
    means = np.bincount(owners, verdicts * (kept & detected)) / np.maximum(counts, 1)
    needed = settings.min_confidence * (1 + SHORT_TRACK_DOUBT / np.sqrt(np.maximum(counts, 1)))
    return kept & ((counts >= settings.min_detections) & (means >= np.minimum(needed, SURE)))[owners]


def _upright(states: Array, settings: TrackSettings) -> Array:
    """Detectors differ in how much room they leave beside a person; heights agree far better."""
    too_narrow = states[3] + np.float32(np.log(PEDESTRIAN_ASPECT)) - states[2]
    states[2] += settings.aspect_pull * np.clip(too_narrow, *ASPECT_PULL_LIMITS)
    return states


def _smoothing_shares(settings: TrackSettings) -> Array:
    return np.repeat(np.array([settings.place_smoothing, settings.size_smoothing], np.float32), 2)[:, None]


def _scores(paths: Paths) -> Array:
    scores = paths.boxes.detections.scores
    return np.minimum(scores[paths.chains.rows], scores[paths.following])


def smoothed(paths: Paths, known: Knowledge, scorers: Scorers, settings: TrackSettings) -> Array:
    """The (4, places) states, corrected as far as the detector's jitter justifies."""
    table, scales = smoothing_features(paths, known.calibration, known.quality)
    corrections = (scorers.ask("smoothing", (paths, scales), table) * scales).reshape(4, -1)
    corrected = paths.states + corrections / paths.units
    steadied = smooth_curves(paths.runs.offsets, corrected, np.ones(len(paths.lags)), STEADYING)
    corrections += np.clip((steadied - corrected) * paths.units, -paths.jitters[1], paths.jitters[1])
    usual, local = paths.jitters
    limits = np.where(paths.detected, MOST_CORRECTION * np.minimum(local, MOST_JITTER * usual), np.inf)
    return paths.states + _smoothing_shares(settings) * np.clip(corrections, -limits, limits) / paths.units


def with_classes(tracks: Tracks, classes: Array | None) -> Tracks:
    """Gives each track the commonest class of its detections, or an empty one if it has none."""
    if classes is None:
        return tracks
    detected = tracks.detections >= 0
    names, kinds = np.unique(classes[tracks.detections[detected]], return_inverse=True)
    votes = np.zeros((tracks.ids.max(initial=0) + 1, len(names) + 1), np.int32)
    np.add.at(votes, (tracks.ids[detected], kinds + 1), 1)
    return tracks.with_columns(classes=np.append("", names)[votes.argmax(axis=1)[tracks.ids]])


def _in_every_frame(paths: Paths, states: Array, kept: Array, ids: Array) -> Tracks:
    """Where the detector skipped frames, the boxes of one step lead to the next, and the last go on to the end."""
    step, places = paths.boxes.step, np.flatnonzero(kept)
    continues = np.roll(kept & ~paths.runs.starts, -1)[places]
    frames_left = (paths.boxes.length or 0) - paths.frames[places]
    spans = np.where(continues, step, np.where((frames_left > 0) & (frames_left <= step), frames_left, 1))
    # Each box moves as from this place to the one after it.
    origins = np.repeat(np.where(continues, places, places - 1), spans)
    moves = np.repeat(continues | ~paths.runs.starts[places], spans)
    places, lags = np.repeat(places, spans), ranges(np.zeros_like(spans), spans)
    velocities = (states.take(origins + 1, axis=1) - states.take(origins, axis=1)) / step
    states = states.take(places, axis=1) + velocities * (lags * moves)
    frames = (paths.frames[places] + lags).astype(np.int32)
    detections = np.where(paths.detected[places] & (lags == 0), paths.chains.rows[places], -1)
    return Tracks(frames, ids[places].astype(np.int32), boxes_of(states), _scores(paths)[places], detections)
