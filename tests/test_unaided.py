"""Whole runs without a detector, on scenes whose objects are known."""

import numpy as np
import pytest

from jointmc.api import track
from jointmc.metrics.regions import mask_iou
from tests.scenes import arena, moving_squares, path, texture


@pytest.fixture
def run(tmp_path):
    return lambda frames, **settings: track(frames, settings=settings, cache_dir=tmp_path)


def overlaps(result, truth):
    return np.array([mask_iou(mask > 0, true > 0) for mask, true in zip(result.masks(), truth, strict=True)])


def test_a_small_plain_animal_keeps_its_track_and_its_mask_through_a_long_pause(run):
    frames, truth = arena(path(180, (0, 40, 40), (20, 110, 70), (160, 110, 70), (179, 190, 120)))
    result = run(frames)
    assert result.tracks["id"].nunique() == 1
    assert len(result.tracks) >= 178
    assert np.quantile(overlaps(result, truth), 0.03) > 0.7
    assert 0.5 < result.tracks["score"].iloc[0] < 1


@pytest.mark.parametrize("change", ["noise", "flicker", "fade"])
def test_a_still_scene_gives_no_track_and_says_why(change, run, caplog):
    random, length = np.random.default_rng(0), 24
    gains = {"noise": np.ones(length), "flicker": random.uniform(0.8, 1.1, length), "fade": np.linspace(1, 0, length)}
    frames = texture(200, 144, 0) * gains[change][:, None, None, None]
    frames += random.normal(0, 8 if change == "noise" else 2, frames.shape)
    result = run(frames.clip(0, 255).astype(np.uint8))
    assert result.tracks.empty
    assert not any(mask.any() for mask in result.masks())
    assert "no track, because" in caplog.text


def doubled(frames):
    return np.repeat(frames, 2, axis=0)


def between_bars(frames):
    return np.pad(frames, [(0, 0), (24, 24), (40, 40), (0, 0)][: frames.ndim])


@pytest.mark.parametrize("edit", [doubled, between_bars])
def test_repeated_frames_and_black_bars_leave_the_masks_as_good(edit, run):
    scene = moving_squares()
    plain = overlaps(run(scene.frames), scene.masks).mean()
    assert plain > 0.8
    assert overlaps(run(edit(scene.frames)), edit(scene.masks)).mean() > plain - 0.03


def test_a_white_frame_changes_no_id(run):
    frames = moving_squares().frames
    frames[8] = 255
    assert run(frames).tracks.groupby("id").size().tolist() == [16, 16]


def test_tracks_points_and_masks_share_their_ids_and_no_point_is_dropped(run):
    scene = moving_squares()
    result = run(scene.frames)
    points, last = result.trajectories, list(result.masks())[-1]
    assert set(points["id"]) == set(np.unique(last)) == {0, *result.tracks["id"]} == {0, 1, 2}
    final = points[points["frame"] == len(scene.frames) - 1]
    assert (last[final["y"].round().astype(int), final["x"].round().astype(int)] == final["id"]).mean() > 0.96
    every = track(scene.frames, model="mce", settings={"clusters.min_trajectories": 1, "clusters.min_evidence": 0})
    assert len(points) == len(every.trajectories)


def test_a_known_count_joins_the_tracks_of_an_animal_that_hides_and_comes_back_elsewhere(run):
    hiding = path(90, (0, 30, 40), (24, 100, 40), (25, -50, -50), (64, -50, -50), (65, 200, 50), (89, 150, 30))
    frames, _ = arena(np.hstack([hiding, path(90, (0, 30, 120), (89, 210, 125))]))
    assert run(frames).tracks["id"].nunique() == 3
    counted = run(frames, **{"tracks.count": 2}).tracks
    assert sorted(counted.groupby("id")["top"].max() < 70) == [False, True]
    assert run(frames, **{"tracks.count": 1}).tracks["top"].min() > 100
