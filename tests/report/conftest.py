import pytest

from jointmc.core.labels import Labels
from jointmc.metrics.scoring import score_sequence
from jointmc.report.overlay import open_overlay
from jointmc.report.run_page import SequenceReport, write_report
from jointmc.report.sweep_page import SweepRun, write_sweep_page
from jointmc.report.timeline import timeline_of
from tests.metrics.examples import blank_video, standing, tracks_of


@pytest.fixture
def markup():
    return "\"><img src=x onerror=document.title='ran'> é #1?"


@pytest.fixture
def run_page(tmp_path, markup):
    """One person, missed for two frames and found again under a new id; a second sequence failed."""
    video, labels = blank_video(10, 161, 121, fps=5), Labels(tracks_of(*standing(1, range(8))))
    tracks = tracks_of(*standing(7, range(3)), *standing(8, range(5, 10)))
    figures, overlay = score_sequence(labels, video, tracks).figures(), f"overlay/{markup}.mp4"
    with open_overlay(tmp_path / overlay, video, tracks, None):
        pass
    sequences = [
        SequenceReport(
            markup,
            figures,
            overlay,
            timeline_of(tracks, labels, video),
            {"flow": 1.25},
            {"energy": -3},
            class_counts={markup: 2},
        ),
        SequenceReport("broken", error=markup),
    ]
    config = {"prior": 0.45, "dataset": {"path": markup}}
    write_report(tmp_path / "report.html", markup, figures, sequences, config, [markup], sweep_page="sweep.html")
    return tmp_path / "report.html"


@pytest.fixture
def sweep_page(tmp_path, markup):
    runs = [
        SweepRun({"prior": prior, "detector": name}, {"MOTA": mota, "IDs": switches}, "report.html")
        for name in (markup, r"$\broken$")
        for prior, mota, switches in [("0.4", 50.0, 3), ("0.6", 20.0 + len(name), 9)]
    ]
    write_sweep_page(tmp_path / "sweep.html", markup, [*runs, SweepRun({"prior": "0.7"}, {}, error=markup)])
    return tmp_path / "sweep.html"
