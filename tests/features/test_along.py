import numpy as np
import pytest

from jointmc.features.along import TENSION, lines_up_to, local_means, smooth_curves


def test_a_line_follows_steady_motion_through_a_gap_and_forgets_other_chains():
    times = np.array([0, 1, 2, 3, 8, 9, 0])
    values = np.array([[*(5 + 2.0 * times[:-1]), 70]], np.float32).T.copy()
    starts = np.array([1, 0, 0, 0, 0, 0, 1], bool)
    levels, slopes = lines_up_to(starts, times, values, np.ones(7, np.float32), np.array([5, 6]), 4)[:, 0]
    assert (levels, slopes) == (pytest.approx([23, 70], abs=0.05), pytest.approx([2, 0], abs=0.01))


def test_local_means_stay_within_their_chain():
    means = local_means(np.array([0, 3, 5]), np.array([[0, 3, 0, 9, 9]]), 1)[0]
    assert 0 < means[0] == means[2] < means[1] < 3 and means[3:].tolist() == [9, 9]


def test_a_curve_solves_its_penalised_least_squares_problem():
    random = np.random.default_rng(0)
    values, weights = random.normal(size=(1, 12)), np.array([1, 1, 0, 0, 2, 1, 1, 1, 1, 1, 1, 3.0])
    offsets = np.array([0, 9, 10, 12])
    curve = smooth_curves(offsets, values, weights, 5.0)[0]
    for rows in np.split(np.arange(12), offsets[1:-1]):
        slope, bend = (np.diff(np.eye(len(rows)), order, axis=0) for order in (1, 2))
        system = np.diag(weights[rows]) + 5 * (bend.T @ bend + TENSION * slope.T @ slope)
        assert curve[rows] == pytest.approx(np.linalg.solve(system, weights[rows] * values[0, rows]), abs=1e-5)
