from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from jointmc.core.detections import Detections
from jointmc.core.labels import Labels
from jointmc.core.logits import probability
from jointmc.core.tracks import Tracks
from jointmc.core.video import Clip
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.formats.video import video_without_frames
from jointmc.potentials.recognition import Content
from jointmc.training.box_teacher import BoxTeacher
from jointmc.training.examples import Examples
from jointmc.training.folds import videos_of
from jointmc.training.network import Training, train
from jointmc.training.variants import Variant, varied
from tests.scenes import walkers

TRAINING = Training((16,), 1e-4, 8, 1000)
ASKED = {"x": np.array([-1.5, 0.5, 1, 50])}


def examples(logit):
    x = np.random.default_rng(0).uniform(-2, 2, (20_000, 1)).astype(np.float32)
    return Examples(np.array(["x"]), x, probability(logit(x[:, 0])), np.ones(len(x), np.float32))


def labelled(shift=0.0, seed=0):
    rows, ids = walkers(seed=seed)
    frames, boxes, scores = rows[:, 0].astype(np.int32), (rows[:, 1:5] + [0, shift, 0, 0]).astype("f4"), rows[:, 5]
    return Detections(frames, boxes, scores.astype("f4")), Labels(Tracks(frames, ids.astype(np.int32), boxes, scores))


def test_a_trained_scorer_is_calibrated_and_does_not_extrapolate():
    assert train(examples(lambda x: 2 - 2 * np.abs(x)), TRAINING)(ASKED) == pytest.approx([-1, 1, 0, -2], abs=0.25)


def test_tuning_moves_a_scorer_only_as_far_as_the_labels_are_trusted():
    start = train(examples(lambda x: x), TRAINING)
    kept, moved = (train(examples(lambda x: x - 1), TRAINING, start, trust)(ASKED) - start(ASKED) for trust in (0, 1))
    assert np.abs(kept).max() < 0.05 and moved.max() < -0.3


def test_thinning_keeps_the_expected_weight():
    whole = examples(np.abs)
    thin = whole.thinned(np.where(whole.features[:, 0] > 0, 1, 0.1), np.random.default_rng(1))
    assert len(thin.weights) < 12_000 and thin.weights.sum() == pytest.approx(20_000, rel=0.05)


def test_only_the_next_piece_of_the_same_object_is_a_link():
    detections, labels = labelled()
    pieces = Chains(np.arange(12), np.arange(13))
    targets, weights = BoxTeacher(labels, detections)("rivals", (pieces, np.array([[0, 4], [0, 5], [0, 8]])))
    assert targets.tolist() == [True, False, False] and weights.all()


def test_a_variant_moves_boxes_and_labels_together():
    detections, labels = labelled()
    for seed in range(20):
        variant = varied(Variant(Boxes(detections, 25), labels), np.random.default_rng(seed), simulate=False)
        assert (BoxTeacher(variant.labels, variant.boxes.detections).identities > 0).mean() > 0.9


def test_other_peoples_labels_of_one_video_share_its_fold():
    clip = Clip("a", video_without_frames(Path(), 60, 900, 500, 25))
    sequences = [
        (replace(clip, name=name), labelled(shift, seed)[1], Content(name, (np.arange(30) + 100 * seed,), None))
        for seed, (name, shift) in enumerate([("a", 0), ("b", 3), ("a", 150)])
    ]
    assert videos_of(sequences)[0] == ["a", "a", "a'"]
