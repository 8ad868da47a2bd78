"""Whole runs with frames and boxes: what the trajectories do for the tracks, and the boxes for the masks."""

import numpy as np
import pandas as pd
import pytest

from jointmc.api import UserError, track
from jointmc.core.boxes import iou
from jointmc.metrics.regions import mask_iou
from tests.scenes import SIZE, moving_squares, textured_movers

BOX = ["left", "top", "width", "height"]


@pytest.fixture
def run(tmp_path):
    return lambda frames, rows, **settings: track(frames, rows, settings=settings, cache_dir=tmp_path)


def swerving(length=44):
    """Up and down between any two frames that are ten apart."""
    frames = np.arange(length)
    return textured_movers(np.column_stack([20 + 3 * frames, 60 + 22 * np.sin(frames * np.pi / 10)])[:, None])


def test_trajectories_carry_a_box_through_the_frames_that_the_detector_skips(run):
    scene = swerving()
    joint, alone = (
        run(scene.frames, scene.rows, model=model, **{"detector.every": 10}).tracks for model in ("joint", "boxes")
    )
    assert joint["frame"].tolist() == alone["frame"].tolist() == list(range(44))
    assert joint["id"].nunique() == 1
    carried, straight = (iou(tracks[BOX].to_numpy(), scene.rows[:, 1:5]).mean() for tracks in (joint, alone))
    assert carried > max(0.7, straight + 0.1)


def test_boxes_that_are_stored_for_every_fifth_frame_need_no_option(run):
    scene = swerving()
    thinned = run(scene.frames, scene.rows[::5]).tracks
    pd.testing.assert_frame_equal(thinned, run(scene.frames, scene.rows, **{"detector.every": 5}).tracks)


def test_an_object_that_is_detected_and_stands_still_has_a_mask_inside_its_box(run):
    scene = textured_movers(np.tile([[90, 50]], (12, 1, 1)))
    masks = np.array(list(run(scene.frames, scene.rows).masks()))
    assert min(mask_iou(mask == 1, true == 1) for mask, true in zip(masks, scene.masks, strict=True)) > 0.6
    assert not masks[:, :, : 90 - 3].any() and not masks[:, :, 90 + SIZE[0] + 3 :].any()


def test_every_track_has_a_mask_and_every_mask_a_track(run):
    scene = moving_squares()
    result = run(scene.frames, scene.rows[scene.ids == 1])
    assert all(np.unique(mask).tolist() == [0, 1] for mask in result.masks())
    assert set(result.trajectories["id"]) == {0, *result.tracks["id"]} == {0, 1}


def test_an_object_behind_the_scenery_keeps_its_box_and_has_no_mask(run):
    scene = textured_movers(np.column_stack([10 + 4 * np.arange(44), np.full(44, 50)])[:, None])
    frames, wall = np.array(scene.frames), np.s_[:, :, 80:150]
    frames[wall] = frames[0, :, 150:220]
    showing = np.count_nonzero(scene.masks, axis=(1, 2)) - np.count_nonzero(np.array(scene.masks)[wall], axis=(1, 2))
    result = run(frames, scene.rows[showing > showing[0] / 2])
    has_mask = np.array([mask.any() for mask in result.masks()])
    behind = np.flatnonzero(showing == 0)[1:-1]
    assert len(behind) and set(behind) <= set(result.tracks["frame"])
    assert not has_mask[behind].any() and has_mask[showing > showing[0] / 2].all()


def test_the_nearer_of_two_objects_gets_the_pixels_where_they_overlap(run):
    frames = np.arange(30)
    far, near = (np.column_stack([x, 0 * x + y]) for x, y in ((40 + 4 * frames, 40), (160 - 4 * frames, 62)))
    scene = textured_movers(np.stack([far, near], axis=1))
    result = run(scene.frames, scene.rows)
    near_id = result.tracks.sort_values("top")["id"].iloc[-1]
    assert mask_iou(list(result.masks())[15] == near_id, scene.masks[15] == 2) > 0.75


def test_a_scene_of_moving_objects_drops_what_stands_still_and_names_what_moves(run):
    frames = np.arange(20)
    moving, parked = np.column_stack([20 + 4 * frames, 0 * frames + 15]), np.tile([170, 100], (20, 1))
    scene = textured_movers(np.stack([moving, parked], axis=1))
    boxes = pd.DataFrame(scene.rows, columns=["frame", *BOX, "score"]).assign(**{"class": ["dog", "car"] * 20})
    result = run(scene.frames, boxes, scene="objects")
    assert result.tracks["class"].tolist() == ["dog"] * 20
    assert mask_iou(list(result.masks())[10] == 1, scene.masks[10] == 1) > 0.8
    assert run(scene.frames, boxes).tracks["id"].nunique() == 2


def test_a_scene_of_moving_objects_keeps_its_objects_where_the_detector_finds_none(run):
    assert run(moving_squares().frames, [], scene="objects").tracks["id"].nunique() == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"detector.every": 0}, "detector.every"), ({"dense.refine": "sam", "model": "mce_det"}, "needs model=joint")],
)
def test_a_setting_that_cannot_work_is_refused(settings, message, run):
    scene = moving_squares(length=3)
    with pytest.raises(UserError, match=message):
        run(scene.frames, scene.rows, **settings)


@pytest.mark.slow
def test_sam_leaves_good_masks_good(run):
    scene = moving_squares()
    masks = np.array(list(run(scene.frames, scene.rows, **{"dense.refine": "sam"}).masks()))
    assert mask_iou(masks > 0, scene.masks > 0) > 0.85
