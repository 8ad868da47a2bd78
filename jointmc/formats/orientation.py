"""The turns and mirrorings that a video file asks of a player."""

from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array


@dataclass(frozen=True)
class Orientation:
    """One of eight: rows and columns swap first, then either axis may be reversed."""

    swaps_axes: bool = False
    reverses_x: bool = False
    reverses_y: bool = False

    @classmethod
    def of_display_matrix(cls, matrix: bytes) -> Orientation:
        """The nearest to FFmpeg's 3 x 3 matrix, which shows the pixel (x, y) at (a x + c y, b x + d y)."""
        (a, b), (c, d) = np.frombuffer(matrix, np.int32).reshape(3, 3)[:2, :2].tolist()
        if abs(b) + abs(c) > abs(a) + abs(d):
            return cls(swaps_axes=True, reverses_x=c < 0, reverses_y=b < 0)
        return cls(reverses_x=a < 0, reverses_y=d < 0)

    def upright(self, image: Array) -> Array:
        # OpenCV does these several times faster than a copy of a NumPy view.
        if self.swaps_axes:
            image = cv2.transpose(image)
        if self.reverses_x:
            image = cv2.flip(image, 1)
        if self.reverses_y:
            image = cv2.flip(image, 0)
        return np.ascontiguousarray(image)
