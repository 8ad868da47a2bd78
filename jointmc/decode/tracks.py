"""From chains of detections to tracks: gaps filled, jitter smoothed, false boxes dropped."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, ranges
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.decode.carrying import ClusterSteps
from jointmc.features.along import local_means, smooth_curves
from jointmc.features.boxes import Boxes, boxes_of
from jointmc.features.chains import Chains
from jointmc.features.paths import Paths, box_features, smoothing_features
from jointmc.graph.builders import Knowledge
from jointmc.potentials.scorers import Scorers

Share = Annotated[float, Meta(ge=0, le=1)]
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
    boxes: Boxes,
    chains: Chains,
    ids: Array,
    known: Knowledge,
    steps: ClusterSteps | None,
    scorers: Scorers,
    settings: TrackSettings,
) -> Tracks:
    """`ids` has one entry for each chain, and `steps` says how the points with that id move."""
    wanted = chains.lengths >= settings.min_detections
    if not wanted.any():
        return Tracks.empty()
    paths = Paths.of(boxes, chains.keep(wanted[chains.owners]), settings.max_gap * boxes.rate)
    states = smoothed(paths, known, scorers, settings)
    logits = scorers.ask("boxes", (paths, states), box_features(paths, states, known.calibration, known.classes))
    ids = ids[wanted][paths.chains.owners]
    kept = _kept(paths, local_means(paths.runs.offsets, probability(logits)[None], VERDICT_MEMORY)[0], settings)
    if steps:
        # The scorer doubts a line across a long gap, but there the box will follow its points instead.
        detection_before = np.arange(len(kept)) - paths.lags
        between_kept = kept[detection_before] & kept[detection_before + paths.gaps * ~paths.detected]
        kept |= between_kept & steps.followed(ids, paths.frames, paths.detected)
    # Detectors differ in how much room they leave beside a person; heights agree far better.
    too_narrow = states[3] + np.float32(np.log(PEDESTRIAN_ASPECT)) - states[2]
    states[2] += settings.aspect_pull * np.clip(too_narrow, *ASPECT_PULL_LIMITS)
    return _in_every_frame(paths, states, kept, ids, steps)


def _kept(paths: Paths, verdicts: Array, settings: TrackSettings) -> Array:
    owners, kept = paths.chains.owners, verdicts >= settings.min_confidence
    counts = np.bincount(owners, kept & paths.detected)
    means = np.bincount(owners, verdicts * (kept & paths.detected)) / np.maximum(counts, 1)
    needed = settings.min_confidence * (1 + SHORT_TRACK_DOUBT / np.sqrt(np.maximum(counts, 1)))
    return kept & ((counts >= settings.min_detections) & (means >= np.minimum(needed, SURE)))[owners]


def smoothed(paths: Paths, known: Knowledge, scorers: Scorers, settings: TrackSettings) -> Array:
    """The (4, places) states, corrected as far as the detector's jitter justifies."""
    table, scales = smoothing_features(paths, known.calibration, known.quality)
    corrections = (scorers.ask("smoothing", (paths, scales), table) * scales).reshape(4, -1)
    corrected = paths.states + corrections / paths.units
    steadied = smooth_curves(paths.runs.offsets, corrected, np.ones(len(paths.lags)), STEADYING)
    corrections += np.clip((steadied - corrected) * paths.units, -paths.jitters[1], paths.jitters[1])
    usual, local = paths.jitters
    limits = np.where(paths.detected, MOST_CORRECTION * np.minimum(local, MOST_JITTER * usual), np.inf)
    shares = np.repeat(np.array([settings.place_smoothing, settings.size_smoothing], np.float32), 2)[:, None]
    return paths.states + shares * np.clip(corrections, -limits, limits) / paths.units


def with_classes(tracks: Tracks, classes: Array | None) -> Tracks:
    """Gives each track the commonest class of its detections."""
    if classes is None:
        return tracks
    detected = tracks.detections >= 0
    names, kinds = np.unique(classes[tracks.detections[detected]], return_inverse=True)
    votes = np.zeros((tracks.ids.max(initial=0) + 1, max(len(names), 1)), np.int32)
    np.add.at(votes, (tracks.ids[detected], kinds), 1)
    return tracks.with_columns(classes=names[votes.argmax(axis=1)[tracks.ids]])


def _in_every_frame(paths: Paths, states: Array, kept: Array, ids: Array, steps: ClusterSteps | None) -> Tracks:
    """Where the detector skipped frames, the boxes of one step lead to the next."""
    detections, step, places = paths.boxes.detections, paths.boxes.step, np.flatnonzero(kept)
    rows, following = paths.chains.rows, paths.following
    continues = np.roll(kept & ~paths.runs.starts, -1)
    spans = np.where(continues[places], step, 1)
    places, lags = np.repeat(places, spans), ranges(np.zeros_like(spans), spans)
    states, after = states.take(places, axis=1), states.take(places + (lags > 0), axis=1)
    states += (after - states) * (lags / step)
    frames = (paths.frames[places] + lags).astype(np.int32)
    detected = paths.detected[places] & (lags == 0)
    if steps:
        states[:2] += steps.detours(ids[places], frames, states[:2].T, detected).T
    scores = np.minimum(detections.scores[rows], detections.scores[following])[places]
    return Tracks(frames, ids[places].astype(np.int32), boxes_of(states), scores, np.where(detected, rows[places], -1))
