from dataclasses import replace

import numpy as np

from jointmc.features.regions import Regions, describe_regions, flowing_into, label_regions


def two_that_touch(second_cluster=8):
    belief = np.zeros((16, 24), np.float32)
    belief[4:10, 3:10], belief[4:10, 10:15] = 0.9, 1
    cells = np.ravel_multi_index((np.tile(np.arange(4, 10), 2), np.repeat([7, 12], 6)), belief.shape)
    labels = label_regions(belief, cells, np.repeat([3, second_cluster], 6))
    return labels, describe_regions(0, labels, belief, lambda cells: np.ones((1, len(cells))), np.array([10, 10]))


def test_a_blob_is_cut_between_two_clusters_and_the_surer_part_comes_first():
    labels, regions = two_that_touch()
    assert labels[5].tolist() == [0] * 3 + [2] * 7 + [1] * 5 + [0] * 9
    assert np.abs(regions.boxes - [[100, 40, 50, 60], [30, 40, 70, 60]]).max() < 2.1
    assert regions.touching.tolist() == [[0, 1, 6]]
    assert two_that_touch(second_cluster=3)[0].max() == 1


def test_a_speck_without_points_is_a_region():
    belief = np.zeros((16, 16), np.float32)
    belief[3, 3] = 1
    assert label_regions(belief, *np.empty((2, 0), int)).sum() == 1


def test_joined_frames_number_their_regions_through():
    labels, first = two_that_touch()
    joined = Regions.join([first, replace(first, flowing=flowing_into(labels, labels, None))])
    assert joined.touching[:, :2].tolist() == [[0, 1], [2, 3]]
    assert joined.flowing.tolist() == [[0, 2, 30], [1, 3, 42]]
