"""Measures the step from each frame to the next: its flows, and how the scenery moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.video import Clip
from jointmc.motion.camera import Scenery, describe_scenery
from jointmc.motion.flow import FlowSource
from jointmc.motion.frames import Frame, with_repeats, working_frames
from jointmc.motion.points import STEP
from jointmc.motion.stillness import flows_where_changed
from jointmc.motion.views import View, grid_of


@dataclass(frozen=True)
class Step:
    first: Frame
    second: Frame
    forward: Array
    backward: Array
    scenery: Scenery
    view: View | None
    """None where the second frame repeats the first."""

    @staticmethod
    def at_rest(frame: Frame, scenery: Scenery) -> Step:
        """Keeps the last real step's scenery, so that a repeated frame says what that step said."""
        no_flow = np.zeros((*frame.grey.shape, 2), np.float32)
        return Step(frame, frame, no_flow, no_flow, replace(scenery, shift=np.zeros(2)), None)

    def last_view(self, width: int, height: int) -> View:
        """Of the second frame, where the video ends with it."""
        rest = Step.at_rest(self.second, self.scenery)
        return View.of(rest.first.lab, rest.forward, rest.backward, rest.scenery.maps, grid_of(width, height))

    def summary(self, cut: bool, repeat: bool) -> Array:
        return np.array((cut, repeat, self.scenery.shift, self.scenery.levels, self.scenery.model), STEP)


def measure_steps(clip: Clip, flow: FlowSource, threads: int) -> Iterator[Step]:
    video, files = clip.video, flow.inputs(clip)
    size, grid = flow.resolution.of(video.width, video.height), grid_of(video.width, video.height)

    def measure(job: tuple[int, tuple[Frame, Frame]]) -> Step | None:
        index, (first, second) = job
        if first is second:
            return None
        between, greys = partial(flow.between, files=files[2 * index : 2 * index + 2]), (first.grey, second.grey)
        forward, backward = between(*greys) if files else flows_where_changed(*greys, between)
        scenery = describe_scenery(forward, video.width, video.height)
        view = View.of(first.lab, forward, backward, scenery.maps, grid)
        return Step(first, second, forward, backward, scenery, view)

    frames = working_frames(video, size)
    # Stored flow joins neighbouring frames, so it cannot pass over one.
    frames = frames if files else with_repeats(frames)
    start = next(frames)
    steps = ordered_map(measure, enumerate(pairwise(chain([start], frames))), threads, ahead=2)
    step = Step.at_rest(start, describe_scenery(np.zeros((*size[::-1], 2), np.float32), video.width, video.height))
    for measured in progress(steps, f"{clip.name}: trajectories", len(video) - 1):
        step = measured or Step.at_rest(step.second, step.scenery)
        yield step
