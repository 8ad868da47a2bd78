import numpy as np

from jointmc.core.detections import Detections, Links, Proposals
from jointmc.detection.single import as_single_boxes


def test_tracklets_become_one_box_a_frame_and_their_pairs_face_the_gap():
    frames, lefts = np.array([0, 0, 1, 1, 5, 6]), [10, 12, 20, 22, 60, 70]
    found = Detections(frames, np.array([[left, 0, 30, 60] for left in lefts], np.float32), np.ones(6))
    links = Links("tracklets", np.array([[1, 2]]), np.ones((1, 1)), ("overlap",))
    single = as_single_boxes(Proposals(found, np.array([[0, 2], [1, 3], [4, 5]]), links))
    assert single.detections.boxes[:, 0].tolist() == [11, 21, 60, 70]
    assert single.detections.frames[single.links.pairs].tolist() == [[1, 5]]
