import math

import numpy as np
import PIL.Image
import pytest
from scipy.spatial.distance import cdist

from jointmc.datasets.regions import labels_of_masks
from jointmc.experiment.launching.objective import check_objective, value_of
from jointmc.experiment.results.summary import Outcome, Summary
from jointmc.formats.video import select_frames
from jointmc.metrics.boundaries import boundary_f
from jointmc.metrics.scoring import overall, score_sequence
from tests.metrics.examples import blank_video, region_labels


def right_of(column):
    return np.tile(np.arange(854) >= column, (480, 1))


def outline(mask):
    """By the definition: each pixel whose 2 x 2 block, as far as it lies in the frame, holds both values."""
    return [(y, x) for y, x in np.ndindex(mask.shape) if len(set(mask[y : y + 2, x : x + 2].flat)) == 2]


def test_outlines_of_a_480p_frame_match_within_8_pixels():
    assert [boundary_f(right_of(100), right_of(100 + shift)) for shift in (0, 8, -8, 9, -9)] == [1, 1, 1, 0, 0]


def test_an_outline_at_one_side_does_not_match_one_at_the_other():
    assert boundary_f(right_of(1), right_of(853)) == 0


def test_masks_without_an_outline_agree_only_with_each_other():
    empty, half = right_of(854), right_of(400)
    assert [boundary_f(empty, empty), boundary_f(empty, half), boundary_f(half, empty)] == [1, 0, 0]


@pytest.mark.parametrize("shape", [(12, 400), (300, 15), (1, 600)])
def test_boundary_f_equals_a_comparison_of_all_pairs_of_pixels(shape):
    truth, found = np.random.default_rng(0).random((2, *shape)) < 0.02
    near = cdist(outline(truth), outline(found)) <= math.ceil(0.008 * math.hypot(*shape))
    precision, recall = near.any(axis=0).mean(), near.any(axis=1).mean()
    assert boundary_f(truth, found) == pytest.approx(2 * precision * recall / (precision + recall))


def scores_of(truth, *masks):
    labels = region_labels([truth], frames=range(len(masks)), region_count=2)
    return score_sequence(labels, blank_video(len(masks)), masks=np.array(masks)[:, None])


def test_pixel_f_pools_a_clips_scored_pixels_and_is_averaged_over_clips():
    half_found = scores_of([0, -1, 1, 1], [0, 7, 7, 3], [5, 0, 0, 0])
    nothing_to_find = scores_of([0, 0], [0, 0], [0, 0])
    assert half_found.figures()["dense_pixel_F"] == pytest.approx(400 / 7)
    assert overall([half_found, nothing_to_find])["dense_pixel_F"] == pytest.approx((400 / 7 + 100) / 2)


def test_boundary_f_skips_the_end_frames_and_ignores_ids():
    truth, empty = [0, 0, 1, 1, 1, 1], [0] * 6
    assert "dense_boundary_F" not in scores_of(truth, truth, truth).figures()
    assert scores_of(truth, empty, [0, 0, 4, 4, 4, 9], empty, empty).figures()["dense_boundary_F"] == 50


@pytest.mark.parametrize(("last", "regions"), [(255, [0, -1]), (128, [0, 1])])
def test_grey_is_not_scored_if_any_mask_of_the_clip_has_white(tmp_path, last, regions):
    for frame, value in [(0, 128), (5, last)]:
        PIL.Image.fromarray(np.array([[0, value]], np.uint8)).save(tmp_path / f"{frame:05}.png")
    video = select_frames(blank_video(6, width=2, height=1), 0, 3, 1)
    labels = labels_of_masks(tmp_path, video, trimap=True)
    assert labels.frames == (0,) and labels.load(0).regions.tolist() == [regions]


def test_the_mask_figures_are_objectives_and_have_short_headings_in_the_terminal():
    figures = scores_of([0, 1], [0, 1], [0, 1], [0, 1]).figures()
    for key in ("dense_IoU", "dense_boundary_F", "dense_pixel_F"):
        check_objective(key)
        assert value_of(key, figures) == 100
    headings, _, legend = Summary("run", [], {}, "", None, sequences={"clip": Outcome(figures)}).table().splitlines()
    assert headings.split()[-3:] == ["J", "bF", "pF"] and legend.startswith("J is dense_IoU")
