import pytest

from jointmc.core.errors import UserError
from jointmc.formats.point_table import trajectories_of
from jointmc.formats.table import read_table
from tests.metrics.examples import blank_video

ROWS = "b,2,5.5,5,1\nb,3,6,5,1\na,1,1,2,1\na,2,2,2,1\na,3,3,2,0\na,4,4,2,1\na,5,5,2,1\na,6,99,2,1\nb,4,NaN,5,1\n"
HEADER = "trajectory,frame,x,y,visible\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "points.csv").write_text(text)
        return trajectories_of(read_table(tmp_path / "points.csv"), blank_video(6, 20, 10), first_frame=1)

    return read


@pytest.mark.parametrize(
    "text", [HEADER + ROWS, "Points\r\nTrack ID;Frame;X;Y;Visible\r\n" + ROWS.replace(",", ";").replace(".", ",")]
)
def test_a_trajectory_is_cut_where_it_is_hidden_or_leaves(text, read):
    found = read(text)
    assert found.starts.tolist() == [0, 1, 3]
    assert found.points[:, 0].tolist() == [1, 2, 5.5, 6, 4, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "header trajectory, frame, x, y"),
        (HEADER + ROWS + "a,0,1,1,1", "line 11: the video's frames are 1 to 6"),
        (HEADER + ROWS + "a,2,1,1,1", "twice in this frame"),
        (HEADER + ROWS + "c,2,left,1,1", "not a number"),
        (HEADER + "a,1,0.1,0.2,1\na,2,0.2,0.2,1", "not shares"),
    ],
)
def test_a_bad_table_names_its_fault(text, message, read):
    with pytest.raises(UserError, match=message):
        read(text)
