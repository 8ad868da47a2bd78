"""Detection and label files, as people save them."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jointmc.core.errors import UserError
from jointmc.formats import mot
from jointmc.formats.detections import read_detections
from jointmc.formats.fbms import read_definition
from jointmc.formats.flo import read_flow
from jointmc.formats.freiburg import read_trajectories
from jointmc.formats.seqinfo import read_sequence_info
from jointmc.formats.tud import read_annotations
from jointmc.formats.video import select_frames
from tests.metrics.examples import blank_video

VIDEO = blank_video(3, 100, 50)
CLEAN = "1,1,10.5,20,30,25,0.5,-1,-1,-1\n3,2,40,5,10,20,0.75,-1,-1,-1\n"
EXPECTED = [[0, 10.5, 20, 30, 25, 0.5], [2, 40, 5, 10, 20, 0.75]]


def rows(path, video=VIDEO):
    found = read_detections(path, video)
    return np.column_stack([found.frames, found.boxes, found.scores]).round(3).tolist()


def saved(folder, text, name="boxes.txt"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.encode("utf-16"),
        "My boxes\nframe,id,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n" + CLEAN + ",,,\n",
        CLEAN.replace(",", " "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("1,1,", "1.0,1,").replace("3,2,", "3.000e+00,2,"),
        CLEAN.replace(",-1,-1,-1", ""),
        "".join(reversed(CLEAN.splitlines(keepends=True))),
        "Score,Frame,X1,Y1,X2,Y2\n0.5,1,10.5,20,40.5,45\n0.75,3,40,5,50,25",
    ],
)
def test_every_spelling_gives_the_clean_rows(tmp_path, text):
    assert rows(saved(tmp_path, text)) == EXPECTED


def test_six_columns_score_one_and_an_empty_file_has_no_boxes(tmp_path):
    assert rows(saved(tmp_path, "2,-1,1,2,3,4")) == [[1, 1, 2, 3, 4, 1]]
    assert rows(saved(tmp_path, "")) == []


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0,1,1,1,1,1,1,-1,-1,-1", "count from 1"),
        ("4,1,1,1,1,1,1,-1,-1,-1", "ends at frame 3"),
        ("2,1,nan,1,1,1,1,-1,-1,-1", "not a finite number"),
        ("#DIV/0!,1,1,1,1,1,1,-1,-1,-1", "not a finite number"),
        ("2,1,1,1", "cut off"),
        ("3,2,1,1,1,1,1,-1,-1,-1", "twice"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, row, message):
    with pytest.raises(UserError, match=rf"boxes\.txt, line 3: .*{message}"):
        mot.read_labels(saved(tmp_path, CLEAN + row), VIDEO)


def test_files_count_the_frames_of_the_whole_video(tmp_path):
    video = select_frames(VIDEO, 0, None, 2)
    tracks = mot.read_tracks(saved(tmp_path, CLEAN), video)
    mot.write_tracks(tmp_path / "out.txt", tracks, video)
    assert (tracks.frames.tolist(), rows(tmp_path / "out.txt")) == ([0, 1], EXPECTED)


IDL = '"a1.png": (30, 40, 10, 5):-1, (60, 5, 80, 40):-1;\n"a2.png": (61, 5, 81, 40):-1.\n'
AL = """<a><annotation><image><name>a2.png</name></image>
<annorect><x1>9</x1><y1>8</y1><x2>1</x2><y2>2</y2><id>7</id></annorect></annotation></a>"""


def test_tud_files_take_corners_in_either_order_and_link_boxes_without_ids(tmp_path):
    tracks = read_annotations(saved(tmp_path, IDL, "a.idl"), VIDEO)
    assert (tracks.boxes[0].tolist(), tracks.ids.tolist()) == ([10, 5, 20, 35], [1, 2, 2])
    tracks = read_annotations(saved(tmp_path, AL, "a.al"), VIDEO)
    assert (tracks.frames.tolist(), tracks.ids.tolist(), tracks.boxes.tolist()) == ([1], [7], [[1, 2, 8, 6]])


COCO = '[{"image_id": 1, "bbox": [1, 2, 3, 4], "segmentation": {"size": [2, 2], "counts": "13"}}]'
READERS = {
    "d.txt": (CLEAN, read_detections),
    "gt.txt": (CLEAN, mot.read_labels),
    "d.json": (COCO, read_detections),
    "a.idl": (IDL, read_annotations),
    "a.al": (AL, read_annotations),
    "t.dat": ("3\n1\n0 2\n1.5 2 0\n2.5 2 1\n", read_trajectories),
    "Def.dat": ("t\nn\n1\nc\n0\nm\n0\nf\n3\nl\n1\ni\n0\nm\na.pgm\ni\na.jpg\n", lambda path, _: read_definition(path)),
    "seqinfo.ini": ("[Sequence]\nframeRate=14\nseqLength=3\n", lambda path, _: read_sequence_info(path)),
    "f.flo": ("PIEH\1\0\0\0\1\0\0\0" + "\0" * 8, lambda path, _: read_flow(path)),
}
PIECES = st.sampled_from([*'019-.,;"()[]{}<>/ \n\t\0e', "nan", "1e99", "99999999999999999999", "é", ""])


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=250)
@given(edits=st.lists(st.tuples(st.integers(0, 200), st.integers(0, 6), PIECES), max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, name, edits):
    text, read = READERS[name]
    for at, length, piece in edits:
        at %= len(text) + 1
        text = text[:at] + piece + text[at + length :]
    with suppress(*[UserError] * bool(edits)):
        assert read(saved(tmp_path_factory.getbasetemp(), text, name), VIDEO) is not None
