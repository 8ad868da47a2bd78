"""What the columns of a table of boxes are taken for, in files and in DataFrames."""

import io
import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jointmc.core.errors import UserError
from jointmc.core.tracks import Tracks
from jointmc.core.video import Clip
from jointmc.detection.arrays import ArraySource
from jointmc.detection.matching.files import read_matches
from jointmc.formats import mot
from jointmc.formats.seqinfo import read_sequence_info
from jointmc.formats.video import video_without_frames
from jointmc.metrics.scoring import score_sequence
from tests.formats.test_boxes import saved


def video_of(length, width, height):
    return video_without_frames(Path(), length, width, height, 25)


VIDEO = video_of(30, 640, 480)
BOX = [100, 110, 40, 90]
ULTRALYTICS_BOX = {"x1": 100.0, "y1": 110.0, "x2": 140.0, "y2": 200.0}
UNDERSTOOD = [
    ("frame_num,track_id,x1,y1,x2,y2,conf", "1,1,100,110,140,200,.5", 0.5, None),
    ("Frame #,ymin,xmin,ymax,xmax,Confidence", "1,110,100,200,140,.5", 0.5, None),
    ("frame,label,xtl,ytl,xbr,ybr", "1,traffic light,100,110,140,200", 1, "traffic light"),
    ("frame,x0,y0,x1,y1", "1,100,110,140,200", 1, None),
    ("frame,x_center,y_center,width,height", "1,120,155,40,90", 1, None),
    ("frame,cx,cy,w,h,cls", "1,120,155,40,90,2.0", 1, "2"),
    ("frame,x (centre),y (centre),width (px),height [px]", "1,120,155,40,90", 1, None),
    ("frame,id,x,y,w,h,class_id", "1,1,100,110,40,90,0", 1, "0"),
    ("frame,width,height,class,xmin,ymin,xmax,ymax", "1,640,480,car,100,110,140,200", 1, "car"),
    (",frame,left,top,width,height,score", "7,1,100,110,40,90,.5", 0.5, None),
    ("frame,id,bb_left,bb_top,bb_width,bb_height,conf,x,y,z", "1,1,100,110,40,90,.5,3,4,0", 0.5, None),
    ("frame,id,class,left,top,width,height,score,detected", "1,1,,100,110,40,90,.5,0", 0.5, None),
    ("x_min,y_min,x_max,y_max,class_id,confidence,tracker_id,class_name,frame", "100,110,140,200,2,,,car,1", 1, "car"),
    ("name,class,confidence,box,frame", f'dog,16,0.5,"{ULTRALYTICS_BOX}",1', 0.5, "dog"),
]
REFUSED = [
    ("frame,id,a,b,c,d,score", "names no box"),
    ("Bild,Nummer,links,oben,Breite,Höhe,Wert", "names no box"),
    ("time,id,x1,y1,x2,y2,score", "names no frame"),
    ("frame,frame_id,x1,y1,x2,y2,score", "'frame' and 'frame_id'"),
    ("frame,x1,y1,x2,y2,x3,y3", "turned boxes"),
]


def data_frame(header, row):
    return pd.read_csv(io.StringIO(f"{header}\n{row}"))


def text_of(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(("header", "row", "score", "name"), UNDERSTOOD)
def test_files_and_data_frames_share_their_captions(tmp_path, header, row, score, name):
    found = mot.read_boxes(saved(tmp_path, f"{header}\n{row}\n"), VIDEO)
    source = ArraySource.of(data_frame(header, row))
    assert (found.frames.tolist(), found.boxes.tolist(), found.scores.tolist()) == ([0], [BOX], [score])
    assert source.rows.tolist() == [[1, *BOX, score]]
    for classes in (found.classes, source.classes):
        assert classes is None if name is None else classes.tolist() == [name]


@pytest.mark.parametrize(("header", "message"), REFUSED)
def test_a_header_that_is_not_understood_is_refused(tmp_path, header, message):
    row = "1,2,100,110,140,200,.5"
    with pytest.raises(UserError, match=rf"boxes\.txt: .*{message}"):
        mot.read_boxes(saved(tmp_path, f"{header}\n{row}\n"), VIDEO)
    with pytest.raises(UserError, match=message):
        ArraySource.of(data_frame(header, row))


@pytest.mark.parametrize(
    "text",
    [
        "# frame, id, x1, y1, x2, y2\n1 1 100 110 140 200\n",
        "frame,id,x1,y1,x2,y2\n,,px,px,px,px\n1,1,100,110,140,200\nframe,id,x1,y1,x2,y2\n",
        "Boxes of camera 2, 5 May 2024\n\n1,1,100,110,40,90\n",
        ";1;1;100;110;40,0;90\n",
    ],
)
def test_a_header_is_told_from_a_title(tmp_path, text):
    assert mot.read_tracks(saved(tmp_path, text), VIDEO).boxes.tolist() == [BOX]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frame,x,y,w,h\n7,1,100,110,40,90\n", "line 2: the row has more cells"),
        ("1,1,300,110,40,90\n2,1,300,5,110,40,90\n3,1,300,110,40,90\n", "line 2: the row has more cells"),
        ("1;1;1,300;110;40;90\n", "line 1: .*group thousands"),
        ("1;1;1.300;110;40;90\n", "line 1: .*group thousands"),
        ('1,1,"300,110,40,90\n2,1,300,110,40,90\n', "line 1: a quotation mark"),
        ("frame,x,y,w,h\none,a,b,c,d\n", "no rows of numbers"),
        ("1;1;1.300;110;40,5;90\n", "line 1: .*group digits"),
    ],
)
def test_cells_that_may_have_slipped_are_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        mot.read_boxes(saved(tmp_path, text), VIDEO)


def test_the_log_says_how_each_column_was_read(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "jointmc"):
        mot.read_boxes(saved(tmp_path, "frame,cx,cy,w,h,camera\n1,120,155,40,90,3\n"), VIDEO)
    assert "'cx' as centre x, 'cy' as centre y, 'w' as width" in caplog.text
    assert "not used: 'camera'; every score is 1" in caplog.text


def test_letter_case_does_not_split_a_class():
    rows = "\n".join(f"1,100,110,40,90,{name}" for name in ("CAR", "Car", "dog", "Car"))
    assert ArraySource.of(data_frame("frame,x,y,w,h,class", rows)).classes.tolist() == ["Car", "Car", "dog", "Car"]


def test_a_data_frame_may_hold_its_boxes_in_one_column_and_its_frames_in_the_index():
    table = pd.DataFrame({"frame": [4], "box": [ULTRALYTICS_BOX], "class": [3]}).set_index("frame")
    source = ArraySource.of(table)
    assert source.rows.tolist() == [[4, *BOX, 1]]
    assert repr(source) != repr(ArraySource.of(table.assign(**{"class": 5})))


@pytest.mark.parametrize(
    ("corners", "video"),
    [
        ([[400, 200, 440, 300]], VIDEO),
        ([[10 + 8 * step, 20, 50 + 8 * step, 120] for step in range(20)], video_of(30, 0, 0)),
    ],
    ids=["overhanging", "moving"],
)
def test_corners_without_captions_are_refused(tmp_path, corners, video):
    text = text_of([frame, 1, *box] for frame, box in enumerate(corners, 1))
    for read in (mot.read_boxes, mot.read_tracks, mot.read_labels):
        with pytest.raises(UserError, match="seem to be corners"):
            read(saved(tmp_path, text), video)
    with pytest.raises(UserError, match="seem to be corners"):
        ArraySource.of([[0, *box] for box in corners]).detect(Clip("clip", video), None, 1)
    assert mot.read_boxes(saved(tmp_path, "frame,id,x,y,w,h\n" + text), video).boxes.tolist() == corners


def test_a_large_object_near_the_origin_is_not_taken_for_corners(tmp_path):
    boxes = [[10 * step, 20, 300, 400] for step in range(25)]
    text = text_of([frame, 1, *box] for frame, box in enumerate(boxes, 1))
    assert mot.read_boxes(saved(tmp_path, text), VIDEO).boxes.tolist() == boxes


def test_shares_of_the_image_are_refused(tmp_path):
    header, row = "frame,id,cx,cy,w,h", "1,1,0.5,0.5,0.1,0.3"
    for text in (row, f"{header}\n{row}"):
        with pytest.raises(UserError, match="shares of the image"):
            mot.read_boxes(saved(tmp_path, text), VIDEO)
    for table in ([[0, 0.5, 0.5, 0.1, 0.3]], data_frame(header, row)):
        with pytest.raises(UserError, match="shares of the image"):
            ArraySource.of(table)


@pytest.mark.parametrize(
    ("tail", "names", "classes"),
    [
        ("3,0.5", None, ["3"]),
        ("3,1", "dog\ncat\nred car\n", ["red car"]),
        ("-1,-1,-1", None, None),
        ("3,1,0", None, None),
    ],
)
def test_column_8_is_a_class_unless_it_is_a_position(tmp_path, tail, names, classes):
    if names:
        saved(tmp_path, names, "labels.txt")
    found = mot.read_boxes(saved(tmp_path, f"1,1,100,110,40,90,1,{tail}"), VIDEO).classes
    assert (found if found is None else found.tolist()) == classes


def figures(folder, flags_and_classes, files=None):
    """MOTA and FP of a result that has a box on every label."""
    boxes = np.array([[100.0 * place, 110, 40, 90] for place in range(len(flags_and_classes))])
    rows = [[1, row, *boxes[row], *flag_and_class, 1] for row, flag_and_class in enumerate(flags_and_classes)]
    (folder / "gt").mkdir(parents=True)
    for name, text in {"gt/gt.txt": text_of(rows), **(files or {})}.items():
        saved(folder, text, name)
    result = Tracks(np.zeros(len(rows), np.int32), np.arange(len(rows), dtype=np.int32), boxes, np.ones(len(rows)))
    found = score_sequence(mot.read_labels(folder / "gt/gt.txt", VIDEO), VIDEO, result).figures()
    return found["MOTA"], found["FP"]


@pytest.mark.parametrize("files", [None, {"gt/labels.txt": "person\nbike\ncar\n"}])
@pytest.mark.parametrize("classes", [(1, 3), (1, 2), (2, 3)])
def test_every_class_of_a_cvat_export_is_scored(tmp_path, classes, files):
    assert figures(tmp_path, [(1, number) for number in classes], files) == (100, 0)


def test_a_users_class_is_no_distractor(tmp_path):
    assert figures(tmp_path / "a", [(1, 1), (0, 2)], {"gt/labels.txt": "person\nbike\n"}) == (0, 1)
    assert figures(tmp_path / "b", [(1, 1), (1, 3), (0, 2)]) == (50, 1)


@pytest.mark.parametrize(
    ("folder", "files", "false_boxes"),
    [
        ("MOT20-01", None, 0),
        ("crowd", {"seqinfo.ini": "[Sequence]\nname=MOT20-01\n"}, 0),
        ("MOT17-02-DPM", None, 1),
        ("street", None, 1),
    ],
)
def test_class_6_is_a_distractor_in_mot20_only(tmp_path, folder, files, false_boxes):
    assert figures(tmp_path / folder, [(1, 1), (0, 6), (0, 7)], files)[1] == false_boxes


def test_the_header_of_a_match_file_is_understood_or_refused(tmp_path):
    assert read_matches(saved(tmp_path, "score x1 x2 y1 y2\n9 1 3 2 4\n")).tolist() == [[1, 2, 3, 4]]
    with pytest.raises(UserError, match="header must name"):
        read_matches(saved(tmp_path, "x,y,dx,dy\n1,2,3,4\n"))


@pytest.mark.data
def test_no_real_file_is_refused(data_root):
    paths = [*data_root.glob("**/det/det*.txt"), *data_root.glob("**/gt/gt.txt")]
    assert paths
    for path in paths:
        info_path = path.parent.parent / "seqinfo.ini"
        info = read_sequence_info(info_path) if info_path.exists() else None
        video = video_of(10**5, *((info.imwidth, info.imheight) if info else (640, 480)))
        assert len(mot.read_boxes(path, video)) == len(path.read_text().split())
