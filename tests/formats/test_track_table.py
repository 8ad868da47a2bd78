import numpy as np

from jointmc.formats.mot import read_boxes
from jointmc.formats.track_table import write_object_table, write_track_table
from tests.metrics.examples import blank_video, tracks_of


def test_a_table_names_classes_as_text_and_reads_back(tmp_path):
    video, path = blank_video(2, 100, 100), tmp_path / "a.csv"
    tracks = tracks_of((0, 1, 5), (1, 2, 7.126)).with_columns(
        classes=np.array(["vélo, red", "=1+1"]), detections=np.array([4, -1])
    )
    write_track_table(path, tracks, video)
    assert path.read_text("utf-8-sig").splitlines() == [
        "frame,id,class,left,top,width,height,score,detected",
        '1,1,"vélo, red",5.0,0.0,10.0,10.0,1.0,1',
        "2,2,'=1+1,7.13,0.0,10.0,10.0,1.0,0",
    ]
    assert read_boxes(path, video).classes[0] == "vélo, red"


def test_an_objects_row_has_its_time_and_its_path(tmp_path):
    tracks = tracks_of((2, 4, 0), (3, 4, 30), (4, 4, 20), (0, 9, 0)).with_columns(classes=np.array([*"aaa", "@b"]))
    write_object_table(tmp_path / "a.csv", tracks, blank_video(5, fps=10))
    assert (tmp_path / "a.csv").read_text("utf-8-sig").splitlines() == [
        "id,class,first_frame,last_frame,seconds,score,path_length,mean_speed",
        "4,a,3,5,0.3,1.0,40.0,200.0",
        "9,'@b,1,1,0.1,1.0,0.0,0.0",
    ]
