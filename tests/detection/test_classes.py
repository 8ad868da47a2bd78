"""`detector.classes`, over every kind of source."""

import json
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

from jointmc.core.config import build, convert
from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.detection import network
from jointmc.detection.classes import keep_classes
from jointmc.detection.scene import Scene
from jointmc.experiment.config import compose
from jointmc.formats.video import select_frames, video_of_arrays

VIDEO = video_of_arrays(np.zeros((3, 50, 100), np.uint8), 25)
OBJECTS = [(1, "person", 10), (2, "Car", 30), (3, "traffic light", 50)]
"""Number, name and left edge."""
NAMES = {number: name for number, name, _ in OBJECTS} | {4: "bus"}


def lefts(classes, clip=None, **overrides):
    given = {key.replace("__", "."): value for key, value in overrides.items()}
    config = compose({"dataset": "video", "detector": "file", "detector.classes": classes} | given)
    source, scene = build(config["detector"], ""), convert(config["scene"], Scene, "")
    return sorted({round(left) for left in source.boxes(clip or Clip("clip", VIDEO), scene, 1).boxes[:, 0].tolist()})


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def yolo(folder):
    written(folder / "data.yaml", json.dumps({"names": ["dog", *NAMES.values()]}))
    rows = "".join(f"{number} {(left + 5) / 100} .5 .1 .2\n" for number, _, left in OBJECTS)
    return written(folder / "labels/clip_1.txt", rows).parent


def coco(folder):
    boxes = [{"image_id": 0, "category_id": number, "bbox": [left, 5, 10, 10]} for number, _, left in OBJECTS]
    categories = [{"id": number, "name": name} for number, name in NAMES.items()]
    return written(folder / "boxes.json", json.dumps({"annotations": boxes, "categories": categories}))


def cvat(folder):
    written(folder / "labels.txt", "\n".join(NAMES.values()))
    return written(folder / "boxes.txt", "".join(f"1,-1,{left},5,10,10,1,{number},1\n" for number, _, left in OBJECTS))


def table(folder):
    rows = "".join(f"1,{left},5,10,10,{number},{name}\n" for number, name, left in OBJECTS)
    return written(folder / "boxes.csv", f"frame,left,top,width,height,class,name\n{rows}3,70,5,10,10,4,bus\n")


@pytest.mark.parametrize("write", [yolo, coco, cvat, table])
class TestEveryFormat:
    CLIP = Clip("clip", select_frames(VIDEO, 0, 2, 1))

    @pytest.mark.parametrize(
        ("classes", "kept"),
        [(None, [10, 30, 50]), (["cAR", "bus"], [30]), ([1, "traffic_light"], [10, 50]), (2, [30]), ("bus", [])],
    )
    def test_it_keeps_classes_by_name_or_number(self, write, classes, kept, tmp_path):
        assert lefts(classes, self.CLIP, detector__path=write(tmp_path)) == kept

    def test_an_unknown_class_lists_the_known(self, write, tmp_path):
        with pytest.raises(UserError, match=r"no class cat, 9 .*person \(1\), Car \(2\), traffic light \(3\), bus"):
            lefts(["car", "cat", 9], self.CLIP, detector__path=write(tmp_path))


def test_yolo_labels_without_names_go_by_number(tmp_path):
    labels = yolo(tmp_path)
    (tmp_path / "data.yaml").unlink()
    assert lefts([2], detector__path=labels) == [30]
    with pytest.raises(UserError, match=r"no class car .*: 1, 2, 3\."):
        lefts(["car"], detector__path=labels)


def test_a_class_in_another_sequences_table_is_known(tmp_path):
    for name, kind in (("a", "car"), ("b", "bus")):
        for path in (f"{name}/det/det.txt", f"all/{name}.txt"):
            written(tmp_path / path, f"frame,left,top,width,height,class\n1,10,5,10,10,{kind}\n")
    clip = Clip("a", VIDEO, tmp_path / "a")
    assert lefts(["car", "bus"], clip, detector="stored") == [10]
    assert lefts(["car", "bus"], clip, detector__path=tmp_path / "all") == [10]
    with pytest.raises(UserError, match=r"no class bus .*: car\."):
        lefts(["car", "bus"], clip, detector__path=tmp_path / "all/a.txt")


def test_a_source_without_classes_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"no classes in .*boxes\.txt"):
        lefts(["car"], detector__path=written(tmp_path / "boxes.txt", "1,-1,10,5,10,10,1\n"))
    for detector in ("lsda", "dpm_tracklets", "stored"):
        with pytest.raises(UserError, match=f"detector={detector} has no boxes with classes"):
            lefts(["car"], detector=detector)


def test_an_empty_file_has_no_boxes_of_any_class(tmp_path):
    assert lefts(["car"], detector__path=written(tmp_path / "boxes.txt", "")) == []


@pytest.fixture
def frames_seen(monkeypatch):
    """Puts a network that finds OBJECTS in DETR's place."""
    seen = []
    corners = np.array([[left, 5, left + 10, 15] for _, _, left in OBJECTS], float)
    found = network.Prediction(corners, np.ones(3), np.array([name for _, name, _ in OBJECTS]))

    def predict(frames):
        seen.extend(frames)
        return [found] * len(frames)

    monkeypatch.setattr(network, "inference", lambda *_: nullcontext())
    monkeypatch.setattr("jointmc.detection.detr.Detr.class_names", lambda _: ["N/A", *NAMES.values()])
    monkeypatch.setattr("jointmc.detection.detr.Detr.load", lambda *_: predict)
    return seen


def test_it_overrides_the_scenes_category(frames_seen):
    assert lefts(None, detector="detr", scene="pedestrians") == [10]
    assert lefts(["car", 3, "bus"], detector="detr", scene="pedestrians") == [30, 50]


def test_a_network_refuses_an_unknown_class_before_it_runs(frames_seen):
    with pytest.raises(UserError, match=r"no class cat in detector=detr\. Choose from: person \(1\)"):
        lefts(["cat"], detector="detr")
    assert not frames_seen


def test_boxes_in_memory():
    boxes = Detections(np.arange(3), np.ones((3, 4)), np.ones(3), classes=np.array(["car", "dog", "Car"]))
    assert keep_classes(boxes, "CAR").frames.tolist() == [0, 2]
    assert keep_classes(boxes, (16, "bus"), {("16", "dog"), ("5", "bus")}).frames.tolist() == [1]
    with pytest.raises(UserError, match="is empty"):
        keep_classes(boxes, ())
    with pytest.raises(UserError, match="no classes in the detections"):
        keep_classes(replace(boxes, classes=None), "car")
