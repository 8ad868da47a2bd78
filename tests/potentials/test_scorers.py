from pathlib import Path

import numpy as np
import pytest

from jointmc.core.errors import UserError
from jointmc.formats.video import video_of_arrays, video_without_frames
from jointmc.potentials.file import Fit, Fits, format_fits, parse_fits
from jointmc.potentials.recognition import Content, marks_of
from jointmc.potentials.scorer import Layer, Scorer
from jointmc.potentials.scorers import Library
from tests.scenes import moving_squares, walkers

STORED = Path(__file__).with_name("potentials_format_1.json")
TABLE = {"x": np.array([2.0])}


def constant(value):
    return Scorer(["x"], [(0, 1)], [[Layer([[0]], [value - 1])], [Layer([[0]], [value + 1])]])


def of_boxes(name, seed, stop=60):
    rows, video = walkers(seed=seed)[0], video_without_frames(Path(), 60, 0, 0, 25)
    rows = rows[rows[:, 0] < stop]
    return Content.of(name, video, [marks_of(video, rows[:, 0].astype(int), rows[:, 1:5])])


def test_a_scorer_clips_its_features_and_rectifies_between_layers():
    scorer = Scorer(["x"], [(-1, 3)], [[Layer([[1], [-1]], [0, 0]), Layer([[1, 10]], [0.5])]])
    assert scorer({"x": np.array([-5, 2, 9])}).tolist() == [10.5, 2.5, 3.5]


def test_a_file_of_format_1_opens_and_knows_its_sequences_by_name():
    library = Library([parse_fits(STORED.read_bytes(), STORED)], "")
    whole, left_out = (library.scorers_for(of_boxes("a", 0), leave_out) for leave_out in (False, True))
    assert [scorers.ask("example", None, TABLE)[0] for scorers in (whole, left_out)] == [1 + 2 * 2 + 3 * 1, -1]
    assert (whole.fitted_on_this, left_out.fitted_on_this) == (True, False)


def test_a_video_is_known_by_its_boxes_and_not_by_its_name():
    fits = Fits({"a": of_boxes("a", 0).signs()}, {"role": Fit(constant(1), {"a": 3}, {3: constant(2)})})
    library = Library([parse_fits(format_fits(fits), Path())], "")
    contents = [of_boxes("renamed", 0), of_boxes("cut short", 0, stop=4), of_boxes("a", 1)]
    assert [library.scorers_for(one, True).ask("role", None, TABLE)[0] for one in contents] == [2, 2, 1]


def test_a_video_is_known_by_its_first_picture():
    def content(frames):
        return Content.of("any", video_of_arrays(frames, 25), [])

    frames = moving_squares(2).frames
    videos = {"known": content(frames).signs()}
    assert content(frames // 4 * 4).among(videos) == {"known"}
    assert content(moving_squares(2, seed=5).frames).among(videos) == set()


def test_a_users_fit_inherits_what_the_shipped_one_saw():
    shipped = Fits({"a": of_boxes("a", 0).signs()}, {"role": Fit(constant(1), {"a": 0}, {0: constant(2)})})
    library = Library([shipped, Fits({}, {"role": Fit(constant(3), {}, {})})], "")
    whole, left_out = (library.scorers_for(of_boxes("a", 0), leave_out) for leave_out in (False, True))
    assert [scorers.ask("role", None, TABLE)[0] for scorers in (whole, left_out)] == [3, 2] and whole.fitted_on_this


@pytest.mark.parametrize(("text", "message"), [('{"format": 3}', "Upgrade"), ("[", "not a file of potentials")])
def test_another_file_is_refused(tmp_path, text, message):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(UserError, match=message):
        Library.load(tmp_path / "p.json")
