"""The papers' equations, on inputs small enough to check by hand."""

import numpy as np
import pytest

from jointmc.core.config import build
from jointmc.core.detections import Detections, Proposals
from jointmc.core.trajectories import Trajectories
from jointmc.detection.nodes import with_template
from jointmc.experiment.config import compose
from jointmc.features.distances import pair_distances
from jointmc.graph.asynchronous import continuations
from jointmc.graph.builders import LowLevel, onto_nodes
from jointmc.graph.cutting import Cutting, Weighting, Weightings
from jointmc.graph.edges import Edges
from jointmc.graph.neighbours import neighbour_pairs
from jointmc.motion.points import CUES, STEP, Motion
from jointmc.multicut import Options
from jointmc.potentials.paper import COST_LIMIT

MODEL = compose({"potentials": "paper", "scene": "objects"})["model"]
LOW, HIGH, CROSS = (build(MODEL[key], key) for key in ("low", "high", "cross"))


def motion_of(*lines, length=6):
    """Each line is (first frame, x, y, velocity x)."""
    points = np.float32([(x + speed * step, y) for _, x, y, speed in lines for step in range(length)])
    trajectories = Trajectories(np.int32([line[0] for line in lines]), np.arange(len(lines) + 1) * length, points)
    lab, cues = np.zeros((len(points), 4), np.uint8), np.zeros((len(points), len(CUES)), np.float32)
    return Motion(trajectories, np.arange(len(lines)), lab, cues, np.zeros(20, STEP), 400, 400, 8)


def test_the_motion_distance_is_displacement_over_summed_variation():
    distances = pair_distances(motion_of((0, 10, 10, 0), (0, 10, 40, 2)), np.int32([[0, 1]]), variation_floor=0.5)
    assert distances.motion[0] == pytest.approx(2 * 5 / (5 * 0.5))


def test_nearness_only_adds_attraction_and_different_motion_repels():
    motion = motion_of((0, 10, 10, 0), (0, 20, 10, 0), (0, 390, 10, 0), (0, 10, 20, 8))
    distances = pair_distances(motion, np.int32([[0, 1], [0, 2], [0, 3]]), LOW.variation_floor)
    near, far, moving = LOW.join_score(distances)
    assert (near, far) == pytest.approx((6 - 0.02 * 10, 2))
    assert moving < -5


def test_a_perfect_continuation_has_distance_zero_and_a_reversal_none():
    pairs, distances = continuations(motion_of((0, 10, 10, 5), (8, 50, 10, 5), (8, 50, 10, -5)), LOW.continuation)
    assert (pairs.tolist(), distances.tolist()) == ([[0, 1]], [0])


def test_neighbours_share_a_step_and_lie_within_the_radius():
    lines = [(frame, x, y, 0) for frame in (0, 5) for x in range(4, 400, 8) for y in range(4, 400, 8)]
    a, b = np.array(lines)[neighbour_pairs(motion_of(*lines), LOW.neighbourhood).T]
    assert (a[:, 0] == b[:, 0]).all()
    assert 90 < np.hypot(*(a - b)[:, 1:3].T).max() < 100 + 8


def test_eq_5_attracts_overlapping_boxes_repels_distant_ones_and_is_silent_between():
    others = np.array([[0, 0, 10, 10], [5, 0, 10, 10], [22, 0, 10, 10]], float)
    expected = [1 / (1 + np.exp(20 * 0.3)), 0.5, 1 / (1 + np.exp(5 * (1.2 - 2.2)))]
    assert HIGH.cut_probability(others[[0, 0, 0]], others) == pytest.approx(expected)


def test_eq_4_attracts_the_mask_and_repels_past_sigma_with_clipped_costs():
    box = Detections(np.int32([2]), np.float32([[100, 100, 40, 40]]), np.float32([1]))
    motion = motion_of((0, 120, 120, 0), (0, 150, 120, 0), (0, 166, 120, 0))
    edges = CROSS.build(motion, LowLevel(Edges.empty()), with_template(box, np.full((64, 64), 255, np.uint8)), None)
    assert dict(zip(edges.pairs[:, 0], edges.costs, strict=True)) == pytest.approx({0: COST_LIMIT, 2: -COST_LIMIT})


def test_eq_6_sums_a_tracklets_detections():
    detections = Detections(np.int32([0, 1, 2]), np.ones((3, 4), np.float32), np.ones(3, np.float32))
    tracklets = Proposals(detections, np.int32([[0, 1], [1, 2]]), cross_weight=2)
    edges = onto_nodes(Edges(np.int32([[0, 0], [0, 1], [0, 2]]), np.float32([1, 2, 4])), tracklets)
    assert dict(zip(edges.pairs[:, 1], edges.costs, strict=True)) == {0: 6, 1: 12}


def test_the_prior_shifts_low_and_high_edges_but_not_cross_edges():
    edge = Edges(np.int32([[0, 1]]), np.float32([1]))
    cutting = Cutting(0.8, Weightings(Weighting(1, 0), Weighting(2, 0.5), Weighting(3, 0)), "kl", Options())
    graph = cutting.joint_graph((2, 2), edge, edge, edge, np.empty((0, 2), int))
    assert graph.edges.tolist() == [[0, 1], [2, 3], [0, 3]]
    assert graph.costs == pytest.approx([1 - np.log(4), 2 * (1.5 - np.log(4)), 3])
