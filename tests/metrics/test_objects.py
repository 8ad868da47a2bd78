import numpy as np
import pytest

from jointmc.metrics.scoring import overall, score_sequence
from tests.metrics.examples import blank_video, region_labels

TRUTH = np.zeros((40, 80), int)
TRUTH[5:25, 5:25], TRUTH[5:25, 50:60] = 1, 2


def scores(*masks, truth=TRUTH):
    labels = region_labels(truth, frames=tuple(range(len(masks))))
    return score_sequence(labels, blank_video(len(masks), 80, 40), masks=masks)


def test_each_object_is_scored_against_its_own_track_whatever_its_id():
    swapped = np.array([0, 7, 4])[TRUTH]
    halved = np.where(np.arange(80) < 15, 0, swapped)
    figures = scores(swapped, halved).figures()
    assert (figures["dense_object_1_J"], figures["dense_object_2_J"], figures["dense_object_2_F"]) == (75, 100, 100)
    assert figures["dense_object_J"] == 87.5


def test_one_mask_over_both_objects_scores_for_one_alone():
    figures = scores(*[(TRUTH > 0).astype(int)] * 3).figures()
    assert figures["dense_IoU"] == 100
    assert (figures["dense_object_1_J"], figures["dense_object_2_J"]) == (pytest.approx(200 / 3), 0)


def test_the_overall_figure_is_the_mean_over_objects():
    figures = overall([scores(TRUTH, TRUTH), scores(0 * TRUTH, 0 * TRUTH, truth=np.minimum(TRUTH, 1))])
    assert figures["dense_object_J"] == pytest.approx(200 / 3)
    assert "dense_object_1_J" not in figures
