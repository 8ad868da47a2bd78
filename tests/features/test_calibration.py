import numpy as np
import pytest

from jointmc.core.detections import Detections
from jointmc.features.boxes import Boxes
from jointmc.features.calibration import Calibration
from jointmc.features.chains import Chains
from jointmc.features.links import Ends, link_features
from jointmc.features.paths import Paths
from jointmc.features.rivals import rival_features
from tests.scenes import walkers


def walking(rows, ids):
    boxes = Boxes(Detections(rows[:, 0].astype(np.int32), rows[:, 1:5].astype("f4"), rows[:, 5].astype("f4")), 25)
    return boxes, Chains(np.arange(len(ids)), np.arange(len(ids) + 1)).joined(ids)


def test_a_jolt_that_all_boxes_share_is_the_camera():
    rows, ids = walkers(count=8)
    rows[rows[:, 0] >= 30, 2] += 40
    boxes, chains = walking(rows, ids)
    camera = Calibration.of(boxes, chains, boxes.strengths).camera[1]
    assert 30 < camera[8 * 30] - camera[8 * 29] < 42


def test_a_lone_box_moves_by_itself():
    boxes, chains = walking(*walkers(count=1))
    calibration = Calibration.of(boxes, chains, boxes.strengths)
    shift, miss, _ = np.exp(calibration.errors_at(np.array([8])))[:, 0]
    assert not calibration.camera.any() and shift == pytest.approx(8 * 3 / 40, rel=0.15) and miss < shift / 3


def test_the_jitter_is_the_detectors_and_not_the_motion():
    rows, ids = walkers(200)
    rows[:, 2] += rows[:, 0] ** 2 / 10
    usual, _ = Paths.of(*walking(rows, ids), longest_gap=0).jitters
    assert usual[:, 0] == pytest.approx([1.68 / 40, 1.68 / 100, 1.5 / 40, 1.5 / 100], rel=0.2)


def test_a_link_reads_the_same_in_reversed_time():
    rows, ids = walkers(count=2, missed=range(35, 42))
    tables = []
    for backwards in (False, True):
        order = slice(None, None, -1 if backwards else 1)
        boxes, chains = walking(np.column_stack([np.abs(59 * backwards - rows[:, 0]), rows[:, 1:]])[order], ids[order])
        pieces = chains.cut_before(np.diff(boxes.times[chains.rows], prepend=0) > 1)
        still = Calibration(np.zeros((2, len(boxes)), np.float32), np.zeros((3, 8)))
        tables.append(
            link_features(
                boxes, Ends.of(boxes, pieces, pieces, still, boxes.strengths, far=True), still, np.array([[1, 2]])
            )
        )
    forwards, backwards = ([values[0] for name, values in table.items() if name != "absent"] for table in tables)
    assert forwards == pytest.approx(backwards, abs=0.01)
    assert tables[0]["long_across"] < tables[0]["across"] - 1


def test_a_rival_with_a_better_partner_presses_less():
    features = rival_features(
        np.array([[0, 2], [0, 3], [1, 3]]), np.array([2.0, 2.0, 8.0]), np.array([[0, 0, 1, 1]] * 2)
    )
    assert features["most_rival"][0] == pytest.approx(2, abs=0.01) and features["most_pressure"][0] < -3
