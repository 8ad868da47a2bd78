"""Refuses numbers that were read as left, top, width and height in pixels, but are plainly something else."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.video import Video

_LARGEST_SHARE = 1.5
"""A box may leave the image, so a share may exceed 1."""
_MARGIN = 0.05
"""The share of the frame's size by which a box may cross its edge and still count as inside."""
_NEARLY_ALL = 0.99
_FEWEST_FOR_A_TREND = 10


def reject_shares(boxes: Array, source: str) -> None:
    sized = boxes[(boxes[:, 2:] > 0).all(axis=1)]
    like_shares = (np.abs(sized).max(axis=1) <= _LARGEST_SHARE) & (sized[:, 2:].min(axis=1) < 1)
    if _most(like_shares):
        raise UserError(
            f"{source}: the boxes, such as {sized[like_shares][0].round(4).tolist()}, are shares of the image, not "
            "pixels. Multiply x and width by the image's width, and y and height by its height."
        )


def reject_corners(boxes: Array, video: Video, source: str, how_to_name: str) -> None:
    """For columns without captions, where the third and fourth number may be the right and bottom edge."""
    near, far = boxes[:, :2], boxes[:, 2:]
    if not len(boxes) or (far >= near).all(axis=1).mean() < _NEARLY_ALL:
        return
    limit = np.array([video.width, video.height]) * (1 + _MARGIN)
    fit_only_as_corners = np.logical_and((near + far > limit).any(axis=1), (far <= limit).all(axis=1))
    if video.width and _most(fit_only_as_corners):
        sign = f"most boxes overhang the {video.width}x{video.height} frame, and would fit as corners"
    elif len(boxes) >= _FEWEST_FOR_A_TREND and _move_together(near, far):
        sign = "each size exceeds its position and grows with it"
    else:
        return
    raise UserError(
        f"{source}: the boxes seem to be corners (x1, y1, x2, y2), not left, top, width and height: {sign}. "
        f"Say which they are: {how_to_name}."
    )


def _move_together(near: Array, far: Array) -> bool:
    """Whether, along either axis, boxes lie further apart than they are large, and `far` follows `near`."""
    sizes_as_corners = far - near
    spread_out = np.ptp(near, axis=0) > np.median(sizes_as_corners, axis=0)
    follows = sizes_as_corners.std(axis=0) < near.std(axis=0) / 2
    return bool((spread_out & follows).any())


def _most(marked: Array) -> bool:
    return bool(2 * np.count_nonzero(marked) > len(marked))
