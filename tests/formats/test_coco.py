"""COCO results and datasets."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointmc.core.errors import UserError
from jointmc.formats.coco import read_boxes
from jointmc.formats.frame_names import Numbering
from jointmc.formats.rle import decode_rle, empty_runs, encode_objects
from jointmc.formats.video import open_video
from tests.metrics.examples import blank_video

VIDEO = blank_video(5, 100, 50)
BOX = {"image_id": 1, "bbox": [1, 2, 3, 4]}
MASK = np.zeros((50, 100), bool)
MASK[10:30, 20:30] = True
SHAPES = [{"size": [50, 100], "counts": encode_objects(MASK.astype(int))[1][0]}, [[20, 10, 30, 10, 30, 30, 20, 30]]]


@pytest.fixture
def read(tmp_path):
    def read(content, video=VIDEO, first=None):
        (tmp_path / "d.json").write_text(json.dumps(content))
        return read_boxes(tmp_path / "d.json", video, Numbering(first, "detector.first_frame"))

    return read


@pytest.mark.parametrize("image", [3, "000003", "frames\\000003.JPG", {"id": 77, "file_name": "000003.png"}])
def test_images_map_to_frames_by_name(read, sequence, image):
    listed = isinstance(image, dict)
    objects = [BOX | {"image_id": 77 if listed else image, "score": 0.5}]
    found = read({"images": [image], "annotations": objects} if listed else objects, open_video(sequence / "img1", 25))
    assert (found.frames.tolist(), found.boxes.tolist(), found.scores.tolist()) == ([2], [[1, 2, 3, 4]], [0.5])


def test_a_videos_frames_count_as_the_tool_or_the_user_says(read):
    assert read([BOX]).frames.tolist() == [0]
    assert read([BOX], first=0).frames.tolist() == [1]
    assert read({"images": [{"id": 0}, {"id": 1}], "annotations": [BOX]}).frames.tolist() == [1]
    assert read({"images": [{"id": 1, "file_name": "frame_000002.PNG"}], "annotations": [BOX]}).frames.tolist() == [2]


def test_masks_are_cut_to_their_boxes(read):
    found = read([{"image_id": 1, "bbox": [20, 10, 20, 20], "segmentation": shape} for shape in [*SHAPES, None]])
    assert found.mask_ids.tolist() == [0, 1, -1]
    assert (found.masks[:, 4:-4, 4:28] > 127).all() and not found.masks[:, :, 36:].any()


@pytest.mark.parametrize("box", [{}, {"bbox": None}, {"bbox": []}, {"bbox": [0, 0, 0, 0]}])
def test_a_mask_without_a_box_gets_the_box_around_it(read, box):
    found = read([{"image_id": 1, "segmentation": shape} | box for shape in SHAPES])
    assert found.boxes.tolist() == [[20, 10, 10, 20]] * 2
    assert (found.masks[:, 4:-4, 4:-4] == 255).all()


def test_crowds_are_skipped(read):
    objects = [BOX | {"iscrowd": crowd, "score": score} for score, crowd in enumerate([1.0, 0, True, False])]
    assert read(objects).scores.tolist() == [1, 3]


def test_classes_are_names_or_else_numbers(read):
    objects = [BOX | {"category_id": 3}, BOX | {"category_id": 0}]
    assert read({"annotations": objects, "categories": [{"id": 3, "name": "car"}]}).classes.tolist() == ["car", "0"]
    assert read([BOX]).classes is None


@pytest.mark.parametrize(
    ("one", "message"),
    [
        ({"image_id": 1}, "annotation 1: it has neither"),
        (BOX | {"bbox": [1, 2, 3]}, "annotation 1: `bbox`"),
        (BOX | {"segmentation": [[1, 2, 3]]}, "odd number"),
        (BOX | {"segmentation": {"size": [2, 2], "counts": [1]}}, "do not fill"),
        (BOX | {"bbox": [0.1, 0.2, 0.3, 0.4]}, "shares of the image"),
        (BOX | {"image_id": 6}, "image_id 6 matches no frame"),
    ],
)
def test_a_bad_object_is_refused_with_the_cause(read, one, message):
    with pytest.raises(UserError, match=rf"d\.json.*{message}"):
        read([one])


@given(st.lists(st.integers(0, 2), min_size=60, max_size=60))
def test_run_lengths_come_back(ids):
    label_map = np.reshape(ids, (6, 10))
    encoded = encode_objects(label_map)
    for label in (1, 2):
        counts, area = encoded.get(label, (empty_runs(60), 0))
        assert (decode_rle(counts, 6, 10) == (label_map == label)).all()
        assert area == ids.count(label)
