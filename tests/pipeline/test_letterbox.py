from dataclasses import fields, replace

import cv2
import numpy as np
import pytest

from jointmc.core.detections import Detections
from jointmc.formats.video import select_frames, video_of_arrays
from jointmc.pipeline.letterbox import Picture, cropped, find_picture, in_whole_frame
from jointmc.pipeline.result import Result
from tests.metrics.examples import still_points, tracks_of

LENGTH, HEIGHT, WIDTH = 20, 90, 120


def scene(darkest=40, brightest=255):
    """A camera pans over a random texture."""
    texture = np.random.default_rng(0).integers(darkest, brightest, (HEIGHT, WIDTH), np.uint8)
    return np.stack([np.roll(texture, frame, axis=1) for frame in range(LENGTH)])


def with_bars(frames, rows=(0, 0), columns=(0, 0), level=0):
    return np.pad(frames, [(0, 0), rows, columns], constant_values=level)


def picture_of(frames):
    return find_picture(video_of_arrays(frames, 25))


def picture_at(top, left):
    return Picture(range(top, top + HEIGHT), range(left, left + WIDTH))


@pytest.mark.parametrize(("rows", "columns"), [((21, 21), (0, 0)), ((0, 0), (70, 70)), ((10, 13), (27, 20))])
@pytest.mark.parametrize("level", [0, 16])
def test_the_picture_is_found_between_its_bars(rows, columns, level):
    assert picture_of(with_bars(scene(), rows, columns, level)) == picture_at(rows[0], columns[0])


def test_noise_and_ringing_do_not_hide_the_bars():
    frames = with_bars(scene(), (21, 21), (19, 19), level=16)
    noisy = np.clip(frames + np.random.default_rng(1).normal(0, 2, frames.shape), 0, 255).astype(np.uint8)
    compressed = [cv2.imdecode(cv2.imencode(".jpg", one, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 0) for one in noisy]
    assert picture_of(noisy) == picture_of(compressed) == picture_at(21, 19)


def test_a_video_without_bars_costs_one_frame():
    video, asked = video_of_arrays(scene(), 25), []
    assert find_picture(replace(video, read=lambda frames: asked.extend(frames) or video.read(frames))) is None
    assert asked == [0]


def test_a_fade_from_black_has_only_the_bars_that_stay():
    fade = (scene() * np.minimum(np.arange(LENGTH) / 5, 1)[:, None, None]).astype(np.uint8)
    assert picture_of(fade) is None
    assert picture_of(with_bars(fade, (20, 20))) == picture_at(20, 0)


def test_dark_walls_with_texture_are_no_bars():
    frames = np.repeat(scene(0, 14)[:1], LENGTH, axis=0)
    frames[:, 25:-25] = scene()[:, 25:-25]
    assert picture_of(frames) is None


def test_a_dark_wall_that_an_object_crosses_is_no_bar():
    frames = with_bars(scene(), (30, 30))
    frames[9:12, 5:9, 50:54] = 80
    assert picture_of(frames) is None


def test_a_black_sky_is_no_bar():
    assert picture_of(with_bars(scene(), (30, 0))) is None


def test_the_dark_around_a_lit_object_is_no_bar():
    night = np.zeros((LENGTH, HEIGHT, WIDTH), np.uint8)
    assert picture_of(night) is None
    disc = [cv2.circle(frame.copy(), (60, 45), 35, 200, -1) for frame in night]
    for frame in range(LENGTH):
        night[frame, 25:65, 10 + 3 * frame : 50 + 3 * frame] = 200
    assert picture_of(disc) is None and picture_of(night) is None


def test_the_cropped_video_has_the_picture_and_an_identity_of_its_own():
    video = select_frames(video_of_arrays(with_bars(scene(), (10, 10), (20, 20)), 25), 3, None, 2)
    inner = cropped(video, find_picture(video))
    assert (inner.width, inner.height, inner.selection) == (WIDTH, HEIGHT, video.selection)
    assert np.array_equal([image[..., 0] for image in inner.frames()], scene()[3::2])
    assert len({video.identity, inner.identity, cropped(video, picture_at(11, 20)).identity}) == 3


def test_a_result_returns_to_the_whole_frame():
    video, tracks = video_of_arrays(with_bars(scene(), (10, 10), (20, 20)), 25), tracks_of((0, 1, 5))
    parts = {
        "tracks": tracks,
        "detections": Detections(tracks.frames, tracks.boxes, tracks.scores),
        "segmentation": still_points([(1, 2)], [1]),
        "masks": lambda: iter(np.ones((2, HEIGHT, WIDTH), np.uint16)),
    }
    result = Result(**dict.fromkeys(field.name for field in fields(Result)) | parts)
    whole = in_whole_frame(result, picture_at(10, 20), video)
    assert whole.tracks.boxes.tolist() == whole.detections.boxes.tolist() == [[25, 10, 10, 10]]
    assert [frame.points.tolist() for frame in whole.segmentation.frames()] == [[[21, 12]]] * 2
    assert np.array_equal(list(whole.masks()), with_bars(np.ones((2, HEIGHT, WIDTH)), (10, 10), (20, 20)))
