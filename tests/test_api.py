import subprocess
import sys

import av
import cv2
import numpy as np
import pandas as pd
import pytest

from jointmc.api import UserError, track, track_boxes
from jointmc.core.boxes import iou
from jointmc.experiment.config import choices_of
from jointmc.metrics.regions import mask_iou
from tests.scenes import moving_squares, walkers

BOX = ["left", "top", "width", "height"]


def follows(tracks, scene, least_iou=0.7):
    """Each object has one id, whose box is on it in every frame."""
    assert tracks.groupby("id").size().tolist() == [len(scene.frames)] * 2
    ordered = tracks.sort_values(["frame", "top"])
    assert ordered["id"].iloc[::2].nunique() == 1
    assert iou(ordered[BOX].to_numpy(), scene.rows[:, 1:5]).mean() > least_iou


@pytest.mark.parametrize("potentials", choices_of("potentials"))
@pytest.mark.parametrize("model", choices_of("model"))
def test_every_model_follows_the_objects(scene, model, potentials):
    follows(track(scene.frames, scene.rows, model=model, potentials=potentials).tracks, scene, 0.55)


@pytest.mark.parametrize(
    "choice",
    [{"flow": "fast"}, {"flow": "accurate"}, {"sampling": 3}, *({"solver": s} for s in choices_of("solver"))],
    ids=str,
)
def test_every_flow_and_solver_finds_the_objects_by_motion(scene, choice):
    follows(track(scene.frames, **choice).tracks, scene, 0.55)


@pytest.mark.parametrize("name", choices_of("scene"))
def test_an_object_has_one_id_in_tracks_trajectories_and_masks(scene, name):
    result = track(scene.frames, scene.rows, scene=name)
    upper = result.tracks.sort_values("top")["id"].iloc[0]
    points = result.trajectories.query("frame == 5 and id == @upper")
    assert len(points) > 8
    assert (scene.masks[5][points.y.round().astype(int), points.x.round().astype(int)] == 1).mean() > 0.85
    assert mask_iou(list(result.masks())[5] == upper, scene.masks[5] == 1) > 0.75


def test_a_dozen_frames_give_tracks_whatever_the_scale_of_the_scores():
    scene = moving_squares(12)
    for score in (0.3, 1, 80, -0.5):
        follows(track(scene.frames, scene.rows * [1, 1, 1, 1, 1, score]).tracks, scene)


def test_flow_files_are_used(scene, tmp_path):
    for direction, sign in (("forward", 1), ("backward", -1)):
        (tmp_path / direction).mkdir()
        for step in range(len(scene.frames) - 1):
            across = np.float32([-1, 3, -3])[scene.masks[step + (sign < 0)]] * sign
            cv2.writeOpticalFlow(str(tmp_path / direction / f"{step}.flo"), np.dstack([across, 0 * across]))
    result = track(scene.frames, flow="files", settings={"flow.path": tmp_path})
    follows(result.tracks, scene)
    assert set(result.trajectories.groupby("trajectory").x.diff().dropna().round(3)) == {-1, 3, -3}


def test_frame_numbers_are_those_of_the_whole_video(scene):
    result = track(scene.frames, scene.rows, start=3, stop=15, stride=2)
    assert sorted(set(result.tracks.frame)) == sorted(set(result.trajectories.frame)) == [3, 5, 7, 9, 11, 13]
    assert result.tracks.query("frame == 7").left.min() == pytest.approx(25 + 3 * 7, abs=2)


@pytest.mark.parametrize("detections", [None, np.empty((0, 6)), [[1, -50, 5, 20, 20, 1], [2, 5, 5, 0, 9, 1]]])
@pytest.mark.parametrize("potentials", choices_of("potentials"))
@pytest.mark.parametrize("still", ["blank", "textured", "tiny"])
def test_a_video_in_which_nothing_moves_has_no_objects(scene, still, potentials, detections):
    frame = {"blank": scene.frames[0] * 0, "textured": scene.frames[0], "tiny": scene.frames[0, :5, :7]}[still]
    result = track([frame] * 6, detections, potentials=potentials)
    assert result.tracks.empty
    assert [mask.max() for mask in result.masks()] == [0] * 6


def test_boxes_that_leave_the_image_are_tracked_without_wrapping_around(scene):
    outside = [[frame, -20, 130, 40, 80, 1] for frame in range(len(scene.frames))]
    result = track(scene.frames, np.vstack([scene.rows, outside]))
    (third,) = set(result.tracks.query("left < 0")["id"])
    assert not any((mask[:, 60:] == third).any() for mask in result.masks())


@pytest.mark.parametrize("boxes", [False, True])
def test_no_identity_crosses_a_cut(scene, boxes):
    other = moving_squares(seed=10)
    frames, rows = np.concatenate([scene.frames[::-1], other.frames]), np.vstack([scene.rows, other.rows])
    rows[:, 0] = np.concatenate([15 - scene.rows[:, 0], 16 + other.rows[:, 0]])
    tracks = track(frames, rows if boxes else None).tracks
    before, after = (set(tracks.query(side)["id"]) for side in ("frame < 16", "frame >= 16"))
    assert (len(before), len(after), before & after) == (2, 2, set())


@pytest.mark.parametrize("boxes", [False, True])
@pytest.mark.parametrize("potentials", choices_of("potentials"))
def test_ids_are_kept_across_windows(boxes, potentials):
    scene = moving_squares(50)
    settings = {"windows.length": 18, "windows.overlap": 6}
    result = track(scene.frames, scene.rows if boxes else None, potentials=potentials, settings=settings)
    follows(result.tracks, scene, 0.55)
    assert sorted(set(result.trajectories.frame)) == list(range(50))


def test_paths_and_arrays_give_the_same(scene, sequence):
    from_paths = track(sequence / "img1", sequence / "det/det.txt")
    pd.testing.assert_frame_equal(
        from_paths.tracks, track(scene.frames, pd.DataFrame(scene.rows, columns=["frame", *BOX, "score"])).tracks
    )


def test_a_video_file_works(scene, tmp_path):
    with av.open(tmp_path / "clip.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, {"crf": "12"}, width=240, height=176)
        for frame in [*(av.VideoFrame.from_ndarray(frame, "rgb24") for frame in scene.frames), None]:
            container.mux(stream.encode(frame))
    follows(track(tmp_path / "clip.mp4").tracks, scene, 0.55)


def test_threads_do_not_change_the_result(scene, tmp_path):
    one, two = (track(scene.frames, scene.rows, threads=n, cache_dir=tmp_path / str(n)) for n in (1, 2))
    assert one.tracks.equals(two.tracks) and one.trajectories.equals(two.trajectories)


def test_track_boxes_bridges_a_gap_and_drops_a_stray_box():
    rows, _ = walkers(missed=range(20, 35))
    tracks = track_boxes(np.vstack([rows, [30, 900, 50, 30, 70, 0.55]]))
    assert tracks.groupby("id").size().tolist() == [60] * 4
    assert (tracks.groupby("id").left.diff().dropna() - 3).abs().max() < 1.5


@pytest.mark.parametrize("rows", [[], [[0, 1, 1, 5, 5]], [[0, 1, 1, 5, 5], [0, 1, 1, 5, 5]]])
def test_track_boxes_takes_next_to_nothing(rows):
    assert list(track_boxes(rows).columns) == ["frame", "id", *BOX, "score", "detection"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prior": 1}, "strictly between"),
        ({"model": "best"}, "Choose from: boxes, joint"),
        ({"settings": {"tracks.gap": 1}}, "no setting tracks.gap"),
        ({"sampling": 0}, "sampling"),
        ({"model": "boxes"}, "needs detections"),
        ({"detections": [[0, 1, 2, 3]]}, "shape"),
        ({"detections": [[99, 1, 2, 3, 4]]}, "past the video's last frame"),
        ({"detections": [[0, np.nan, 2, 3, 4]]}, "not finite"),
        ({"memory_limit_gb": 0.01}, "Raise sampling"),
        ({"settings": {"potentials.path": "absent.json"}}, "does not exist"),
    ],
)
def test_a_mistake_is_named(scene, tmp_path, arguments, message):
    with pytest.raises(UserError, match=message):
        track(scene.frames, cache_dir=tmp_path, **arguments)


def test_it_needs_neither_hydra_nor_mlflow_nor_torch():
    code = "import sys, jointmc.api; print({'hydra', 'mlflow', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
