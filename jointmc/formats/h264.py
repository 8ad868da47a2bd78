"""Writes H.264 video that browsers play."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import cv2

from jointmc.core.arrays import Image

_BT601 = 6
"""FFmpeg's code for the colour matrix that OpenCV converts with. Untagged, players guess it from the size."""


@contextmanager
def h264_writer(
    path: Path, width: int, height: int, fps: float, crf: int = 24, preset: str = "ultrafast"
) -> Iterator[Callable[[Image], None]]:
    """Yields a function that appends a frame, stretched to `width`. A higher `crf` compresses more."""
    import av

    # Browsers play only 4:2:0 colour, which needs even sizes.
    extra_row, extra_column = height % 2, width % 2
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream(
            "libx264",
            rate=Fraction(fps).limit_denominator(1001),
            options={"preset": preset, "crf": str(crf), "g": "50"},
        )
        codec = stream.codec_context
        codec.width, codec.height = width + extra_column, height + extra_row
        codec.pix_fmt = "yuv420p"
        codec.colorspace = _BT601
        codec.thread_count = 1  # The bytes would depend on the number of threads.

        def write(image: Image) -> None:
            if width != image.shape[1]:
                image = cv2.resize(image, (width, height))
            even = cv2.copyMakeBorder(image, 0, extra_row, 0, extra_column, cv2.BORDER_REPLICATE)
            planes = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))

        yield write
        container.mux(stream.encode())
