import numpy as np

from jointmc.core.tracks import Tracks
from jointmc.decode.counting import owners_by_count, renamed


def tracks_at(*lives):
    """Each life is (frames, x)."""
    rows = np.array([(frame, number, x) for number, (frames, x) in enumerate(lives) for frame in frames])
    boxes = np.column_stack([rows[:, 2], np.tile([0, 10, 10], (len(rows), 1))]).astype(float)
    return Tracks(rows[:, 0], rows[:, 1], boxes, np.ones(len(rows)))


def test_pieces_continue_the_nearest_object_and_one_too_many_is_dropped():
    tracks = tracks_at((range(30), 0), (range(28), 200), (range(40, 60), 190), (range(29, 48), 20), (range(5, 9), 90))
    owners = owners_by_count(tracks, np.bincount(tracks.ids), 2)
    assert owners.tolist() == [0, 1, 1, 0, -1]
    joined = renamed(tracks, owners)
    assert joined.boxes[joined.frames == 29, 0].tolist() == [0]
    assert len(joined) == 48 + 48
