import math

import numpy as np
import pytest

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.metrics.scoring import overall, score_sequence
from tests.metrics.examples import blank_video, region_labels, still_points

HALVES = [[0, 0, 0, 0, 1, 1, 1, 1]]
VIDEO = blank_video(2)


def sparse(labels, columns, clusters):
    return score_sequence(labels, VIDEO, segmentation=still_points([(x, 0) for x in columns], clusters))


def pick(scores, *keys):
    return pytest.approx([scores.figures()[key] for key in keys])


def test_a_perfect_result_under_any_names():
    scores = sparse(region_labels(HALVES), [0, 1, 6], [9, 9, 4])
    assert pick(scores, "D", "P", "R", "F", "O", "O_total", "VI") == [37.5, 100, 100, 100, 1, 1, 0]


def test_a_region_without_a_cluster_has_full_precision_and_no_recall():
    scores = sparse(region_labels(HALVES), range(8), [0] * 8)
    assert pick(scores, "P", "R", "O", "VI_precision", "VI_recall") == [75, 50, 0, 0, math.log(2)]


def test_a_missed_region_has_no_precision_once_there_are_enough_clusters():
    assert pick(sparse(region_labels(HALVES), [0, 1], [0, 1]), "P", "R") == [50, 25]
    assert pick(sparse(region_labels(HALVES), range(8), [1] * 8), "P", "R") == [25, 50]


def test_a_split_object_costs_recall():
    scores = sparse(region_labels(HALVES), range(8), [0, 0, 0, 0, 1, 1, 2, 2])
    assert pick(scores, "P", "R", "O", "VI_precision", "VI_recall") == [100, 75, 0, math.log(2) / 2, 0]


def test_points_round_to_pixels_and_those_outside_or_unlabelled_do_not_count():
    scores = sparse(region_labels([[0, 0, -1, 1]]), [1.49, 1.2, 1.5, 2.5, 3.5, -3], [0, 0, 1, 1, 0, 1])
    assert pick(scores, "F", "D") == [100, 75]


def test_pixel_weights_soften_an_error():
    scores = sparse(region_labels([[0, 0, 1]], weights=[[1, 0.25, 1]]), range(3), [0, 1, 1])
    assert pick(scores, "P", "R") == [90, 90]


def test_no_points_find_nothing():
    assert pick(sparse(region_labels(HALVES), [], []), "D", "R", "F", "O", "VI") == [0] * 5


def test_a_region_that_the_chosen_frames_never_show_is_not_asked_for():
    assert pick(sparse(region_labels(HALVES, region_count=3), [0, 7], [0, 1]), "F", "O_total") == [100, 1]


def test_overall_f_comes_from_the_mean_precision_and_recall():
    labels = region_labels(HALVES)
    total = overall([sparse(labels, [0, 7], [0, 1]), sparse(labels, [0, 7], [0, 0])])
    assert [total[key] for key in ("P", "R", "O", "O_total")] == [87.5, 75, 1, 2]
    assert total["F"] == pytest.approx(2 * 87.5 * 75 / 162.5)


def test_dense_masks_are_scored_over_all_pixels_and_iou_ignores_ids_and_the_end_frames():
    masks = np.array([[[0, 0, 0, 0, 5, 5, 5, 5]], [[0, 0, 0, 0, 0, 0, 5, 300]]], np.uint16)
    scores = score_sequence(region_labels(HALVES, frames=(0, 1)), VIDEO, masks=iter(masks))
    assert pick(scores, "dense_P", "dense_R", "dense_O") == [90, 100 * (1 + 5 / 8) / 2, 1]
    assert "dense_IoU" not in scores.figures()
    inner = score_sequence(
        region_labels(HALVES, frames=range(4)), blank_video(4), masks=[0 * masks[0], *masks, 0 * masks[0]]
    )
    assert pick(inner, "dense_IoU") == [75]


@pytest.mark.parametrize("labels", [Labels(), region_labels(HALVES)])
def test_masks_are_read_to_their_end(labels):
    masks = iter(np.zeros((2, 1, 8), np.uint16))
    score_sequence(labels, VIDEO, masks=masks)
    assert next(masks, None) is None


def test_no_labelled_frame_gives_no_figure():
    assert sparse(region_labels(HALVES, frames=()), [0], [0]).figures() == {}


@pytest.mark.parametrize(("shape", "message"), [((1, 1, 8), "1 frames"), ((2, 8, 1), r"\(8, 1\)")])
def test_masks_that_do_not_fit_the_labels_are_refused(shape, message):
    with pytest.raises(UserError, match=message):
        score_sequence(region_labels(HALVES, frames=(0, 1)), VIDEO, masks=np.zeros(shape, np.uint16))
