"""Image files and arrays, brought to 8-bit BGR."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.errors import UserError
from jointmc.formats.text import read_bytes

TIFF_SUFFIXES = (".tif", ".tiff")
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".ppm", ".pgm", ".pnm", ".bmp", *TIFF_SUFFIXES, ".webp")
_GREY_OR_BGR = cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH
_TIFF_STARTS, _BIG_TIFF_START = (b"II*\0", b"MM\0*"), b"II+\0"
_SUBFILE_TYPE_TAG, _PREVIEW_OR_MASK = 254, 0b101
_LARGEST_BUFFER = 2**31 - 1
_WHITE_LEVELS = (1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**14 - 1, 2**16 - 1)


def pages_of(path: Path) -> list[int]:
    """The byte at which each frame's page is described; 0 for a file's first image.

    Only a TIFF file has several pages, and its previews do not count.
    """
    if path.suffix.lower() not in TIFF_SUFFIXES:
        return [0]
    # Pillow's reader of tags, unlike its reader of images, takes every pixel type.
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    kinds: dict[int, int] = {}
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            header = file.read(16)
            if not header.startswith((*_TIFF_STARTS, _BIG_TIFF_START)) or len(header) < 16:
                return [0]
            tags = ImageFileDirectory_v2(header if header.startswith(_BIG_TIFF_START) else header[:8])
            while offset := tags.next:
                if offset in kinds:  # A page that cannot be read leaves `next` as it was.
                    raise UserError(f"{path} is cut short or damaged at page {len(kinds)}. Copy it again.")
                file.seek(offset)
                tags.load(file)
                kinds[offset] = tags.get(_SUBFILE_TYPE_TAG, 0)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the file.") from error
    if path.stat().st_size > _LARGEST_BUFFER:
        raise UserError(f"{path} is larger than 2 GB, which OpenCV cannot decode. Split it into several files.")
    return [offset for offset, kind in kinds.items() if not kind & _PREVIEW_OR_MASK] or [0]


def read_image(path: Path, page: int = 0) -> Array:
    """(height, width, 3) BGR, upright, at the file's own depth. `page` is one of `pages_of`."""
    # Unlike imread, imdecode refuses a truncated JPEG, and opens any path on Windows.
    try:
        data = _beginning_with(path, page) if page else np.frombuffer(read_bytes(path), np.uint8)
        image = cv2.imdecode(data, _GREY_OR_BGR)
    except cv2.error, OSError:
        image = None
    if image is None:
        raise UserError(f"{path} is damaged or not an image. Replace or remove it.")
    # OpenCV cannot decode a grey floating-point TIFF straight to BGR.
    return image if image.ndim == 3 else np.dstack([image] * 3)


def _beginning_with(path: Path, page: int) -> Array:
    """A private view of a TIFF file whose header points to this page. OpenCV would walk past all earlier ones."""
    data = np.memmap(path, mode="c")
    width = 8 if bytes(data[:4]) == _BIG_TIFF_START else 4
    data[width : 2 * width] = list(page.to_bytes(width, "little" if bytes(data[:2]) == b"II" else "big"))
    return data


def white_level(images: Iterable[Array]) -> float:
    """The top of the range that these images use: cameras store 10 to 14 bits in 16-bit files."""
    brightest = max(float(np.nan_to_num(image).max()) for image in images)
    # Filtering leaves floating-point images a little above their range.
    return next((level for level in _WHITE_LEVELS if brightest < level + 1), brightest)


def to_8_bits(image: Array, white: float) -> Image:
    if image.dtype == np.uint8:
        return image
    return cv2.convertScaleAbs(np.fmax(image.astype(np.float32), 0), alpha=255 / white)
