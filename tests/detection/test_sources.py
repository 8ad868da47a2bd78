"""One suite over every source, on real frames."""

import importlib.util
import shutil
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from jointmc.core.boxes import iou
from jointmc.core.config import build, convert
from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.detection import neural
from jointmc.detection.scene import Scene
from jointmc.experiment.config import choices_of, compose
from jointmc.metrics.detector import score_frame
from tests.metrics.examples import blank_video

DATA, SLOW = pytest.mark.data, pytest.mark.slow


def detect(overrides):
    config = compose(overrides)
    root = Path(config["data_root"])
    clip, labels = build(config["dataset"], "").samples(root, root)[0].load()
    return build(config["detector"], "").detect(clip, convert(config["scene"], Scene, ""), 2), labels


def campus(root, detector):
    return {
        "data_root": root,
        "dataset": "tud",
        "dataset.sequences": "TUD-Campus",
        "dataset.stop": 6,
        "detector": detector,
    }


@pytest.mark.parametrize(
    "name",
    [
        *(pytest.param(name, marks=DATA) for name in ("public", "frcnn", "dpm_tracklets", "deepmatching")),
        pytest.param("detr", marks=SLOW),
    ],
)
def test_it_finds_the_people_and_links_each_to_themselves(name, data_root):
    proposals, labels = detect(campus(data_root, name))
    found, truth = proposals.detections, labels.tracks
    overlaps = iou(found.boxes[:, None], truth.boxes) * (found.frames[:, None] == truth.frames)
    assert (overlaps.max(axis=0) > 0.5).mean() > 0.55 and (overlaps.max(axis=1) > 0.5).mean() > 0.6
    assert (np.diff(found.frames[proposals.members]) == 1).all() and (np.diff(proposals.node_frames) >= 0).all()
    assert found.masks[found.mask_ids][:, 20:40, 28:36].mean() > 150
    if links := proposals.links:
        same = np.equal(*truth.ids[overlaps.argmax(axis=1)][proposals.members[links.pairs.T, 0]])
        likeness = links.features[:, links.feature_names.index("f1" if "f1" in links.feature_names else "overlap")]
        assert likeness[same].mean() > likeness[~same].mean() + 0.3


@SLOW
@pytest.mark.parametrize(("name", "most_vi"), [("detr", 0.15), ("lsda", 0.45)])
def test_its_masks_cover_the_car(name, most_vi, data_root):
    proposals, labels = detect(
        {"data_root": data_root, "dataset": "fbms59", "dataset.sequences": "cars1", "dataset.stop": 2, "detector": name}
    )
    found = proposals.detections
    counts = score_frame(found.select(found.frames == 0), labels.regions.load(0), labels.regions.background, [5])
    assert counts.found[0, 0] >= 1 and counts.vi[0] < most_vi


@SLOW
@pytest.mark.parametrize("builder", ["fasterrcnn_resnet50_fpn", "fasterrcnn_resnet50_fpn_v2"])
def test_frcnn_runs_the_weights_that_it_is_given(builder, sequence, tmp_path):
    import torch
    from torchvision.models import detection

    torch.manual_seed(0)
    state = getattr(detection, builder)(weights=None, weights_backbone=None).state_dict()
    for key, values in state.items():
        if "box_predictor" in key:
            values.zero_()
    state["roi_heads.box_predictor.cls_score.bias"][1] = 9  # Everything is a person.
    torch.save(state, tmp_path / "w.pth")
    given = {
        "dataset": "video",
        "dataset.path": sequence,
        "dataset.stop": 2,
        "scene": "pedestrians",
        "detector": "frcnn",
    }
    proposals, _ = detect(given | {"detector.weights": tmp_path / "w.pth"})
    assert set(proposals.detections.frames) == {0, 1}
    assert proposals.detections.scores == pytest.approx(np.exp(9) / (np.exp(9) + 90), abs=1e-4)


@pytest.mark.parametrize("name", sorted(set(choices_of("detector")) - {"none"}))
def test_it_reads_stored_boxes(name, sequence, scene):
    given = {"dataset": "video", "dataset.path": sequence, "detector": name, "detector.path": sequence / "det/det.txt"}
    found = detect(given)[0].detections
    assert sorted(np.column_stack([found.frames, found.boxes]).tolist()) == sorted(scene.rows[:, :5].tolist())


@pytest.mark.parametrize("name", ["frcnn", "detr", "lsda"])
def test_without_pytorch_it_names_the_ways_out(name, sequence, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(UserError, match=r"make install-neural.*detector\.path="):
        detect({"dataset": "video", "dataset.path": sequence, "detector": name})


def test_deepmatching_reads_the_original_programs_match_files(sequence, scene, tmp_path):
    clip = shutil.copytree(sequence, tmp_path / "clip")
    (clip / "matches").mkdir()
    (clip / "matches/000001_000002.txt").write_text("40 40 43 40 3.1 7\n41 50 190 120 2.9 8\n")
    given = {"dataset": "video", "dataset.path": clip, "dataset.stop": 2, "detector": "deepmatching"}
    assert sorted(detect(given)[0].links.features[:, 0].tolist()) == [0, 0, 0, 0, 0.5, 0.5]


def test_yolo_labels_follow_first_frame_and_depend_on_their_class_names(tmp_path):
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/clip_1.txt").write_text("0 .5 .5 .2 .2")
    (tmp_path / "data.yaml").write_text("names: [dog]")
    config = compose({"detector": "file", "detector.path": tmp_path / "labels", "detector.first_frame": 0})
    source, clip = build(config["detector"], ""), Clip("clip", blank_video(3, 100, 50))
    found = source.detect(clip, convert(config["scene"], Scene, ""), 1).detections
    assert (found.frames.tolist(), found.classes.tolist()) == ([1], ["dog"])
    assert tmp_path / "data.yaml" in source.inputs(clip)


def test_a_models_name_keeps_its_slash_on_windows(monkeypatch):
    class WindowsPath(PureWindowsPath):
        def expanduser(self):
            return self

        def exists(self):
            return self.drive == "C:"

    monkeypatch.setattr(neural, "Path", WindowsPath)
    assert neural.model_location("facebook/detr-resnet-50") == "facebook/detr-resnet-50"
    assert neural.model_location("C:/models/detr") == "C:\\models\\detr"
