import pytest

from jointmc.api import UserError, track, track_boxes


def test_the_memory_limit_holds_when_the_trajectories_are_cached(scene, tmp_path):
    track(scene.frames, cache_dir=tmp_path)
    with pytest.raises(UserError, match="Raise sampling"):
        track(scene.frames, cache_dir=tmp_path, memory_limit_gb=0.401)


@pytest.mark.parametrize(("last", "message"), [(20_000_000, "limit"), (9_000_000, "memory_limit_gb")])
def test_a_few_rows_with_huge_frame_numbers_are_refused(last, message):
    with pytest.raises(UserError, match=message):
        track_boxes([[frame, 5, 5, 20, 20] for frame in (0, 1, last)], memory_limit_gb=0.5)
