"""YOLO labels, as Ultralytics, CVAT and people write them."""

import logging
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointmc.core.errors import UserError
from jointmc.formats.frame_names import Numbering
from jointmc.formats.video import open_video
from jointmc.formats.yolo import read_boxes
from tests.metrics.examples import blank_video

VIDEO = blank_video(5, 100, 50)
BOX, IN_PIXELS = "0 .7 .5 .2 .3", [60, 17.5, 20, 15]


def read(folder, *texts, name="clip_{}.txt", first=None):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts, 1):
        (folder / name.format(number)).write_bytes(text.encode())
    return read_boxes(folder, VIDEO, Numbering(first, "detector.first_frame"))


def test_files_map_to_images_by_name(tmp_path, sequence):
    video = open_video(sequence / "img1", 25)
    (tmp_path / "000010.txt").write_text("0 0.5 0.5 0.25 0.5 0.75\r\n")
    (tmp_path / "000002.TXT").write_text("")
    found = read_boxes(tmp_path, video)
    assert (found.frames.tolist(), found.boxes.tolist(), found.scores.tolist()) == ([9], [[90, 44, 60, 88]], [0.75])
    (tmp_path / "000003.txt").write_text("0 120 88 60 88 0.5\n")
    with pytest.raises(UserError, match=r"000003\.txt, line 1: .*not pixels"):
        read_boxes(tmp_path, video)


@pytest.mark.parametrize(
    ("name", "first", "frame", "said"),
    [
        ("clip_{}.txt", None, 0, "from 1, as in Ultralytics. If they count from 0, set detector.first_frame=0"),
        ("frame_{:06}.txt", None, 1, "from 0, as in CVAT"),
        ("{:06}.txt", None, 0, "from 1, as in MOTChallenge"),
        ("clip_{}.txt", 0, 1, "from 0, as detector.first_frame says"),
        ("frame_{:06}.txt", 1, 0, "from 1, as detector.first_frame says"),
        ("0.txt", None, 0, "from 0, because"),
        ("frame_000005.txt", None, 4, "from 1, because"),
    ],
)
def test_a_videos_frames_count_as_the_tool_counts_them(tmp_path, caplog, name, first, frame, said):
    with caplog.at_level(logging.INFO, "jointmc"):
        assert read(tmp_path, BOX, name=name, first=first).frames.tolist() == [frame]
    assert said in caplog.text


@pytest.mark.parametrize("name", ["{}.txt", "frame_{}.txt", "img{:04}.txt"])
def test_names_that_could_count_either_way_need_the_setting(tmp_path, name):
    with pytest.raises(UserError, match=r"detector\.first_frame=0 or"):
        read(tmp_path, BOX, BOX, name=name)


def test_labels_of_two_videos_are_not_merged(tmp_path):
    (tmp_path / "other_3.txt").write_text(BOX)
    with pytest.raises(UserError, match="two videos"):
        read(tmp_path, BOX)


@pytest.mark.parametrize(
    ("shape", "masked"),
    [
        (BOX, False),
        ("0 .6 .35 .8 .35 .6 .65", True),
        ("0 .7 .35 .8 .5 .7 .65 .6 .5", True),
        ("0 .6 .35 .6 .65 .7 .65 .7 .5 .8 .5 .8 .35", True),
    ],
)
@pytest.mark.parametrize(
    ("endings", "scores"),
    [
        (["", ""], [1, 1]),
        ([".9", "1"], [0.9, 1]),
        (["1", "2"], [1, 1]),
        (["1", "1"], [1, 1]),
        (["0", "1"], [1, 1]),
        (["", "1"], [1, 1]),
        ([".9 1", ".5 1"], [0.9, 0.5]),
        ([".9 1", "1 27"], [0.9, 1]),
        ([".9", ".5 1"], [0.9, 0.5]),
    ],
)
def test_any_shape_may_end_in_a_score_and_an_id(tmp_path, shape, masked, endings, scores):
    found = read(tmp_path, *(f"{shape} {ending}" for ending in endings))
    assert found.boxes == pytest.approx(np.array([IN_PIXELS] * 2))
    assert found.scores == pytest.approx(scores)
    assert (found.masks is not None) == masked


def test_a_triangle_is_a_mask_even_at_the_edge_of_the_image(tmp_path):
    found = read(tmp_path, "0 .2 .8 .2 0 .6 0\n" + BOX)
    assert found.boxes == pytest.approx(np.array([[20, 0, 40, 40], IN_PIXELS]))
    assert found.mask_ids.tolist() == [0, -1]
    assert found.masks[0, :28, :28].all() and not found.masks[0, 36:, 36:].any()


def test_empty_and_thin_masks_give_boxes_without_area(tmp_path):
    found = read(tmp_path, "0 .6 .35 .8 .35 .6 .65 .9\n0 .5\n0 .4 .2 .4 .3 .5")
    assert found.boxes[:, 2] == pytest.approx([20, 0, 0])


@pytest.mark.parametrize("visibility", ["", "2", "0.93"])
@pytest.mark.parametrize("ending", ["", ".9", "1", ".9 3"])
def test_poses_are_not_taken_for_polygons(tmp_path, visibility, ending):
    keypoints = np.random.default_rng(0).uniform((0.6, 0.35), (0.8, 0.65), (17, 2))
    with pytest.raises(UserError, match="holds poses"):
        read(tmp_path, " ".join([BOX, *(f"{x:g} {y:g} {visibility}" for x, y in keypoints), ending]))


@pytest.mark.parametrize(
    ("labels", "name", "text"),
    [
        (".", "classes.txt", "person\r\nfire engine\r\n"),
        ("obj_train_data", "obj.names", "person\nfire engine"),
        ("labels/train", "data.yaml", "nc: 2\nnames:\n  0: person\n  1: fire engine"),
        ("valid/labels", "data.yaml", "names: [person, fire engine]"),
    ],
)
def test_classes_take_the_names_that_lie_with_the_labels(tmp_path, labels, name, text):
    (tmp_path / name).write_text(text)
    found = read(tmp_path / labels, "1 .5 .5 .1 .1\n0.0 .5 .5 .1 .1\n7 .5 .5 .1 .1")
    assert found.classes.tolist() == ["fire engine", "person", "7"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# made by hand\r\n\r\n0\t0.7\t0.5\t0.2\t0.3\t0.75\r\n",
        "My boxes\nclass,x_center,y_center,width,height,conf\n0, 0.7, 0.5, 0.2, 0.3, 0.75,\n,,,\n",
        "0;0,7;0,5;0,2;0,3;0,75",
        "0 0,7 0,5 0,2 0,3 0,75",
        '"0","0,7","0,5","0,2","0,3","0,75"',
    ],
)
def test_every_spelling_gives_the_clean_row(tmp_path, text):
    found = read(tmp_path, text)
    assert (found.boxes.round(3).tolist(), found.scores.tolist()) == ([IN_PIXELS], [0.75])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{BOX}\n0 .7 .5 .2", "cut off"),
        (f"{BOX} .9\n{BOX}", "lacks the score"),
        (f"{BOX} .9\n{BOX} 87", "not between 0 and 1"),
        (f"{BOX}\n0 nan .5 .2 .3", "not a finite number"),
        (f"{BOX}\n0;;.5;.2;.3;.9", "not a finite number"),
        (f"{BOX}\n.7 .5 .2 .3 0", "not a class"),
        (f"title\nclass x1 y1 x2 y2\n{BOX}", "header"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, text, message):
    with pytest.raises(UserError, match=rf"clip_1\.txt, line 2: .*{message}"):
        read(tmp_path, text)


@given(st.lists(st.sampled_from([*'01-.,;"#|\n\t\0', " ", " .5", " 0", " 1", " .2 .7", "nan", "1e99", "é"])))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, pieces):
    with suppress(UserError):
        assert np.isfinite(read(tmp_path_factory.getbasetemp() / "yolo", BOX + "".join(pieces)).boxes).all()
