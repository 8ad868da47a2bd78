import numpy as np
import pytest

from jointmc.decode.edge_aware import smooth_within_edges


def test_values_even_out_within_a_region_and_do_not_cross_its_edge():
    guide, values = np.zeros((8, 12, 3), np.uint8), np.zeros((8, 12), np.float32)
    guide[:, 6:], values[3, 2] = 255, 48
    smooth = smooth_within_edges(guide, values, 1e4, 10)
    assert smooth[:, :6] == pytest.approx(np.ones((8, 6)), abs=0.02)
    assert smooth[:, 6:].max() < 1e-3
