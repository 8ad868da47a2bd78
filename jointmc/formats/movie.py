"""Video files. The frames are the pictures that FFmpeg decodes: each once, in order, whatever its duration.

A packet is a stored piece of the video stream, and mostly holds one picture. Packets are known by their
number in the file, since time stamps may be missing or repeat.
"""

from bisect import bisect_left
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.formats.containers import ends_early
from jointmc.formats.orientation import Orientation

_WAY_OUT = "Copy or export the video again."
_REORDER_PACKETS = 24
"""More than encoders store out of order around a key frame."""
_TRIAL_PIXELS, _MOST_TRIAL_PACKETS = 50_000_000, 250
"""How much of a video's beginning is decoded to see whether each packet holds one picture."""
_MPEG4_PLACEHOLDER_BYTES = 8
"""An MPEG-4 packet this small says that the last picture stays."""
_JOIN_SECONDS = 10
"""FFmpeg takes a longer gap in an MPEG stream for a join of two recordings."""


@dataclass
class _Packets:
    """What one pass over the file tells, without decoding."""

    count: int = 0
    keys: list[int] = field(default_factory=list)
    times: dict[int, float | None] = field(default_factory=dict)
    """In seconds, for the packets that are meant to be shown."""
    joins: list[int] = field(default_factory=list)
    """Where the clock starts again."""
    is_regular: bool = True
    """False if something suggests a packet without a picture."""


class Movie:
    """An opened video file. `default_fps` counts if it states no frame rate."""

    def __init__(self, path: Path, default_fps: float) -> None:
        self._path = path
        with _opened(path) as (container, stream):
            packets = _survey(path, container, stream)
            stated_rate, stored_aspect = _stated_rate(container, stream), float(stream.sample_aspect_ratio or 1)
        self._keys = packets.keys
        with closing(self._pictures()) as pictures:
            first = next(pictures, None)
        if first is None:
            raise _damaged(path, 0)
        matrix = first.side_data.get("DISPLAYMATRIX")
        self.orientation = Orientation() if matrix is None else Orientation.of_display_matrix(bytes(matrix))
        self.pixel_aspect = 1 / stored_aspect if self.orientation.swaps_axes else stored_aspect
        self._shown = self._packets_with_pictures(packets, first.width * first.height)
        self.length = len(self._shown)
        self.fps = _frame_rate(self._shown, packets, stated_rate) or default_fps

    def read(self, frames: range) -> Iterator[Array]:
        """Upright BGR frames of 8 bits, or of 16 where the file is 16-bit grey or RGB."""
        if not frames:
            return
        key, first_frame = self._entry_before(frames.start)
        converter = VideoReformatter()  # Setting one up for each picture is slow.
        frame = first_frame
        with closing(self._pictures(key, first_frame=first_frame)) as pictures:
            for picture in pictures:
                if frame in frames:
                    yield self.orientation.upright(_bgr(picture, converter))
                if frame == frames[-1]:
                    return
                frame += 1
        raise UserError(f"{self._path} is damaged: only {frame} of its {self.length} frames decode. {_WAY_OUT}")

    def _packets_with_pictures(self, packets: _Packets, pixels: int) -> list[int]:
        """Decodes the whole video only if its packets or its beginning are unusual."""
        trial = min(max(_TRIAL_PIXELS // pixels, _REORDER_PACKETS), _MOST_TRIAL_PACKETS)
        if packets.is_regular and trial < packets.count:
            decoded = sorted(picture.pts for picture in self._pictures(stop=trial))
            if decoded == [number for number in packets.times if number < trial]:
                return list(packets.times)
        return sorted(picture.pts for picture in self._pictures())

    def _entry_before(self, frame: int) -> tuple[int, int]:
        """A packet at which decoding can begin in order to reach `frame`, and its own frame."""
        usable = [key for key in self._keys if _REORDER_PACKETS < key <= self._shown[frame]]
        # The nearest key frame may be shown after `frame`, although it is stored before it.
        for key in reversed(usable[-2:]):
            key_frame = self._frame_of_key(key)
            if key_frame is not None and key_frame <= frame:
                return key, key_frame
        return 0, 0

    def _frame_of_key(self, key: int) -> int | None:
        """Counts the pictures that are stored after the key frame, yet shown before it. None if it is no entry."""
        stop = key + _REORDER_PACKETS
        from_key_on = [picture.pts for picture in self._pictures(key, stop, bisect_left(self._shown, key))]
        stored = bisect_left(self._shown, stop)
        return stored - len(from_key_on) if self._shown[stored - 1] in from_key_on else None

    def _pictures(self, start: int = 0, stop: int | None = None, first_frame: int = 0) -> Generator[Any]:
        """The pictures of these packets, in the order shown. The `pts` of each is its packet's number."""
        frame = first_frame
        first_key = start or min(self._keys, default=0)
        with _opened(self._path) as (container, stream):
            try:
                pictures = _decoded(container, stream, start, stop, first_key)
                if start:
                    # What is shown before the key frame may need earlier packets.
                    pictures = dropwhile(lambda picture: not (picture.pts == start and picture.key_frame), pictures)
                for picture in pictures:
                    if picture.is_corrupt and picture.pts >= first_key:
                        raise _damaged(self._path, frame)
                    yield picture
                    frame += 1
            except av.FFmpegError as error:
                raise _damaged(self._path, frame) from error


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, Any]]:
    try:
        container = av.open(str(path.absolute()))
    except av.FFmpegError as error:
        raise UserError(
            f"{path} is cut short or not a video: frame 1 cannot be read ({error.strerror}). {_WAY_OUT}"
        ) from error
    with container:
        stream = container.streams.best("video")
        if stream is None:
            raise UserError(f"{path} holds no video. Name a video file or a folder of images.")
        if stream.codec_context is None:
            raise UserError(f"FFmpeg has no decoder for the video in {path}. Export it as H.264.")
        yield container, stream


def _survey(path: Path, container: Any, stream: Any) -> _Packets:
    packets, last_is_partial, clock = _Packets(), False, None
    may_jump = container.format.flags & av.format.Flags.ts_discont.value
    longest_gap = _JOIN_SECONDS / stream.time_base if may_jump else np.inf
    try:
        for packet in container.demux():
            if packet.size:
                last_is_partial = packet.is_corrupt
            if packet.stream_index != stream.index or not packet.size:
                continue
            if packet.is_keyframe:
                packets.keys.append(packets.count)
            # A clip that was trimmed without encoding keeps pictures that are never shown.
            if not packet.is_discard:
                time = packet.dts if packet.pts is None else packet.pts
                packets.times[packets.count] = None if time is None else time * float(stream.time_base)
            if packet.dts is not None:
                if clock is not None and not 0 <= packet.dts - clock <= longest_gap:
                    packets.joins.append(packets.count)
                clock = packet.dts
            is_placeholder = packet.size <= _MPEG4_PLACEHOLDER_BYTES and stream.codec_context.name == "mpeg4"
            packets.is_regular &= not (packet.is_corrupt or is_placeholder)
            packets.count += 1
    except av.FFmpegError as error:
        raise _damaged(path, len(packets.times)) from error
    if last_is_partial or ends_early(path):
        raise _damaged(path, len(packets.times) - last_is_partial)
    times = [time for time in packets.times.values() if time is not None]
    packets.is_regular &= not packets.joins and len(set(times)) == len(times)
    return packets


def _decoded(container: Any, stream: Any, start: int, stop: int | None, first_key: int) -> Iterator[Any]:
    numbered = enumerate(packet for packet in container.demux(stream) if packet.size)
    for number, packet in islice(numbered, start, stop):
        packet.pts = number  # The decoder hands it on to the picture.
        try:
            yield from stream.codec_context.decode(packet)
        except av.FFmpegError:
            # A recording may begin between two key frames.
            if number >= first_key:
                raise
    yield from stream.codec_context.decode(None)


def _stated_rate(container: Any, stream: Any) -> float | None:
    # For a bare stream, FFmpeg makes up an average rate of 25.
    is_bare = container.format.flags & av.format.Flags.no_timestamps.value
    rate = stream.codec_context.framerate if is_bare else stream.average_rate or stream.guessed_rate
    return float(rate) if rate else None


def _frame_rate(shown: list[int], packets: _Packets, stated: float | None) -> float | None:
    times = np.array([packets.times.get(number) for number in shown], float)
    recordings = [part for part in np.split(times, np.searchsorted(shown, packets.joins)) if len(part)]
    seconds = sum(float(np.ptp(part)) for part in recordings)
    if np.isnan(seconds) or not seconds:
        return stated
    mean = (len(times) - len(recordings)) / seconds
    # Time stamps are rounded, so the stated rate is the more exact one unless the rate varies.
    return stated if stated and abs(stated / mean - 1) < 0.01 else mean


def _bgr(picture: Any, converter: VideoReformatter) -> Array:
    layout = picture.format
    if layout.components[0].bits == 16 and len(layout.components) <= 2:
        return cv2.cvtColor(converter.reformat(picture, format="gray16le").to_ndarray(), cv2.COLOR_GRAY2BGR)
    if layout.components[0].bits == 16 and layout.is_rgb:
        return cv2.cvtColor(converter.reformat(picture, format="rgb48le").to_ndarray(), cv2.COLOR_RGB2BGR)
    return converter.reformat(picture, format="bgr24").to_ndarray()


def _damaged(path: Path, frame: int) -> UserError:
    return UserError(f"{path} is cut short or damaged at frame {frame + 1}. {_WAY_OUT}")
