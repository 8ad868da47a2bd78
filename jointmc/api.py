"""Tracks and masks from Python. Frames count from 0, in the whole video."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from jointmc.core.arrays import Array, rows_of
from jointmc.core.errors import UserError
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.core.tracks import Tracks
from jointmc.core.video import Clip, Video
from jointmc.detection.arrays import ArraySource
from jointmc.experiment.config import compose, dataset_of, samples_of
from jointmc.formats.embeddings import read_embeddings
from jointmc.formats.table import table_of
from jointmc.formats.video import select_frames, video_of_arrays, video_without_frames
from jointmc.pipeline.method import Method
from jointmc.pipeline.result import Result
from jointmc.pipeline.sequence import run_sequence

__all__ = ["Tracking", "UserError", "track", "track_boxes"]


@dataclass(frozen=True)
class Tracking:
    """An object has the same id in the tracks, the trajectories and the masks. 0 is the background."""

    _result: Result
    _video: Video
    _input_count: int

    @cached_property
    def tracks(self) -> pd.DataFrame:
        """Columns: frame, id, left, top, width, height, score, and class where the detections have one."""
        return _table(self._result.tracks, self._video)

    @cached_property
    def detection_ids(self) -> Array:
        """The track of each of the given detections, in their order; 0 where no track took it."""
        rows = self._result.detections.input_rows
        if rows is None:
            raise UserError("detection_ids needs the detections in memory: an array, a DataFrame or supervision's.")
        ids = np.zeros(self._input_count, np.int32)
        ids[rows] = self._result.tracks.ids_of_detections(len(rows))
        return ids

    @property
    def counts(self) -> dict[str, int]:
        """The number of tracks in each class. Those without one count as "object"."""
        return self._result.tracks.class_counts()

    @cached_property
    def trajectories(self) -> pd.DataFrame:
        """A row for each point. Columns: trajectory, id, frame, x, y."""
        tables, count = [], 0
        for part in self._need(self._result.segmentation).parts():
            owners, (x, y) = rows_of(part.trajectories.offsets), part.trajectories.points.T
            frames = self._video.to_whole(part.trajectories.point_frames())
            tables.append(
                pd.DataFrame({"trajectory": owners + count, "id": part.labels[owners], "frame": frames, "x": x, "y": y})
            )
            count += len(part.labels)
        return pd.concat(tables, ignore_index=True)

    def masks(self) -> Iterator[Array]:
        """Computes each frame's (height, width) uint16 map of ids, one after another."""
        return self._need(self._result.masks)()

    @property
    def energy(self) -> float:
        return self._result.energies["energy"]

    def _need(self, part: Any) -> Any:
        if part is None:
            raise UserError("model=boxes gives tracks only. Use model='joint' for trajectories and masks.")
        return part


def track(
    video: str | PathLike[str] | Iterable[Array],
    detections: str | PathLike[str] | ArrayLike | None = None,
    *,
    embeddings: str | PathLike[str] | ArrayLike | None = None,
    trajectories: str | PathLike[str] | pd.DataFrame | None = None,
    fps: float = 25,
    start: int = 0,
    stop: int | None = None,
    stride: int = 1,
    settings: Mapping[str, Any] | None = None,
    **choices: Any,
) -> Tracking:
    """Segments and tracks the moving things in a video.

    Args:
        video: a video file, a folder of images, or any iterable of RGB or grey frames.
        detections: a MOTChallenge or COCO file, a folder of YOLO labels, or rows of frame, left, top, width,
            height and score, as an array or as a DataFrame with any of the captions that files may have; or a
            list with one `supervision.Detections` for each frame.
        embeddings: a vector for each row of the detections, used in place of its colours.
        trajectories: a point tracker's, with the columns trajectory, frame, x and y, used in place of our own.
        fps: used where the video carries no frame rate.
        start, stop, stride: the frames to use, as in `range`.
        settings: any option of the command line, such as `{"tracks.max_gap": 2}`.
        choices: those without a dot, such as `detector="detr"`, `scene="pedestrians"` or `prior=0.6`.

    Raises:
        UserError: for bad input or settings, naming the cause.
    """
    given = {
        "dataset": "video",
        "dataset.fps": fps,
        "dataset.start": start,
        "dataset.stop": stop,
        "dataset.stride": stride,
    }
    if detections is not None:
        given["detector"] = "file"
    if isinstance(detections, str | PathLike):
        given["detector.path"] = Path(detections)
    if isinstance(video, str | PathLike):
        given["dataset.path"] = Path(video)
    if isinstance(trajectories, str | PathLike):
        given["trajectories"] = Path(trajectories)
    if isinstance(embeddings, str | PathLike) and isinstance(detections, str | PathLike):
        given["embeddings"], embeddings = Path(embeddings), None
    config = compose(given | dict(settings or {}) | choices)
    method, dataset = Method.from_config(config), dataset_of(config)
    if hasattr(trajectories, "columns") and method.has_trajectories:
        method = replace(method, given_points=table_of(trajectories))
    elif not isinstance(trajectories, str | PathLike | None):
        raise UserError(
            "trajectories= needs a DataFrame with the columns trajectory, frame, x, y, and a model that uses them."
        )
    if method.has_detector and not isinstance(detections, str | PathLike | None):
        method = _with_boxes(method, ArraySource.of(detections), embeddings)
    elif embeddings is not None:
        raise UserError("embeddings= needs a model that uses boxes, and the detections as an array or a DataFrame.")
    if isinstance(video, str | PathLike):
        clip, _ = samples_of(config)[0].load()
    else:
        clip = Clip(
            "frames", select_frames(video_of_arrays(video, dataset.fps), dataset.start, dataset.stop, dataset.stride)
        )
    with libraries_on_one_thread():
        return Tracking(run_sequence(clip, method), clip.video, len(getattr(method.detector, "rows", ())))


def track_boxes(
    detections: ArrayLike,
    *,
    embeddings: ArrayLike | None = None,
    fps: float = 25,
    settings: Mapping[str, Any] | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """Links boxes without any frames (`model=boxes`). The arguments are those of `track`.

    The result's column `detection` is each box's row in `detections`, or -1 where a gap was filled.
    """
    source, given = ArraySource.of(detections), {"dataset.fps": fps} | dict(settings or {}) | choices
    hashable = all(isinstance(value, str | int | float | Path | None) for value in given.values())
    method, rate = (_boxes_method if hashable else _boxes_method.__wrapped__)(tuple(given.items()))
    video = video_without_frames(Path(), max(int(source.rows[:, 0].max(initial=0)) + 1, source.frame_count), 0, 0, rate)
    with libraries_on_one_thread():
        result = run_sequence(Clip("boxes", video), _with_boxes(method, source, embeddings), cached=False)
    input_rows = np.append(np.asarray(result.detections.input_rows), -1)
    return _table(result.tracks, video).assign(detection=input_rows[result.tracks.detections])


def _with_boxes(method: Method, source: ArraySource, embeddings: Any) -> Method:
    if isinstance(embeddings, str | PathLike):
        embeddings = read_embeddings(Path(embeddings).expanduser(), len(source.rows))
    source = replace(source, wanted=getattr(method.detector, "classes", None))
    return replace(method, detector=source if embeddings is None else source.with_embeddings(embeddings))


@lru_cache(16)
def _boxes_method(given: tuple[tuple[str, Any], ...]) -> tuple[Method, float]:
    """Composing the config takes longer than tracking a short clip."""
    config = compose({"dataset": "video", "model": "boxes", "detector": "file"} | dict(given))
    return Method.from_config(config), dataset_of(config).fps


def _table(tracks: Tracks, video: Video) -> pd.DataFrame:
    boxes = dict(zip(("left", "top", "width", "height"), tracks.boxes.T, strict=True))
    columns = {"frame": video.to_whole(tracks.frames), "id": tracks.ids, **boxes, "score": tracks.scores}
    if tracks.classes is not None:
        are_numbers = len(tracks) and np.char.isdecimal(tracks.classes).all()
        columns["class"] = tracks.classes.astype(np.int64) if are_numbers else tracks.classes
    return pd.DataFrame(columns)
