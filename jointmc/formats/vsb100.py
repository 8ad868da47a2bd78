"""VSB100's MATLAB files: `groundTruth` holds several people's segmentations of one frame."""

from pathlib import Path

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.labels import Annotation
from jointmc.core.opencv import require_contrib


def read_annotations(path: Path, width: int, height: int) -> dict[int, Annotation]:
    """By the number of the person. The benchmark's labels come at two sizes, so they are brought to the frames'."""
    from scipy.io import loadmat

    try:
        cells = loadmat(path)["groundTruth"].ravel()
        maps = {
            person: (cell["Segmentation"][0, 0].astype(np.int32), cell["Boundaries"][0, 0].astype(np.uint8))
            for person, cell in enumerate(cells)
            if cell.size
        }
    except Exception as error:  # SciPy's reader has no error type of its own.
        raise UserError(f"{path} holds no readable groundTruth ({error!r}). Restore it from the dataset.") from error
    return {person: _at_size(*pair, (width, height)) for person, pair in maps.items()}


def _at_size(regions: Array, boundaries: Array, size: tuple[int, int]) -> Annotation:
    if regions.shape[::-1] != size:
        require_contrib("Resizing VSB100's labels")
        regions = cv2.resize(regions, size, interpolation=cv2.INTER_NEAREST)
        lines = (cv2.resize(boundaries.astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0) * np.uint8(255)
        boundaries = cv2.ximgproc.thinning(lines, thinningType=cv2.ximgproc.THINNING_GUOHALL)
    return Annotation(regions, boundaries > 0)
