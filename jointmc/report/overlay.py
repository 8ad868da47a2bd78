"""The overlay video: each object's mask, points and box in its one colour, as H.264 that browsers play."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import repeat
from pathlib import Path

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.detections import Detections
from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.core.trajectories import Segmentation
from jointmc.core.video import Video
from jointmc.report.drawing import Canvas

_BT601 = 6
"""FFmpeg's code for the colour matrix that OpenCV converts with. Untagged, players guess it from the size."""


def cluster_boxes(detections: Detections, detection_ids: Array) -> Tracks:
    """Every detection of the kept clusters, with its track's id (2016, figure 7): ids repeat in a frame."""
    return Tracks(detections.frames, detection_ids, detections.boxes, detections.scores).select(detection_ids > 0)


@contextmanager
def open_overlay(
    path: Path, video: Video, tracks: Tracks, segmentation: Segmentation | None, members: Tracks | None = None
) -> Iterator[Callable[[Array | None], None]]:
    """Yields a function that draws the next frame with its label map.

    The frames that are left when the block ends are drawn without masks. `members` are drawn as thin boxes.
    """
    frames = video.frames()
    points = segmentation.frames() if segmentation else repeat(None)
    boxes, thin_boxes = _by_frame(tracks, len(video)), _by_frame(members or Tracks.empty(), len(video))
    numbers = list(reversed(video.selection))
    with atomic(path) as partial, _h264_writer(partial, video) as write:

        def draw(mask: Array | None) -> None:
            canvas = Canvas(next(frames))
            if mask is not None:
                canvas.tint(mask)
            if (labelled := next(points)) is not None:
                canvas.dot(labelled)
            canvas.outline(next(thin_boxes))
            canvas.name(next(boxes))
            canvas.caption(str(numbers.pop() + 1))
            write(canvas.image)

        yield draw
        while numbers:
            draw(None)


def _by_frame(tracks: Tracks, frame_count: int) -> Iterator[Tracks]:
    tracks = tracks.in_frame_order()
    offsets = np.searchsorted(tracks.frames, np.arange(frame_count + 1))
    return (tracks.select(np.arange(offsets[frame], offsets[frame + 1])) for frame in range(frame_count))


@contextmanager
def _h264_writer(path: Path, video: Video) -> Iterator[Callable[[Image], None]]:
    import av

    # Square pixels, since not every viewer honours a stated pixel shape.
    width = max(1, round(video.width * video.pixel_aspect))
    # Browsers play only 4:2:0 colour, which needs even sizes.
    extra_row, extra_column = video.height % 2, width % 2
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream(
            "libx264",
            rate=Fraction(video.fps).limit_denominator(1001),
            options={"preset": "ultrafast", "crf": "24", "g": "50"},
        )
        codec = stream.codec_context
        codec.width, codec.height = width + extra_column, video.height + extra_row
        codec.pix_fmt = "yuv420p"
        codec.colorspace = _BT601
        codec.thread_count = 1  # The bytes would depend on the number of threads.

        def write(image: Image) -> None:
            if width != video.width:
                image = cv2.resize(image, (width, video.height))
            even = cv2.copyMakeBorder(image, 0, extra_row, 0, extra_column, cv2.BORDER_REPLICATE)
            planes = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))

        yield write
        container.mux(stream.encode())
