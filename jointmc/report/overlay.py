"""The overlay video: each object's mask, points and box in its one colour, as H.264 that browsers play."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import Segmentation
from jointmc.core.video import Video
from jointmc.formats.h264 import h264_writer
from jointmc.report.drawing import Canvas
from jointmc.report.marks import Mark


def cluster_boxes(detections: Detections, detection_ids: Array) -> Tracks:
    """Every detection of the kept clusters, with its track's id (2016, figure 7): ids repeat in a frame."""
    return Tracks(detections.frames, detection_ids, detections.boxes, detections.scores).select(detection_ids > 0)


@contextmanager
def open_overlay(
    path: Path,
    video: Video,
    tracks: Tracks,
    segmentation: Segmentation | None,
    members: Tracks | None = None,
    marks: Mapping[int, list[Mark]] | None = None,
) -> Iterator[Callable[[Array | None], None]]:
    """Yields a function that draws the next frame with its label map.

    The frames that are left when the block ends are drawn without masks. `members` are drawn as thin boxes.
    """
    frames = video.frames()
    points = segmentation.frames() if segmentation else repeat(None)
    boxes, thin_boxes = tracks.frame_by_frame(len(video)), (members or Tracks.empty()).frame_by_frame(len(video))
    numbers = list(reversed(video.selection))
    # Square pixels, since not every viewer honours a stated pixel shape.
    width = max(1, round(video.width * video.pixel_aspect))
    with atomic(path) as partial, h264_writer(partial, width, video.height, video.fps) as write:

        def draw(mask: Array | None) -> None:
            canvas = Canvas(next(frames))
            if mask is not None:
                canvas.tint(mask)
            if (labelled := next(points)) is not None:
                canvas.dot(labelled)
            canvas.outline(next(thin_boxes))
            canvas.name(next(boxes))
            for mark in (marks or {}).get(len(video) - len(numbers), []):
                canvas.mark(mark)
            canvas.caption(str(numbers.pop() + 1))
            write(canvas.image)

        yield draw
        while numbers:
            draw(None)
