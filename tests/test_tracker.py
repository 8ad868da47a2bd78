"""What users expect of `track_boxes` on any kind of object."""

import numpy as np
import pandas as pd
import pytest

from jointmc.api import UserError, track_boxes
from jointmc.formats.table import read_table
from tests.scenes import walkers

BOX = ["left", "top", "width", "height"]


def path(frames, left, top, width, height, score=0.9):
    return np.column_stack(np.broadcast_arrays(frames, left, top, width, height, score)).astype(float)


def table(**rows_by_class):
    parts = [
        pd.DataFrame(rows, columns=["frame", *BOX, "score"]).assign(label=name) for name, rows in rows_by_class.items()
    ]
    return pd.concat(parts, ignore_index=True)


def sizes(tracks):
    return sorted(tracks.groupby("id").size())


@pytest.fixture
def stored(data_root):
    def rows(name):
        cells = read_table(data_root / "MOT15/train" / name / "det/det_frcnn.txt")
        return np.column_stack([cells.cells(0) - 1, *map(cells.cells, range(2, 7))])

    return rows


@pytest.mark.parametrize("speed", [3, 12, 30, 60])
def test_a_lone_fast_ball_is_one_track(speed):
    t = np.arange(30)
    assert sizes(track_boxes(path(t, 20 + speed * t, 400 - 20 * t + 0.7 * t**2, 12, 12, 0.95))) == [30]


@pytest.mark.parametrize("motion", ["approach", "fall"])
def test_exact_boxes_stay_exact(motion):
    t = np.arange(60)
    width, fallen = 400 / (1 + 9 * (1 - t / 59)), np.clip((t - 25) / 10, 0, 1)
    rows = {
        "approach": path(t, 640 - width / 2, 300, width, 0.8 * width),
        "fall": path(t, 300, 200 + 110 * fallen, 60 + 110 * fallen, 170 - 110 * fallen),
    }[motion]
    assert track_boxes(rows)[BOX].to_numpy() == pytest.approx(rows[:, 1:5], rel=0.03)


def test_jitter_is_smoothed_unless_that_is_turned_off():
    rows, ids = walkers()
    off = {"tracks.place_smoothing": 0, "tracks.size_smoothing": 0}
    smooth, raw = track_boxes(rows), track_boxes(rows, settings=off)
    assert raw[BOX].to_numpy() == pytest.approx(rows[raw.detection, 1:5], abs=0.01)
    errors = smooth.left - (100 + 120 * ids[smooth.detection] + 3 * smooth.frame)
    assert errors.std() < 0.9


def test_each_box_names_its_input_row_whatever_their_order():
    rows, _ = walkers(missed=range(20, 24))
    shuffled = np.random.default_rng(0).permutation(rows)
    tracks = track_boxes(shuffled)
    detected = tracks[tracks.detection >= 0]
    assert len(tracks) - len(detected) == 4 and (shuffled[detected.detection, 0] == detected.frame).all()
    assert tracks.drop(columns="detection").equals(track_boxes(rows).drop(columns="detection"))


def test_a_detector_that_skips_frames_still_gives_a_box_in_each():
    rows, _ = walkers(61)
    assert sizes(track_boxes(rows[rows[:, 0] % 5 == 0])) == [61] * 4


def test_two_classes_in_one_place_are_two_tracks():
    t = np.arange(50)
    tracks = track_boxes(table(person=path(t, 100 + t, 100, 60, 150), bicycle=path(t, 95 + t, 120, 70, 140, 0.7)))
    assert tracks.groupby("id")["class"].agg(["first", "size"]).to_numpy().tolist() == [["person", 50], ["bicycle", 50]]


def test_a_dog_does_not_continue_a_person():
    rows = path(np.arange(60), 100 + 3 * np.arange(60), 100, 60, 80)
    assert sizes(track_boxes(table(person=rows[:30], dog=rows[30:]))) == [30, 30]


@pytest.mark.parametrize("names", [("car", "truck"), ("a", "b")])
@pytest.mark.parametrize("both", [False, True])
def test_an_object_that_is_called_two_things_is_one_track_of_its_commonest_class(names, both):
    rows = path(np.arange(60), 100 + 3 * np.arange(60), 100, 120, 80)
    confused = np.arange(60) % 10 >= 7
    tracks = track_boxes(table(**{names[0]: rows[both | ~confused], names[1]: rows[confused] * [1, 1, 1, 1, 1, 0.8]}))
    assert sizes(tracks) == [60] and set(tracks["class"]) == {names[0]}


def test_classes_can_be_chosen():
    t = np.arange(20)
    boxes = table(car=path(t, t, 0, 50, 50), dog=path(t, t, 200, 50, 50))
    assert set(track_boxes(boxes, settings={"detector.classes": ["Dog"]})["class"]) == {"dog"}
    numbered = boxes.replace({"label": {"car": 2, "dog": 16}})
    assert set(track_boxes(numbered, settings={"detector.classes": [2]})["class"]) == {2}


@pytest.mark.parametrize("bystanders", [0, 4])
def test_embeddings_tell_who_is_who_where_paths_mislead(bystanders):
    t = np.arange(80)
    approach = 5.0 * np.abs(t - 40)
    paths = [path(t, 300 + side * approach, 100, 50, 120) for side in (-1, 1)]
    paths += [path(t, 100 + 150 * number + t, 400, 50, 120) for number in range(bystanders)]
    random, rows, who = np.random.default_rng(0), np.vstack(paths), np.repeat(range(len(paths)), len(t))
    seen = (who > 1) | (np.abs(rows[:, 0] - 40) > 6)
    rows, who = rows[seen], who[seen]
    rows[:, 1:5] += random.normal(0, 1, (len(rows), 4))

    def objects_per_track(embeddings):
        tracks = track_boxes(rows, embeddings=embeddings).query("detection >= 0")
        return pd.Series(who[tracks.detection]).groupby(tracks["id"].to_numpy()).nunique()

    counts = objects_per_track(np.eye(16)[who] + random.normal(0, 0.05, (len(who), 16)))
    assert counts.max() == 1 < objects_per_track(None).max()
    # Two objects alone show too little of how looks differ to bridge the gap as well.
    assert len(counts) == len(paths) or not bystanders
    with pytest.raises(UserError, match="one vector for each"):
        track_boxes(rows, embeddings=np.ones((3, 16)))


@pytest.mark.parametrize("potentials", ["learned", "paper"])
def test_a_few_boxes_of_the_lowest_negative_score_do_not_spoil_the_other_tracks(potentials):
    rows, ids = walkers()
    rows[(ids == 0) & (rows[:, 0] > 0) & (rows[:, 0] < 3), 5] = -1
    assert track_boxes(rows, potentials=potentials)["id"].nunique() >= 4


def test_the_count_of_tracks_rises_with_the_prior():
    rows, _ = walkers(missed=range(20, 35))
    counts = [track_boxes(rows, prior=prior)["id"].nunique() for prior in (0.5, 0.9, 0.95, 0.98)]
    assert counts == sorted(counts) and counts[0] == 4 < counts[-1] <= 12


def test_a_weight_of_0_links_nothing():
    assert track_boxes(walkers()[0], settings={"edges.high.weight": 0}).empty


@pytest.mark.data
@pytest.mark.parametrize(
    ("box", "score", "scene"), [((20, 150, 60, 170), 0.6, "generic"), ((40, 330, 30, 70), 0.95, "pedestrians")]
)
def test_a_faint_person_or_a_child_among_real_boxes_is_tracked(stored, box, score, scene):
    t = np.arange(179)
    added = path(t, box[0] + 0.3 * t, *box[1:], score) + np.pad(
        np.random.default_rng(0).normal(0, 1, (179, 4)), ((0, 0), (1, 1))
    )
    tracks = track_boxes(np.vstack([added, stored("TUD-Stadtmitte")]), scene=scene)
    assert tracks.query("0 <= detection < 179").groupby("id").size().max() >= 170


@pytest.mark.data
def test_the_scale_of_the_scores_does_not_matter(stored):
    rows = stored("ETH-Sunnyday")
    outlier = rows.copy()
    outlier[100, 5] = 1.01
    usual, *others = (set(track_boxes(one, fps=14).detection) for one in (rows, rows * [1, 1, 1, 1, 1, 100], outlier))
    assert all(len(usual ^ other) < 0.01 * len(usual) for other in others)
