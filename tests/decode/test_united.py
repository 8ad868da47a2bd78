import numpy as np

from jointmc.core.tracks import Tracks
from jointmc.decode.united import united


def tracks(*rows):
    table = np.array(rows, float)
    return Tracks(
        table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2:], np.ones(len(rows)), np.arange(len(rows))
    )


def test_a_detectors_boxes_frame_an_object_unless_they_show_a_small_part_of_it():
    rider_and_horse = [(0, 1, 20, 0, 10, 20), (0, 1, 0, 10, 50, 30)]
    driver_alone = (1, 2, 20, 0, 10, 20)
    own = tracks((0, 1, 0, 0, 55, 40), (1, 2, 0, 0, 55, 40), (2, 2, 0, 0, 55, 40))
    result, boxed = united(tracks(*rider_and_horse, driver_alone), own)
    assert result.boxes.tolist() == [[0, 0, 50, 40], [0, 0, 55, 40], [0, 0, 55, 40]]
    assert boxed.tolist() == [True, False, False]
    assert result.detections.tolist() == [1, 2, -1]
