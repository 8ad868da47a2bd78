"""One sequence in, one result out: the stages in order."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.video import Clip
from jointmc.decode.key_masks import KeyMasks
from jointmc.graph.windows import Window
from jointmc.pipeline.decoding import decode, tracks_of_groups
from jointmc.pipeline.guided import Guided
from jointmc.pipeline.letterbox import cropped, find_picture, in_whole_frame
from jointmc.pipeline.limits import refuse_if_too_large
from jointmc.pipeline.method import Method
from jointmc.pipeline.refining import refined
from jointmc.pipeline.result import Result
from jointmc.pipeline.scale import at_working_size
from jointmc.pipeline.solving import JointLevel
from jointmc.pipeline.stages import Stages
from jointmc.pipeline.stored import Points, WindowEdges
from jointmc.pipeline.unaided import Unaided
from jointmc.potentials.scorers import Scorers


def run_sequence(clip: Clip, method: Method, marks: Sequence[Array] = (), cached: bool = True) -> Result:
    """`marks` are further hashes by which the potentials may recognise a video that they were fitted to."""
    refuse_if_too_large(clip, at_working_size(method, clip.video, Detections.empty()))
    # A detector's boxes, stored flow and given points are those of the whole frame.
    by_own_motion = not (method.has_detector_for(clip) or method.flow.inputs(clip) or method.given_points is not None)
    if by_own_motion and (picture := find_picture(clip.video)):
        result = _run(replace(clip, video=cropped(clip.video, picture)), method, marks, cached)
        return in_whole_frame(result, picture, clip.video)
    return _run(clip, method, marks, cached)


def _run(clip: Clip, method: Method, marks: Sequence[Array], cached: bool) -> Result:
    stages, seconds = Stages(clip, method, cached), dict[str, float]()
    with _timed(seconds, "detect"):
        detected = stages.detect()
        scorers = method.scorers_for(clip, detected.proposals.detections, marks)
    stages = stages.scaled_to(detected)
    method = stages.method
    refuse_if_too_large(clip, method)
    with _timed(seconds, "trajectories"):
        points = stages.track_points()
    if points and method.finds_objects_in(clip):
        with _timed(seconds, "graph"):
            unaided = Unaided(stages, points, stages.sightings(points, scorers), scorers)
        return _result_of(unaided, seconds)
    with _timed(seconds, "graph"):
        boxes = stages.with_carried(stages.describe_boxes(detected, points), detected, points)
    with _timed(seconds, "solve"):
        groups = method.group_boxes(detected.proposals, boxes, scorers)
    if points and method.guides_objects_in(clip):
        with _timed(seconds, "graph"):
            tracks = tracks_of_groups(groups, detected.proposals, boxes, scorers, method.tracks)
            guided = Guided(stages, points, stages.sightings(points, scorers), scorers, boxes.detections, tracks)
        return _result_of(guided, seconds)
    with _timed(seconds, "graph"):
        whole = WindowEdges([Window(*[range(len(clip.video))] * 3)], None)
        edges = stages.window_edges(detected, points, scorers) if points else whole
    with _timed(seconds, "solve"):
        level = JointLevel(clip, method, detected.proposals, groups, edges)
        clusters = level.solve()
    with _timed(seconds, "decode"):
        result = decode(level, clusters, boxes, scorers, seconds)
    if points and method.finding:
        return replace(result, masks=partial(_masks_in_boxes, stages, result, points, scorers))
    return result


def _result_of(run: Unaided, seconds: dict[str, float]) -> Result:
    with _timed(seconds, "solve"):
        clusters = run.level.solve()
    with _timed(seconds, "decode"):
        return run.result(clusters, seconds)


def _masks_in_boxes(stages: Stages, result: Result, points: Points, scorers: Scorers) -> Iterator[Array]:
    keys = KeyMasks.of_detections(result.detections, result.detection_ids, stages.method.scene)
    outliner = replace(stages.box_outliner(result.tracks, points, scorers), keys=keys)
    return refined(outliner, stages.method.dense).masks()


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = seconds.get(stage, 0) + time.perf_counter() - started
