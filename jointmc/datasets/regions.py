"""Region labels from mask files."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np

from jointmc.core.arrays import Array, run_starts
from jointmc.core.errors import UserError
from jointmc.core.labels import RegionLabels, RegionMap
from jointmc.core.video import Video
from jointmc.formats.folders import files_in
from jointmc.formats.frame_names import UNSTATED, Numbering, frames_named
from jointmc.formats.label_maps import is_indexed, read_label_map

MASK_SUFFIXES = (".png", ".pgm", ".ppm", ".bmp", ".tif", ".tiff")
_MOST_REGIONS = 4096
_VOID = 255
"""Marks unlabelled pixels in the indexed masks of DAVIS 2017 and PASCAL VOC."""
_TRIMAP = (0, 128, 255)
"""The grey values of background, unscored pixels and foreground."""


def selected_files(files: Mapping[int, Path], video: Video) -> dict[int, Path]:
    """From frames of the whole video to those of the selection, in order."""
    selection = video.selection
    return {selection.index(frame): files[frame] for frame in sorted(files) if frame in selection}


def files_by_frame(
    folder: Path, suffixes: tuple[str, ...], video: Video, numbering: Numbering = UNSTATED
) -> dict[int, Path]:
    """The files that are named after a selected frame."""
    files = files_in(folder, suffixes)
    frames = frames_named([file.name for file in files], video, folder, numbering)
    return selected_files(dict(zip(frames.tolist(), files, strict=True)), video)


def read_mask(path: Path, video: Video) -> Array:
    mask = read_label_map(path)
    if mask.shape != (video.height, video.width):
        raise UserError(
            f"{path} is {mask.shape[1]}x{mask.shape[0]}, but the frames are {video.width}x{video.height}. "
            "Use masks of the frames' size."
        )
    return mask


def number_regions(mask: Array, colours: Array) -> Array:
    """The position of each pixel's colour in `colours`; -1 for any other colour."""
    starts, order = run_starts(mask.ravel()), np.argsort(colours)
    run_colours = mask.ravel()[starts]
    nearest = order.take(np.searchsorted(colours, run_colours, sorter=order), mode="clip")
    regions = np.where(colours[nearest] == run_colours, nearest, -1).astype(np.int32)
    return np.repeat(regions, np.diff(starts, append=mask.size)).reshape(mask.shape)


def region_labels(
    files: Mapping[int, Path], count: int, background: int, read: Callable[[Path], RegionMap]
) -> RegionLabels | None:
    return RegionLabels(tuple(files), count, background, lambda frame: read(files[frame])) if files else None


def labels_of_masks(
    folder: Path, video: Video, numbering: Numbering = UNSTATED, indexed: bool = False, trimap: bool = False
) -> RegionLabels | None:
    """Masks named after their frames. 0 is the background, and every other value or colour is an object.

    `indexed` says that the values are ids, also in files without a palette. `trimap` says that grey
    between black and white is not scored, where the masks have just these three values.
    """
    files = files_by_frame(folder, MASK_SUFFIXES, video, numbering)
    colours = _colours_in(files.values(), video)
    if trimap and tuple(colours) == _TRIMAP[:2]:
        # The selected frames may show no foreground, so the others tell whether grey is an object.
        colours = _colours_in(files_in(folder, MASK_SUFFIXES), video)
    # 255 is an object where it is the only one, or where the ids count up to it.
    could_be_void = colours[-1] == _VOID and 0 < colours[-2] < _VOID - 1
    if could_be_void and (indexed or is_indexed(next(iter(files.values())))):
        colours = colours[:-1]
    elif trimap and tuple(colours) == _TRIMAP:
        colours = np.delete(colours, 1)
    return region_labels(
        files, len(colours), 0, lambda file: RegionMap(number_regions(read_mask(file, video), colours))
    )


def _colours_in(files: Iterable[Path], video: Video) -> Array:
    """Sorted, and always with the background's 0."""
    colours = np.zeros(1, np.int32)
    for file in files:
        pixels = read_mask(file, video).ravel()
        colours = np.union1d(colours, pixels[run_starts(pixels)])
        if len(colours) > _MOST_REGIONS:
            raise UserError(f"{file} has over {_MOST_REGIONS} colours. Save masks with one flat colour an object.")
    return colours
