from dataclasses import replace

import av
import numpy as np
import pytest

from jointmc.core.detections import Detections
from jointmc.core.tracks import Tracks
from jointmc.formats.label_maps import label_colours
from jointmc.formats.video import select_frames, video_of_arrays
from jointmc.report.drawing import Canvas
from jointmc.report.overlay import cluster_boxes, open_overlay
from tests.metrics.examples import blank_video, still_points, tracks_of

VIDEO = blank_video(3, width=161, height=121)


def decoded(path):
    with av.open(path) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)], int)


def boxed(track_id, box, frame=0):
    return replace(tracks_of((frame, track_id, 0)), boxes=np.array([box], np.float32))


def test_an_odd_sized_video_becomes_h264_that_browsers_can_stream(tmp_path):
    path = tmp_path / "a: b.mp4"
    with open_overlay(path, replace(VIDEO, whole_fps=30000 / 1001), Tracks.empty(), None):
        pass
    with av.open(path) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        assert (stream.codec_context.width, stream.codec_context.height, stream.frames) == (162, 122, 3)
        assert float(stream.average_rate) == pytest.approx(29.97, abs=0.01)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_wide_pixels_are_shown_in_the_display_shape(tmp_path):
    with open_overlay(tmp_path / "o.mp4", replace(VIDEO, pixel_aspect=2), boxed(1, [100, 60, 40, 40]), None):
        pass
    frame = decoded(tmp_path / "o.mp4")[0]
    assert frame.shape == (122, 322, 3)
    assert frame[80, 100].max() < 8 < 100 < frame[80, 200].max()


def test_only_the_selected_frames_are_shown(tmp_path):
    greys = np.arange(0, 240, 40, dtype=np.uint8)[:, None, None] * np.ones((64, 64), np.uint8)
    with open_overlay(tmp_path / "o.mp4", select_frames(video_of_arrays(greys, 25), 1, None, 2), tracks_of(), None):
        pass
    assert decoded(tmp_path / "o.mp4")[:, 50, 50, 0] == pytest.approx([40, 120, 200], abs=4)


@pytest.mark.parametrize("track_id", [3, 300])
def test_box_points_and_mask_share_the_colour_of_the_png(track_id):
    mask = np.zeros((121, 161), np.uint16)
    mask[30:60, 30:60] = track_id
    canvas = Canvas(np.zeros((121, 161, 3), np.uint8))
    canvas.tint(mask)
    canvas.dot(next(still_points([(80, 20), (90, 20)], [track_id, 0]).frames()))
    canvas.name(boxed(track_id, [100, 60, 40, 40]))
    image, colour = canvas.image[..., ::-1], label_colours(np.array(track_id))
    for edge_point_and_box in [(30, 45), (20, 80), (80, 100)]:
        assert image[edge_point_and_box].tolist() == colour.tolist()
    assert image[45, 45] == pytest.approx(0.4 * colour, abs=1)
    assert not image[20, 90].any()


def test_each_frame_gets_its_own_mask_and_boxes(tmp_path):
    with open_overlay(tmp_path / "o.mp4", VIDEO, boxed(1, [100, 60, 40, 40], frame=2), None) as draw:
        draw(None)
        draw(np.full((121, 161), 2, np.uint16))
    frames = decoded(tmp_path / "o.mp4")
    assert frames[1, 50, 50] == pytest.approx(0.4 * label_colours(np.array(2)), abs=6)
    assert frames[[0, 2], 50, 50].max() < 8
    assert frames[0, 80, 100].max() < 8 < 100 < frames[2, 80, 100].max()


def test_all_boxes_of_the_kept_clusters_on_request(tmp_path):
    boxes = np.array([[40, 40, 30, 30], [100, 40, 30, 30]], np.float32)
    members = cluster_boxes(Detections(np.zeros(2, np.int32), boxes, np.ones(2)), np.array([4, 0]))
    with open_overlay(tmp_path / "o.mp4", VIDEO, Tracks.empty(), None, members):
        pass
    frame = decoded(tmp_path / "o.mp4")[0]
    assert frame[55, 100].max() < 8 < 100 < frame[55, 40].max()


def test_things_far_outside_the_frame_do_not_wrap_around():
    canvas = Canvas(np.zeros((121, 161, 3), np.uint8))
    canvas.name(boxed(1, [1e12, 1e12, 10, 10]))
    canvas.dot(next(still_points([(-0.4, -0.4)], [1]).frames()))
    assert not canvas.image[5:, 5:].any()


def test_the_same_result_gives_the_same_bytes(tmp_path):
    video = video_of_arrays(np.random.default_rng(0).integers(0, 255, (4, 48, 64, 3), np.uint8), 25)
    for name in "ab":
        with open_overlay(tmp_path / f"{name}.mp4", video, boxed(1, [5, 5, 20, 20]), None):
            pass
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()


def test_an_interrupted_overlay_leaves_no_file(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_overlay(tmp_path / "o.mp4", VIDEO, tracks_of(), None) as draw:
        draw(None)
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
