"""Opens a video file, image files or arrays as a `Video`."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.errors import UserError
from jointmc.core.files import fingerprint
from jointmc.core.video import Video
from jointmc.formats.folders import files_in
from jointmc.formats.images import IMAGE_SUFFIXES, TIFF_SUFFIXES, pages_of, read_image, to_8_bits, white_level
from jointmc.formats.name_order import require_one_order
from jointmc.formats.spool import Spool

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".mkv", ".webm", ".avi", ".divx", ".wmv", ".asf", ".flv", ".f4v"),
    *(".mpg", ".mpeg", ".m2v", ".vob", ".ts", ".mts", ".m2ts", ".m2t", ".mxf", ".dv", ".ogv", ".gif", ".y4m"),
    *(".h264", ".264", ".h265", ".265", ".hevc", ".ivf", ".mjpeg", ".mjpg"),
)
"""What counts as a video when a folder is searched. A file that is named directly may have any suffix."""
_BRIGHTNESS_SAMPLES = 8
_TO_BGR = {1: cv2.COLOR_GRAY2BGR, 3: cv2.COLOR_RGB2BGR, 4: cv2.COLOR_RGBA2BGR}


def open_video(path: Path, fps: float) -> Video:
    """A video file or a folder of images. `fps` counts only where the files state no frame rate."""
    if path.is_dir():
        images = files_in(path, IMAGE_SUFFIXES)
        if not images:
            raise UserError(
                f"{path} holds no images ({' '.join(IMAGE_SUFFIXES)}). "
                "Name the folder that holds the frames themselves, or a video file."
            )
        return video_of_images(images, fps)
    if not path.is_file():
        raise UserError(f"{path} does not exist. Name a video file or a folder of images.")
    return video_of_images([path], fps) if path.suffix.lower() in TIFF_SUFFIXES else _video_of_movie(path, fps)


def _video_of_movie(path: Path, fps: float) -> Video:
    from jointmc.formats.movie import Movie

    movie = Movie(path, fps)
    _require_motion(movie.length, str(path))
    identity = fingerprint([path])
    video = _video_of(movie.read, movie.length, lambda frame: f"{path}: frame {frame + 1}", identity, movie.fps)
    return replace(video, pixel_aspect=movie.pixel_aspect)


def video_of_images(paths: Sequence[Path], fps: float) -> Video:
    try:
        identity = fingerprint(paths)
    except OSError as error:
        raise UserError(f"Cannot read the frame {error.filename}: {error.strerror}. Restore it.") from error
    require_one_order(paths)
    sources: list[tuple[Path, int]] = []
    names: list[str] = []
    for path in paths:
        pages = pages_of(path)
        sources += [(path, page) for page in pages]
        numbered = [f"{path.stem}_{number}{path.suffix}" for number in range(1, len(pages) + 1)]
        names += numbered if len(pages) > 1 else [path.name]

    def load(frames: range) -> Iterator[Array]:
        for frame in frames:
            try:
                yield read_image(*sources[frame])
            except UserError as error:
                raise UserError(f"Frame {frame + 1}: {error}") from error

    _require_motion(len(sources), str(paths[0]) if paths else "The list of images")
    video = _video_of(load, len(sources), lambda frame: f"Frame {frame + 1}, {sources[frame][0]},", identity, fps)
    # The pages of a lone file go by their numbers, as a video file's frames do.
    return replace(video, frame_names=tuple(names) if len(paths) > 1 else ())


def video_of_arrays(frames: Iterable[Array], fps: float) -> Video:
    """Frames of shape (height, width), or (height, width, channels) in RGB or RGBA order.

    What cannot be indexed, such as a generator, is read once and kept on disk.
    """
    can_be_indexed = isinstance(frames, Sized) and hasattr(frames, "__getitem__")
    if not (can_be_indexed or isinstance(frames, Iterable)):
        raise UserError(f"The video is a {type(frames).__name__}. Pass a path, or a list or generator of frames.")
    digest = hashlib.sha256()

    def checked(index: int, frame: Array) -> Array:
        is_image = frame.ndim in (2, 3) and frame.size and np.atleast_3d(frame).shape[2] in _TO_BGR
        if not is_image or frame.dtype.kind not in "buif":
            raise UserError(
                f"frames[{index}] is an array of {frame.dtype} with shape {frame.shape}. "
                "Pass numbers of shape (height, width) or (height, width, 3)."
            )
        digest.update(repr((frame.shape, frame.dtype)).encode())
        digest.update(np.ascontiguousarray(frame).data)
        return frame

    stream = (checked(index, np.asarray(frame)) for index, frame in enumerate(frames))
    stored: Any = frames if can_be_indexed else Spool(stream)
    length = sum(1 for _ in stream) if can_be_indexed else len(stored)
    _require_motion(length, "The array of frames")

    def load(indices: range) -> Iterator[Array]:
        for index in indices:
            frame = np.atleast_3d(stored[index])
            pixels = np.ascontiguousarray(frame, np.uint8 if frame.dtype == np.uint8 else np.float32)
            yield cv2.cvtColor(pixels, _TO_BGR[frame.shape[2]])

    return _video_of(load, length, lambda frame: f"frames[{frame}]", digest.hexdigest(), fps)


def video_without_frames(folder: Path, length: int, width: int, height: int, fps: float) -> Video:
    """A sequence of which only boxes are at hand; `folder` is where its frames belong."""

    def read(frames: range) -> Iterator[Image]:
        raise UserError(f"{folder} holds no frames. Put them there, or run model=boxes, which needs none.")

    return Video(width, height, fps, length, range(length), "no frames", read, has_frames=False)


def select_frames(video: Video, start: int, stop: int | None, stride: int) -> Video:
    """Every `stride`-th frame from `start` (counted from 0) up to but excluding `stop`."""
    if start < 0 or stride < 1 or (stop is not None and stop < 0):
        raise UserError("The frame range needs a start and a stop of at least 0, and a stride of at least 1.")
    selection = video.selection[start:stop:stride]
    if len(selection) < 2:
        raise UserError(
            f"start={start}, stop={stop} and stride={stride} leave {len(selection)} of the video's "
            f"{len(video)} frames, and motion needs 2. Widen the range."
        )
    return replace(video, selection=selection)


def _require_motion(length: int, source: str) -> None:
    if length < 2:
        amount = "only frame 1" if length else "no frames"
        raise UserError(f"{source} has {amount}, and motion needs at least 2 frames. Give a longer clip.")


def _video_of(
    load: Callable[[range], Iterator[Array]], length: int, describe: Callable[[int], str], identity: str, fps: float
) -> Video:
    """`load` streams BGR frames of any depth."""
    first = next(load(range(1)))
    height, width = first.shape[:2]
    # One scale serves the whole video, since optical flow assumes that brightness stays the same.
    sampled = range(0, length, max(1, length // _BRIGHTNESS_SAMPLES))
    samples = (next(load(range(frame, frame + 1))) for frame in sampled)
    white = 2**16 - 1 if first.dtype == np.uint8 else white_level(samples)

    def read(frames: range) -> Iterator[Image]:
        for frame, image in zip(frames, load(frames), strict=True):
            if image.shape[:2] != (height, width):
                raise UserError(
                    f"{describe(frame)} is {image.shape[1]}x{image.shape[0]}, but the first frame is "
                    f"{width}x{height}. Give all frames one size."
                )
            yield to_8_bits(image, white)

    return Video(width, height, fps, length, range(length), identity, read)
