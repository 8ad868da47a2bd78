import numpy as np

from jointmc.formats.video import video_of_arrays
from jointmc.motion.frames import Frame, with_repeats
from jointmc.motion.plates import difference, find_plates
from jointmc.motion.points import STEP
from tests.scenes import arena, moving_squares, path, texture


def plates_of(frames, cut=None):
    steps = np.zeros(len(frames), STEP)
    steps["model"], steps["cut"] = 1, np.arange(len(frames)) == cut
    return list(find_plates(video_of_arrays(frames, 25), steps))


def test_an_animal_that_rests_for_most_of_the_video_is_not_part_of_the_plate():
    frames, _ = arena(path(40, (0, 60, 60), (30, 60, 60), (39, 180, 100)))
    (plate,) = plates_of(frames)
    empty = arena(np.empty((1, 0, 2)), noise=0)[0][0]
    assert plate.is_fixed
    assert difference(plate.image, empty).max() < 12


def test_a_shaking_camera_is_held_still():
    ground, shifts = texture(260, 180, 0), np.random.default_rng(0).integers(0, 7, (12, 2))
    frames = np.array([ground[y : y + 160, x : x + 240] for x, y in shifts])
    (plate,) = plates_of(frames)
    assert np.abs(plate.locate(frames[5][..., ::-1].copy())[:2, 2] - (shifts[0] - shifts[5])).max() < 0.2


def test_a_sweeping_camera_has_no_plate_and_each_shot_its_own():
    assert plates_of(moving_squares(pan=12).frames) == []
    shots = np.repeat([texture(120, 80, 0), texture(120, 80, 1)], 10, axis=0)
    assert [plate.frames for plate in plates_of(shots, cut=9)] == [range(10), range(10, 20)]


def test_copies_and_flashes_repeat_the_frame_before_but_a_cut_does_not():
    a, b, c = moving_squares(length=3).frames
    other, white = texture(240, 176, 9, tint=(90, 90, 90)), np.full_like(a, 255)
    frames = list(with_repeats(map(Frame, [a, a, b, white, c, other, other, other])))
    repeats = [frames[number] is frames[number - 1] for number in range(1, len(frames))]
    assert repeats == [True, False, True, False, False, True, True]
