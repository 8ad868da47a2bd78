import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jointmc.graph.windows import WindowSettings, plan_windows


@given(st.lists(st.integers(1, 400), min_size=1, max_size=4), st.integers(9, 120), st.integers(2, 3))
def test_windows_own_every_frame_once_and_keep_to_their_shot_and_length(lengths, length, overlap):
    shots = np.repeat(np.arange(len(lengths)), lengths)
    windows = plan_windows(shots, 10, WindowSettings(length, overlap, 1))
    assert [frame for window in windows for frame in window.owned] == list(range(len(shots)))
    for window in windows:
        assert set(window.owned) <= set(window.frames) <= set(window.context)
        assert len(window.frames) <= length
        assert len(set(shots[window.context])) == 1
