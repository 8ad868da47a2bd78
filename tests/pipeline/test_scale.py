from dataclasses import replace

import cv2
import numpy as np
import pytest

from jointmc.core.detections import Detections
from jointmc.core.video import Clip
from jointmc.experiment.config import compose
from jointmc.formats.video import video_of_arrays
from jointmc.metrics.regions import mask_iou
from jointmc.pipeline.method import Method
from jointmc.pipeline.scale import at_working_size
from jointmc.pipeline.sequence import run_sequence
from tests.metrics.examples import blank_video


@pytest.mark.parametrize(
    ("height", "box", "potentials", "spacing"),
    [
        (480, 0, "learned", 8),
        (1080, 0, "learned", 18),
        (1080, 200, "learned", 18),
        (1080, 20, "learned", 8),
        (1080, 0, "paper", 8),
    ],
)
def test_the_spacing_follows_the_frame_unless_the_boxes_are_small(height, box, potentials, spacing):
    boxes = Detections(np.zeros(1), np.full((1, 4), box), np.ones(1)) if box else Detections.empty()
    method = Method.from_config(compose({"potentials": potentials}))
    assert at_working_size(method, blank_video(2, height * 16 // 9, height), boxes).settings.sampling == spacing


def test_a_large_video_is_decoded_once_and_its_masks_have_its_size(scene):
    frames, truth = (
        [cv2.resize(one, (1440, 1056), interpolation=way) for one in part[:8]]
        for part, way in ((scene.frames, 2), (scene.masks, 0))
    )
    video, decoded = video_of_arrays(frames, 25), []

    def read(wanted):
        decoded.extend(wanted)
        return video.read(wanted)

    result = run_sequence(Clip("large", replace(video, read=read)), Method.from_config(compose({"detector": "none"})))
    # Only the first frame is also looked at for bars, and to recognise the video.
    assert [frame for frame in decoded if frame] == list(range(1, 8))
    assert mask_iou(np.array(list(result.masks())) > 0, np.array(truth) > 0) > 0.75
