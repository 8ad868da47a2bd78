from jointmc.core.labels import Labels
from jointmc.report.marks import UNMATCHED, marks_of
from jointmc.report.timeline import Row, Span, Switch, timeline_of
from tests.metrics.examples import blank_video, standing, tracks_of

VIDEO = blank_video(10)
PERSON = Labels(tracks_of(*standing(1, range(8))))


def test_without_labels_a_track_is_its_runs_of_frames():
    timeline = timeline_of(tracks_of(*standing(7, [5, 6, 0])), Labels(), VIDEO)
    assert timeline.people == ()
    assert timeline.tracks == (Row(7, (Span(0, 1, 7), Span(5, 7, 7)), ()),)


def test_misses_switches_and_false_positives_are_placed():
    timeline = timeline_of(tracks_of(*standing(7, range(3)), *standing(8, range(5, 10))), PERSON, VIDEO)
    assert timeline.people == (
        Row(1, (Span(0, 3, 7), Span(3, 5, UNMATCHED), Span(5, 8, 8)), (Switch(5, "track 7 became 8"),)),
    )
    assert timeline.tracks[1] == Row(8, (Span(5, 8, 8), Span(8, 10, UNMATCHED)), ())


def test_no_tracks_miss_everyone():
    timeline = timeline_of(tracks_of(), PERSON, VIDEO)
    assert (timeline.people, timeline.tracks) == ((Row(1, (Span(0, 8, UNMATCHED),), ()),), ())


def test_the_overlay_marks_each_error_in_its_frames():
    marks = marks_of(tracks_of(*standing(7, range(3)), *standing(8, range(5, 9))), PERSON, VIDEO)
    assert {frame: [mark.text for mark in found] for frame, found in marks.items()} == {
        **{frame: ["missed label 1"] for frame in (3, 4)},
        **{frame: ["track 7 became 8"] for frame in (5, 6, 7)},
        8: ["false box"],
    }
