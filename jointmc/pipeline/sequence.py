"""One sequence in, one result out: the stages in order."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import LabelledTrajectories, Segmentation
from jointmc.core.video import Clip
from jointmc.decode.carrying import ClusterSteps
from jointmc.decode.clusters import boxes_around, object_ids
from jointmc.decode.dense import dense_masks
from jointmc.decode.limbs import owners_of_limbs
from jointmc.decode.stitching import stitch
from jointmc.decode.tracks import detection_ids, tracks_of
from jointmc.graph.edges import Edges
from jointmc.pipeline.limits import refuse_if_too_large, windows_at_once
from jointmc.pipeline.method import Method
from jointmc.pipeline.result import Result
from jointmc.pipeline.solving import SolvedWindow, WindowGraph, solve_window
from jointmc.pipeline.stages import Stages


def run_sequence(clip: Clip, method: Method, cached: bool = True) -> Result:
    refuse_if_too_large(clip, method)
    stages, seconds = Stages(clip, method, method.models_for(clip.name), cached), dict[str, float]()
    with _timed(seconds, "detect"):
        proposals = stages.proposals
    with _timed(seconds, "trajectories"):
        _ = stages.steps
    with _timed(seconds, "graph"):
        _ = stages.high_edges, method.has_trajectories and stages.window_entry
    with _timed(seconds, "solve"):
        solved, of_trajectories, of_nodes = solve_windows(stages)
    with _timed(seconds, "decode"):
        tracks, segmentation, ids = decode(stages, solved, of_trajectories, of_nodes)

    energies: Counter[str] = Counter()
    for window in solved:
        energies.update(window.energies)
    sampling, threads = method.settings.sampling, method.settings.threads
    return Result(
        tracks=tracks,
        segmentation=segmentation,
        masks=partial(dense_masks, clip.video, segmentation, sampling, method.dense, threads) if segmentation else None,
        detections=proposals.detections,
        detection_ids=ids,
        graphs=lambda: (WindowGraph.of(stages, i).arrays(stages, one.multicut) for i, one in enumerate(solved)),
        window_count=len(solved),
        energies=dict(energies),
        stage_seconds=seconds,
        fitted_on_this=stages.models.saw_sequence(),
    )


def solve_windows(stages: Stages) -> tuple[list[SolvedWindow], list[Array], Array]:
    """The windows, and the stitched clusters of their trajectories and of all detection nodes."""
    method, count = stages.method, len(stages.windows)
    windows = ordered_map(partial(solve_window, stages), range(count), windows_at_once(stages.clip, method), 0)
    solved = list(progress(windows, f"{stages.clip.name}: multicut", count, "window"))
    high = Edges(stages.high_edges.pairs, stages.high_edges.costs + method.high_shift)
    return solved, *stitch([window.clusters for window in solved], high)


def decode(
    stages: Stages, solved: list[SolvedWindow], of_trajectories: list[Array], of_nodes: Array
) -> tuple[Tracks, Segmentation | None, Array]:
    """The tracks, the labelled trajectories and each detection's track."""
    method, evidence, high = stages.method, stages.evidence, stages.high_potential

    def parts(names: Array, doubtful: bool) -> Iterator[LabelledTrajectories]:
        for index, window in enumerate(stages.windows if method.has_trajectories else []):
            clusters, trajectories = of_trajectories[index], stages.window_points(index).trajectories
            wanted = (clusters >= 0) & (doubtful | solved[index].certain)
            rows, owned = trajectories.shifted(window.frames.start).within(window.owned, wanted)
            yield LabelledTrajectories(window.owned, owned, names[clusters[rows]])

    clusters = np.arange(max(part.max(initial=0) for part in [of_nodes, *of_trajectories]) + 1)
    steps = ClusterSteps.of(parts(clusters * np.isin(clusters, of_nodes), doubtful=False) if len(of_nodes) else [])
    selector = high.selector if high else None
    tracks = tracks_of(evidence, of_nodes, steps, selector, stages.models, method.tracks).in_frame_order()
    owners = clusters
    if len(tracks) and method.clusters.limb_share:
        owners = owners_of_limbs(parts(clusters, doubtful=True), tracks, len(clusters), method.clusters.limb_share)
    ids = object_ids(tracks.ids, [owners[part[part >= 0]] for part in of_trajectories], len(clusters))[owners]
    node_ids = ids[of_nodes] * np.isin(of_nodes, tracks.ids)
    tracks = replace(tracks, ids=ids[tracks.ids]).in_frame_order()
    segmentation = Segmentation(partial(parts, ids, doubtful=False)) if method.has_trajectories else None
    if segmentation and not method.has_detector:
        tracks = boxes_around(parts(ids, doubtful=True), method.settings.sampling, method.clusters.min_box_points)
    return tracks, segmentation, detection_ids(evidence.proposals, node_ids)


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = time.perf_counter() - started
