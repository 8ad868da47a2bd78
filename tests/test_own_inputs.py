"""What users bring along: supervision's detections, trajectories, embeddings and flow."""

from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd
import pytest

from jointmc.api import UserError, track, track_boxes
from tests.scenes import SIZE, walkers


def like_supervision(rows, frame_count):
    """A guide in tests/test_docs.py uses the real package."""
    in_frames = (rows[rows[:, 0] == frame] for frame in range(frame_count))
    return [
        SimpleNamespace(
            xyxy=np.hstack([one[:, 1:3], one[:, 1:3] + one[:, 3:5]]),
            confidence=one[:, 5],
            class_id=np.zeros(len(one), int),
            data={"class_name": np.array(["cow"] * len(one))} if len(one) else {},
            mask=None,
        )
        for one in in_frames
    ]


def test_a_list_of_detections_gives_what_its_rows_give():
    rows, _ = walkers(30, missed=range(5, 8))
    rows = rows[rows[:, 0] != 12]
    tracks = track_boxes(like_supervision(rows, 30))
    assert set(tracks.pop("class")) == {"cow"}
    pd.testing.assert_frame_equal(tracks, track_boxes(rows), atol=1e-3)
    with pytest.raises(UserError, match="Detections for each frame"):
        track_boxes(like_supervision(rows, 1)[0])


def test_each_input_box_learns_its_track(scene):
    order = np.random.default_rng(0).permutation(len(scene.rows))
    result = track(scene.frames, np.vstack([scene.rows[order], [3, 200, 5, 9, 9, 0.1]]))
    assert result.detection_ids[-1] == 0
    assert len(set(zip(result.detection_ids[:-1], scene.ids[order], strict=True))) == 2
    upper_id = result.tracks.sort_values("top")["id"].iloc[0]
    assert set(result.detection_ids[:-1][scene.ids[order] == 1]) == {upper_id}
    assert result.counts == {"object": 2}


def true_trajectories(scene):
    """A grid on the first frame, moved as the scene moves. Points on the ground end when a box reaches them."""
    y, x = np.mgrid[5:176:10, 5:240:10].reshape(2, -1)
    owners, frames = scene.masks[0, y, x], np.arange(len(scene.frames))[:, None]
    x = x + np.array([-1, 3, -3])[owners] * frames
    visible = scene.masks[frames, y, x.clip(0, 239)] == owners
    columns = {"trajectory": np.arange(len(y)), "frame": frames, "x": x, "y": y, "visible": visible, "owner": owners}
    return pd.DataFrame({name: np.broadcast_to(values, x.shape).ravel() for name, values in columns.items()})


@pytest.mark.parametrize("potentials", ["learned", "paper"])
def test_given_trajectories_are_the_ones_that_get_labels(potentials, scene):
    given = true_trajectories(scene)
    result = track(scene.frames, trajectories=given, potentials=potentials)
    points = result.trajectories.merge(
        given[given["visible"]].astype({"x": "float32", "y": "float32"}), on=["frame", "x", "y"]
    )
    assert len(points) == len(result.trajectories) > 0.85 * given["visible"].sum()
    majorities = pd.crosstab(points["owner"], points["id"], normalize="index")
    assert majorities.idxmax(axis=1).nunique() == 3
    assert majorities.max(axis=1).min() > 0.85


def test_a_file_of_trajectories_counts_its_frames_from_1(scene, tmp_path):
    given = true_trajectories(scene)
    given.assign(frame=given["frame"] + 1).to_csv(tmp_path / "points.csv")
    from_file, from_memory = (track(scene.frames, trajectories=one) for one in (tmp_path / "points.csv", given))
    pd.testing.assert_frame_equal(from_file.trajectories, from_memory.trajectories)


@pytest.mark.parametrize("suffix", [".npy", ".csv"])
def test_a_file_of_embeddings_follows_the_rows_of_its_boxes(suffix, scene, tmp_path):
    order = np.random.default_rng(0).permutation(len(scene.rows))
    rows, vectors, path = scene.rows[order], np.eye(4)[scene.ids[order]], tmp_path / f"vectors{suffix}"
    np.savetxt(tmp_path / "boxes.txt", np.column_stack([rows[:, 0] + 1, -rows[:, 5], rows[:, 1:]]), "%g", ",")
    save = np.save if suffix == ".npy" else lambda file, array: np.savetxt(file, array, delimiter=",")
    save(path, vectors)
    found = track(scene.frames, tmp_path / "boxes.txt", embeddings=path, start=2, model="boxes")._result.detections
    assert (found.embeddings.argmax(axis=1) == 1 + (found.boxes[:, 1] > SIZE[1])).all()
    save(path, vectors[1:])
    with pytest.raises(UserError, match="one vector for each of 32 boxes"):
        track(scene.frames, tmp_path / "boxes.txt", embeddings=path, model="boxes")


@pytest.mark.parametrize(("count", "stride"), [(4, 1), (6, 1), (2, 2)])
def test_flow_files_are_needed_only_for_the_frames_that_run(count, stride, scene, tmp_path):
    for direction, sign in (("forward", 1), ("backward", -1)):
        (tmp_path / direction).mkdir()
        for number in range(count):
            flow = np.full((176, 240, 2), (sign * (number + 1), 0), np.float32)
            cv2.writeOpticalFlow(str(tmp_path / direction / f"{number}.flo"), flow)
    options = {"flow": "files", "model": "mc", "start": 2, "stride": stride, "settings": {"flow.path": tmp_path}}
    steps = track(scene.frames, stop=7, **options).trajectories.groupby("trajectory")["x"].diff()
    assert steps.min() == (3 if count == 6 else 1)
    with pytest.raises(UserError, match="that run need"):
        track(scene.frames, stop=12, **options)
