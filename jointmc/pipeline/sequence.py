"""One sequence in, one result out: the stages in order."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from jointmc.core.arrays import Array
from jointmc.core.video import Clip
from jointmc.graph.windows import Window
from jointmc.pipeline.decoding import decode
from jointmc.pipeline.limits import refuse_if_too_large
from jointmc.pipeline.method import Method
from jointmc.pipeline.result import Result
from jointmc.pipeline.solving import JointLevel
from jointmc.pipeline.stages import Stages
from jointmc.pipeline.stored import WindowEdges


def run_sequence(clip: Clip, method: Method, marks: Sequence[Array] = (), cached: bool = True) -> Result:
    """`marks` are further hashes by which the potentials may recognise a video that they were fitted to."""
    refuse_if_too_large(clip, method)
    stages, seconds = Stages(clip, method, cached), dict[str, float]()
    with _timed(seconds, "detect"):
        detected = stages.detect()
        scorers = method.scorers_for(clip, detected.proposals.detections, marks)
    with _timed(seconds, "trajectories"):
        points = stages.track_points()
    with _timed(seconds, "graph"):
        boxes = stages.describe_boxes(detected, points)
        whole = WindowEdges([Window(*[range(len(clip.video))] * 3)], None)
        edges = stages.window_edges(detected, points, scorers) if points else whole
    with _timed(seconds, "solve"):
        groups = method.group_boxes(detected.proposals, boxes, scorers)
        level = JointLevel(clip, method, detected.proposals, groups, edges)
        clusters = level.solve()
    with _timed(seconds, "decode"):
        return decode(level, clusters, boxes, scorers, seconds)


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = time.perf_counter() - started
