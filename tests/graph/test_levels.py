import numpy as np
import pytest

from jointmc.api import track_boxes
from jointmc.core.detections import Detections
from jointmc.experiment.config import choices_of
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.features.classes import Classes
from jointmc.graph import cutting
from jointmc.graph.regrouping import absorbed, restored
from tests.scenes import walkers


def boxes_at(*places):
    """Each place is (frame, left)."""
    frames, lefts = np.array(places).T
    boxes = np.column_stack([lefts, np.tile([0, 10, 10], (len(lefts), 1))]).astype(np.float32)
    return Boxes(Detections(frames.astype(np.int32), boxes, np.ones(len(lefts), np.float32)), 25)


def chains_of(*lists):
    return Chains(np.concatenate(lists), np.cumsum([0, *map(len, lists)]))


def listed(chains):
    return [rows.tolist() for rows in np.split(chains.rows, chains.offsets[1:-1])]


def test_boxes_that_were_set_aside_follow_their_nearest_piece_into_its_new_chain():
    boxes = boxes_at(*((frame, left) for frame in range(4) for left in (0, 50)))
    before, swapped = chains_of([0, 2, 4, 6], [1, 3, 5, 7]), chains_of([0, 7], [1, 6])
    assert listed(restored(boxes, before, swapped)) == [[0, 2, 5, 7], [1, 3, 4, 6]]


def test_a_chain_in_a_gap_is_absorbed_and_one_beside_it_is_not():
    boxes = boxes_at((0, 0), (1, 1), (2, 3), (2, 40), (4, 4))
    chains = absorbed(boxes, chains_of([0, 1, 4], [2], [3]), Classes.by_name(boxes), longest_gap=5)
    assert listed(chains) == [[0, 1, 2, 4], [3]]


@pytest.mark.parametrize("solver", choices_of("solver"))
def test_contested_links_go_to_the_chosen_solver(solver, monkeypatch):
    methods, solve = [], cutting.solve
    monkeypatch.setattr(
        cutting, "solve", lambda *args, **options: methods.append(options["method"]) or solve(*args, **options)
    )
    rows, ids = walkers()
    rows[:, 1] -= 100 * ids
    tracks = track_boxes(rows, solver=solver, settings={"edges.high.offset": 12})
    assert set(methods) == {solver} and set(tracks.groupby("id").size()) == {60}
