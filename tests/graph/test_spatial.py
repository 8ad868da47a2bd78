from itertools import permutations

import numpy as np

from jointmc.graph.spatial import overlapping_pairs


def test_overlapping_pairs_do_not_depend_on_the_order_of_the_rows():
    boxes = np.array([[5, 10, 20, 40], [0, 0, 300, 200], [900, 0, 20, 20]], float)
    for order in map(np.array, permutations(range(3))):
        pairs = overlapping_pairs(np.zeros(3, int), boxes[order], np.zeros(1, int))
        assert np.sort(order[pairs]).tolist() == [[0, 1]]
