from itertools import islice

import cv2
import numpy as np
import pytest

from jointmc.datasets.generated.chance import Chance
from jointmc.datasets.generated.dataset import Generated
from jointmc.datasets.generated.shot import Shot
from jointmc.datasets.generated.stage import random_camera, random_stage


def samples(cache, count, start=0):
    return Generated("generated", "all", None, 25, start, None, 1, count).samples(cache, cache)


def first_frame(shot):
    return next(shot.frames())


def test_a_clip_depends_on_its_number_alone():
    first, again, other = (first_frame(Shot(number)) for number in (4, 4, 5))
    assert np.array_equal(first[0], again[0])
    assert np.array_equal(first[1], again[1])
    assert not np.array_equal(first[0], other[0])


def test_a_clip_is_written_once_and_only_when_it_is_loaded(tmp_path):
    found = samples(tmp_path, 5)
    assert [sample.name for sample in found] == [f"generated-00{number}" for number in range(5)]
    assert not list(tmp_path.iterdir())
    found[4].load()
    (movie,) = tmp_path.rglob("*.mp4")
    written = movie.stat().st_mtime_ns
    samples(tmp_path, 9)[4].load()
    assert movie.stat().st_mtime_ns == written


def test_the_files_hold_the_painted_frames_and_labels(tmp_path):
    clip, labels = samples(tmp_path, 5, start=3)[4].load()
    shot = Shot(4)
    assert labels.regions.frames == tuple(range(len(clip.video)))
    assert labels.regions.region_count == len(shot.cast) + 1
    pairs = zip(clip.video.frames(), islice(shot.frames(), 3, None), strict=True)
    for frame, (decoded, (image, label_map)) in enumerate(pairs):
        assert cv2.PSNR(decoded, image) > 26
        assert np.array_equal(labels.regions.load(frame).regions, label_map)


@pytest.mark.parametrize("number", [2, 4, 11, 17])
def test_labels_cover_what_the_objects_paint(number):
    shot = Shot(number)
    shot._shade = 0
    image, labels = first_frame(shot)
    shot.cast = []
    empty, no_labels = first_frame(shot)
    change, labelled = cv2.absdiff(image, empty).max(axis=2), labels > 0
    near_labels = cv2.dilate(labelled.view(np.uint8), np.ones((7, 7))) > 0
    assert not no_labels.any()
    assert (change[labelled] > 2).mean() > 0.9
    assert near_labels[change > 20].mean() > 0.98


def test_cameras_stand_still_and_move():
    moves, still = set(), []
    for number in range(200):
        chance = Chance(np.random.PCG64(number))
        stage = random_stage(chance)
        camera = random_camera(stage, None, 0.1 * (stage.move == "forward"), chance)
        assert np.allclose(camera.ground(0), camera.ground(stage.length - 1)) == (stage.move == "still")
        moves.add(stage.move)
        still.append(stage.is_still)
    assert moves == {"still", "shaken", "follow", "drift", "forward"}
    assert 0.35 < np.mean(still) < 0.55
