"""Frames at the size that plates and colours need. A large video is decoded once, and keeps them in the cache."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2

from jointmc.core.arrays import Array, Image
from jointmc.core.images import Size, resized, size_within
from jointmc.core.video import Video

DETAIL_PIXELS = 960 * 540
WORTH_KEEPING = 2
"""Times as many pixels. A smaller frame decodes about as fast as its copy."""
_AS_IS = (cv2.IMWRITE_JPEG_QUALITY, 96, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444)


def detail_size(video: Video) -> Size:
    return size_within(video.width, video.height, DETAIL_PIXELS)


def keeps_pictures(video: Video) -> bool:
    return video.width * video.height > WORTH_KEEPING * DETAIL_PIXELS


def packed_picture(image: Image) -> Array:
    return cv2.imencode(".jpg", image, _AS_IS)[1]


def read_in_detail(video: Video, kept: Callable[[int], Array]) -> Video:
    """The same video, but that its `read` gives the detail size. `kept` has each selected frame's packed picture."""

    def read(frames: range) -> Iterator[Image]:
        if keeps_pictures(video):
            return (cv2.imdecode(kept(video.selection.index(frame)), cv2.IMREAD_COLOR) for frame in frames)
        return (resized(image, detail_size(video)) for image in video.read(frames))

    return replace(video, read=read)
