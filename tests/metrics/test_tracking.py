import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointmc.core.labels import Labels, UnscoredBoxes
from jointmc.metrics import matching
from jointmc.metrics.scoring import overall, score_sequence
from tests.metrics.examples import blank_video, standing, tracks_of


def score(truth, result, unscored=None):
    return score_sequence(Labels(tracks_of(*truth), unscored=unscored), blank_video(10), tracks_of(*result))


def figures(truth, result, *keys, unscored=None):
    found = score(truth, result, unscored).figures()
    return pytest.approx([found[key] for key in keys])


def test_one_switch_halfway():
    result = standing(7, range(5)) + standing(8, range(5, 10))
    expected = [1, 0, 90, 100 - 10 * math.log10(2), 50, 100, 50, 100 * math.sqrt(0.5)]
    keys = "IDs", "FM", "MOTA", "MOTAL", "IDF1", "DetA", "AssA", "HOTA"
    assert figures(standing(1, range(10)), result, *keys) == expected


def test_a_gap_is_a_fragment_and_a_stray_box_a_false_positive():
    result = standing(7, [0, 1, 2, 5, 6, 7, 8, 9]) + standing(8, range(2, 6), left=50)
    keys = "FN", "FP", "FM", "IDs", "FAR", "Rcll", "Prcsn", "MT", "PT"
    assert figures(standing(1, range(10)), result, *keys) == [2, 4, 1, 0, 0.4, 80, 200 / 3, 0, 1]


def test_frames_without_any_result_break_no_track_as_in_trackeval():
    assert figures(standing(1, range(10)), standing(7, [0, 1, 8, 9]), "FM", "FN") == [0, 6]


def test_a_valid_match_is_kept_when_a_closer_box_appears():
    result = standing(7, range(10), left=2) + standing(8, range(5, 10))
    assert figures(standing(1, range(10)), result, "IDs", "FP", "MOTP") == [0, 5, 100 * 8 / 12]


def test_hota_averages_over_iou_thresholds():
    # An IoU of 2/3 passes 13 of the 19 thresholds.
    assert figures(standing(1, range(10)), standing(7, range(10), left=2), "HOTA") == [100 * 13 / 19]


def test_an_empty_result_loses_everyone():
    assert figures(standing(1, range(10)), [], "MOTA", "HOTA", "IDF1", "FN", "ML") == [0, 0, 0, 10, 1]


def test_only_boxes_on_distractors_are_forgiven():
    others = tracks_of((0, 2, 20), (0, 3, 40), (0, 4, 1))
    unscored = UnscoredBoxes(others.frames, others.boxes, np.array([True, False, True]))
    result = [(0, 7, 0), (0, 8, 20), (0, 9, 40)]
    assert figures([(0, 1, 0)], result, "FP", "FN") == [2, 0]
    assert figures([(0, 1, 0)], result, "FP", "FN", unscored=unscored) == [1, 0]


def test_overall_figures_come_from_summed_counts():
    found, lost = score(standing(1, range(9)), standing(7, range(9))), score([(0, 1, 0)], [])
    total = overall([found, lost, score_sequence(Labels(), blank_video(2), tracks_of())])
    assert [total[key] for key in ("MOTA", "GT", "HOTA")] == pytest.approx([90, 2, 100 * math.sqrt(0.9)])


crowds = st.dictionaries(st.tuples(st.integers(0, 9), st.integers(1, 4)), st.integers(0, 25), min_size=1).map(
    lambda lefts: [(frame, person, left + person / 7) for (frame, person), left in lefts.items()]
)


@given(crowds)
def test_the_labels_under_other_ids_score_100(rows):
    renamed = [(frame, 10**6 - person, left) for frame, person, left in rows]
    assert figures(rows, renamed, "MOTA", "IDF1", "MOTP") == [100] * 3


@given(crowds, crowds)
def test_idf1_and_hota_are_symmetric(first, second):
    second = [(frame, person, left + math.sqrt(person + frame) / 9) for frame, person, left in second]
    forward = score(first, second).figures()
    assert figures(second, first, "IDF1", "HOTA") == [forward["IDF1"], forward["HOTA"]]


def test_overlaps_found_in_blocks_are_the_same(monkeypatch):
    truth, result = standing(1, range(10)) + standing(2, range(10), 4), standing(7, range(3, 9), 3)
    whole = score(truth, result).figures()
    monkeypatch.setattr(matching, "_PAIRS_AT_ONCE", 1)
    assert score(truth, result).figures() == whole


def test_a_result_whose_every_box_has_a_new_id_is_scored_in_little_memory():
    rows = [(frame, 20 * frame + column, 30 * column) for frame in range(900) for column in range(20)]
    tracks = tracks_of(*rows)
    score_sequence(Labels(tracks_of(*rows[:2000])), blank_video(900), tracks)  # Imports SciPy's solvers.
    tracemalloc.start()
    figures = score_sequence(Labels(tracks), blank_video(900), tracks).figures()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert figures["IDF1"] == 100 and peak < 10**8
