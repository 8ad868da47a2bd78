import numpy as np
import pytest

from jointmc.core.config import build, convert
from jointmc.core.trajectories import Trajectories
from jointmc.core.video import Clip
from jointmc.experiment.config import compose
from jointmc.formats.video import video_of_arrays
from jointmc.motion.points import CUES, gather
from jointmc.motion.tracker import TrackerSettings, track_points


def tracked(frames, sampling=8):
    config, clip = compose({}), Clip("test", video_of_arrays(frames, 25))
    settings = convert(config["tracker"], TrackerSettings, "")
    tracked = list(track_points(clip, build(config["flow"], ""), sampling, settings, 1))
    points, steps = [one.points for one in tracked], [one.step for one in tracked]
    return gather(points, np.array(steps), clip.video.width, clip.video.height, sampling)


def regions_under(trajectories: Trajectories, masks):
    x, y = np.rint(trajectories.points).astype(int).T
    return masks[trajectories.point_frames(), y, x]


def test_points_move_with_what_they_are_on_and_end_when_it_is_hidden(scene):
    motion = tracked(scene.frames)
    trajectories, regions = motion.trajectories, regions_under(motion.trajectories, scene.masks)
    firsts, lasts = trajectories.offsets[:-1], trajectories.offsets[1:] - 1
    speeds = (trajectories.points[lasts] - trajectories.points[firsts])[:, 0] / (trajectories.lengths - 1)
    assert [np.median(speeds[regions[firsts] == region]) for region in range(3)] == pytest.approx([-1, 3, -3], abs=0.1)
    assert (regions[firsts] == regions[lasts]).mean() > 0.98
    assert np.median(motion.steps["shift"], axis=0) == pytest.approx([-1, 0], abs=0.1)
    residual = motion.cues[:, CUES.index("residual")]
    assert [np.median(residual[regions == region]) for region in range(3)] == pytest.approx([0, 4, 2], abs=0.3)


@pytest.mark.parametrize("sampling", [1, 4, 16])
def test_reseeding_keeps_the_density_of_the_sampling(scene, sampling):
    counts = np.bincount(tracked(scene.frames, sampling).trajectories.point_frames())
    assert counts * sampling**2 / scene.masks[0].size == pytest.approx(0.92, abs=0.15)
