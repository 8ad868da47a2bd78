from itertools import permutations

import numpy as np

from jointmc.features.overlaps import covered_shares, overlapping_pairs
from jointmc.features.spatial import nearby_pairs

BOXES = np.array([[5, 10, 20, 40], [0, 0, 300, 200], [900, 0, 20, 20]], np.float32)


def test_pairs_do_not_depend_on_the_order_of_the_rows():
    for order in map(np.array, permutations(range(3))):
        boxes, times = BOXES[order], np.zeros(3, int)
        pairs, areas = overlapping_pairs(times, boxes)
        assert (np.sort(order[pairs]).tolist(), areas.tolist()) == ([[0, 1]], [800])
        near = nearby_pairs(times, boxes[:, 0] + boxes[:, 2] / 2, boxes[:, 2:3], np.zeros(1, int))
        assert np.sort(order[near]).tolist() == [[0, 1]]


def test_a_pile_of_boxes_gives_every_pair():
    assert len(overlapping_pairs(np.zeros(20, int), np.tile(BOXES[0], (20, 1)))[0]) == 190


def test_only_boxes_of_the_same_time_cover_a_place():
    asked = np.array([[290, 0, 20, 20]] * 2, np.float32)
    assert covered_shares(np.zeros(3, np.int64), BOXES, np.array([0, 1]), asked).tolist() == [0.5, 0]
