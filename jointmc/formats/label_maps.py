"""Label maps as PNG files: indexed colour, or 16-bit grey for ids past 255."""

import io
import zlib
from pathlib import Path

import numpy as np
import PIL.Image

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.files import atomic
from jointmc.formats.text import read_bytes

_GOLDEN_RATIO = (5**0.5 - 1) / 2


def label_colours(ids: Array) -> Array:
    """(..., 3) uint8 RGB: black for 0, and hues that lie far apart for ids that lie close."""
    ids = np.asarray(ids)[..., None]
    sector = (np.array([5, 3, 1]) + 6 * (ids * _GOLDEN_RATIO % 1)) % 6
    saturation = np.array([0.9, 0.75, 0.6])[ids % 3]
    rgb = 1 - saturation * np.clip(np.minimum(sector, 4 - sector), 0, 1)
    return np.rint(255 * rgb * (ids != 0)).astype(np.uint8)


_PALETTE = label_colours(np.arange(256)).tobytes()


def write_label_map(path: Path, labels: Array) -> None:
    if labels.max() > 255:
        image = PIL.Image.fromarray(labels.astype(np.uint16))
    else:
        image = PIL.Image.fromarray(labels.astype(np.uint8))
        image.putpalette(_PALETTE)
    with atomic(path) as partial:
        image.save(partial, format="png", compress_level=1, compress_type=zlib.Z_RLE)


def read_label_map(path: Path) -> Array:
    """(height, width) int32: the palette index, the grey value, or 65536 R + 256 G + B."""
    pixels = np.asarray(_read_image(path)).astype(np.int32)
    if pixels.ndim == 2:
        return pixels
    if pixels.shape[2] == 2:  # Grey and alpha.
        return pixels[..., 0]
    return pixels[..., 0] << 16 | pixels[..., 1] << 8 | pixels[..., 2]


def is_indexed(path: Path) -> bool:
    return _read_image(path).mode == "P"


def _read_image(path: Path) -> PIL.Image.Image:
    data = io.BytesIO(read_bytes(path))
    try:
        image = PIL.Image.open(data)
        image.load()
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        raise UserError(f"{path} is damaged or not an image. Replace it.") from error
    return image
