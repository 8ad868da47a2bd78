import html
import re
from urllib.parse import unquote

import pytest

from jointmc.core.labels import Annotation, Annotations, Labels
from jointmc.metrics.scoring import score_sequence
from jointmc.report.figures import MEANINGS
from jointmc.report.run_page import SequenceReport, write_report
from jointmc.report.sweep_page import SweepRun, sweep_panels, write_sweep_page
from tests.metrics.examples import blank_video, region_labels, still_points, tracks_of


def test_the_report_holds_metrics_timeline_times_and_config(run_page):
    page = run_page.read_text("utf-8")
    expected = ["<td>37.5</td>", "Missed, frames 4", "switch, frame 6", "False positive, frames 9", "1.25 s"]
    assert [text for text in [*expected, "<td>0.45</td>", "1 of 2 sequences failed"] if text not in page] == []
    assert (run_page.parent / unquote(re.search('<video src="(.*?)"', page)[1])).is_file()


@pytest.mark.parametrize("name", ["run_page", "sweep_page"])
def test_markup_stays_text_and_nothing_is_fetched(name, markup, request):
    page = request.getfixturevalue(name).read_text("utf-8")
    assert "<img src=x" not in page
    assert markup in html.unescape(page)
    assert "://" not in page


def test_a_run_without_labels_or_video_still_has_a_report(tmp_path):
    write_report(tmp_path / "r.html", "clip", {}, [SequenceReport("caf\udce9", stage_seconds={"solve": 0})], {})
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<h2>caf?</h2>" in page
    assert "<video" not in page


def test_every_figure_is_explained():
    regions, tracks = region_labels([[0, 1]], frames=(1,)).regions, tracks_of((0, 1, 0))
    mask = regions.load(0).regions
    labels = Labels(tracks, regions, Annotations((0,), lambda _: {0: Annotation(mask, mask > 0)}))
    scores = score_sequence(labels, blank_video(3), tracks, still_points([(0, 0)], [0]), [mask] * 3)
    assert scores.figures().keys() == MEANINGS.keys()


def test_the_sweep_marks_the_best_in_each_figures_own_direction(sweep_page):
    page = sweep_page.read_text("utf-8")
    assert page.count("<table") == page.count('class="best"') == 1
    assert "<b>3</b>" in page
    assert "<b>9</b>" not in page


@pytest.mark.parametrize("key", ["energy", "seconds_solve"])
def test_the_lowest_energy_or_time_is_the_best(tmp_path, key):
    runs = [SweepRun({"solver": name}, {key: value}) for name, value in (("kl", 3), ("gaec", 9))]
    write_sweep_page(tmp_path / "s.html", "clip", runs, key)
    page = (tmp_path / "s.html").read_text("utf-8")
    assert "<b>3.0</b>" in page and "<b>9.0</b>" not in page


def test_a_grid_is_plotted_along_its_numeric_parameter():
    runs = [SweepRun({"model": m, "sampling": s}, {"VI": int(s) + len(m)}) for m in ("mc", "mce") for s in ("16", "4")]
    (panel,) = sweep_panels(runs, ["model", "sampling"], ["VI"])
    assert [(curve.label, curve.x, curve.y, curve.starred) for curve in panel.curves] == [
        ("model=mc", [4, 16], [6, 18], 0),
        ("model=mce", [4, 16], [7, 19], None),
    ]


def test_a_random_search_is_scattered_against_each_parameter():
    runs = [SweepRun({"a": value, "b": -value}, {"F": value}) for value in (0.1, 0.5, 0.2)]
    panels = sweep_panels(runs, ["a", "b"], ["F"])
    assert [(panel.x_label, panel.curves[0].joined) for panel in panels] == [("a", False), ("b", False)]


def test_a_sweep_without_labels_lists_its_runs(tmp_path):
    write_sweep_page(tmp_path / "s.html", "clip", [SweepRun({"prior": p}, {}, f"{p}/report.html") for p in (1, 2)])
    page = (tmp_path / "s.html").read_text("utf-8")
    assert 'href="2/report.html"' in page
    assert "<img" not in page


def test_the_sweep_names_its_fixed_settings_its_marks_and_each_models_best(tmp_path):
    runs = [
        SweepRun({"dataset": "tud", "model": model, "prior": prior}, {"HOTA": hota}, marks=["fitted"])
        for model, prior, hota in [
            ("joint", "0.4", 50),
            ("joint", "0.6", 60),
            ("boxes", "0.4", 45),
            ("boxes", "0.6", 9),
        ]
    ]
    write_sweep_page(tmp_path / "s.html", "clip", runs)
    page = (tmp_path / "s.html").read_text("utf-8")
    expected = [
        "<code>dataset=tud</code>",
        "<b>fitted</b>",
        "model=joint</code> <b>60.0</b> in run 1",
        "<b>45.0</b> in run 2",
    ]
    assert [text for text in expected if text not in page] == []
