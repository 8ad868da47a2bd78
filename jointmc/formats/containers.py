"""Tells whether a video file ends early, by the size in bytes that its container states.

FFmpeg takes the end of the file for the end of the video, and stated durations and frame counts are
often wrong in files that are whole.
"""

import math
import struct
from pathlib import Path
from typing import BinaryIO

_HEAD_BYTES = 4096
_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MP4_VIDEO_BOXES = (b"moov", b"moof", b"mdat")
_MATROSKA_HEADER, _MATROSKA_SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")
_ASF_HEADER, _ASF_FILE_PROPERTIES = bytes.fromhex("3026b2758e66cf11"), bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_FLV_SIZE_KEY = b"\x08filesize\x00"
_RIFF_UNKNOWN_SIZE = 2**32 - 1
_TRANSPORT_LAYOUTS, _TRANSPORT_SYNC = ((188, 0), (192, 4)), b"G"
"""A transport stream is a row of equal packets: their size, and where each has its sync byte."""


def ends_early(path: Path) -> bool:
    """False where no size is stated, as in bare streams and live recordings."""
    size = path.stat().st_size
    with path.open("rb") as file:
        return _stated_size(file, size) > size


def _stated_size(file: BinaryIO, actual: int) -> float:
    head = file.read(_HEAD_BYTES)
    if head[4:8] in _MP4_FIRST_BOXES:
        return _mp4_size(file)
    if head.startswith(b"RIFF"):
        return _avi_size(file)
    if head.startswith(_MATROSKA_HEADER) and _MATROSKA_SEGMENT in head:
        return _matroska_size(head)
    if head.startswith(_ASF_HEADER):
        # The size follows the object's own length (8 bytes) and the file's id (16).
        return int.from_bytes(head.partition(_ASF_FILE_PROPERTIES)[2][24:32], "little")
    if head.startswith(b"FLV") and len(number := head.partition(_FLV_SIZE_KEY)[2][:8]) == 8:
        return float(struct.unpack(">d", number)[0])
    for packet, sync in _TRANSPORT_LAYOUTS:
        if set(head[sync::packet]) == set(_TRANSPORT_SYNC):
            return math.ceil(actual / packet) * packet
    return 0


def _mp4_size(file: BinaryIO) -> int:
    """The end of the last box that the video needs. Phones append other data, which need not be boxes."""
    start = needed = 0
    while len(header := _bytes_at(file, start, 16)) >= 8 and header[4:8].isascii():
        size = int.from_bytes(header[:4])
        size = int.from_bytes(header[8:]) if size == 1 else size
        if not 8 <= size < 2**48:
            break
        start += size
        if header[4:8] in _MP4_VIDEO_BOXES:
            needed = start
    return needed


def _avi_size(file: BinaryIO) -> int:
    """A large file is a row of RIFF chunks."""
    end = 0
    while (header := _bytes_at(file, end, 8)).startswith(b"RIFF"):
        if (size := int.from_bytes(header[4:], "little")) == _RIFF_UNKNOWN_SIZE:
            break
        end += 8 + size
    return end


def _matroska_size(head: bytes) -> int:
    start = head.index(_MATROSKA_SEGMENT) + len(_MATROSKA_SEGMENT)
    # The leading zeros of the size give its width, and all ones stand for "unknown".
    width = 9 - int.from_bytes(head[start : start + 1]).bit_length()
    unknown = 2 ** (7 * width) - 1
    size = int.from_bytes(head[start : start + width]) & unknown
    return 0 if size == unknown else start + width + size


def _bytes_at(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)
