import numpy as np
import pytest

from jointmc.decode.stitching import WindowClusters, one_cluster_each, stitch
from jointmc.graph.builders import Groups
from jointmc.graph.cutting import Cutting, Weighting, Weightings
from jointmc.graph.edges import Edges
from jointmc.multicut import Options


def cutting(high_weight=1):
    return Cutting(0.5, Weightings(Weighting(1, 0), Weighting(high_weight, 0), Weighting(1, 0)), "kl", Options())


def of_points(clusters):
    return WindowClusters(np.array(clusters), np.arange(len(clusters)), np.empty(0, int), *[range(0)] * 3)


def test_a_window_that_merges_two_objects_does_not_merge_them_everywhere():
    windows = [of_points([0, 1, 1, 1, 2, 2, -1]), of_points([0, 1, 1, 1, 1, 1, 1]), of_points([0, 2, 2, 2, 1, 1, 0])]
    (first, middle, last), _ = stitch(windows, Groups(np.empty(0, int), Edges.empty()), cutting())
    assert first[1] == middle[1] == last[1] != first[4]
    assert last[4] != last[1]
    assert (first[0], middle[0], first[6]) == (0, 0, -1)


@pytest.mark.parametrize(("weight", "expected"), [(1, [1, 2, 2, 1]), (0, [1, 2, 3, 4])])
def test_a_detection_edge_joins_tracks_across_a_whole_window_by_its_weight(weight, expected):
    def window(rows):
        return WindowClusters(np.empty(0, int), np.empty(0, int), np.arange(1, len(rows) + 1), rows, rows, rows)

    groups = Groups(np.arange(4), Edges(np.array([[0, 3], [1, 2], [0, 2]]), np.array([2.0, 1.0, -1.0])))
    _, nodes = stitch([window(range(2)), window(range(2, 2)), window(range(2, 4))], groups, cutting(weight))
    assert nodes.tolist() == expected


def test_groups_that_must_stay_apart_never_share_a_cluster():
    groups, clusters = np.array([0, 1, -1, 0, 1]), np.array([2, 2, -1, 3, 2])
    assert one_cluster_each(groups, clusters, [np.array([5])]).tolist() == [2, 6, -1, 2, 6]
