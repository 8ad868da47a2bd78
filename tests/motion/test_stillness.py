import cv2
import numpy as np
import pytest

from jointmc.motion.flow import DisPass
from jointmc.motion.stillness import flows_where_changed
from tests.scenes import textured_movers


@pytest.mark.parametrize(("pan", "most_pixels"), [(0, 0.2), (1, 1)])
def test_flow_is_computed_around_what_changes_unless_the_camera_moves(pan, most_pixels):
    scene, dis, seen = textured_movers([[(100, 80)], [(103, 80)]], pan, width=400, height=240), DisPass(0, 4, 12, 3), []

    def between(first, second):
        seen.append(first.size)
        return dis(first, second), dis(second, first)

    forward, _ = flows_where_changed(*(cv2.cvtColor(one, cv2.COLOR_RGB2GRAY) for one in scene.frames), between)
    assert sum(seen) <= most_pixels * 400 * 240
    assert [np.median(forward[scene.masks[0] == region, 0]) for region in (0, 1)] == pytest.approx([-pan, 3], abs=0.1)
