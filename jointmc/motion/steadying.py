"""Holds a camera still: where a reference picture lies in a later frame."""

from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.images import resized, size_of, size_within

WORKING_PIXELS = 400 * 240
MOST_CORNERS, LEAST_CORNERS = 160, 12
LEAST_AGREEING = 0.3
"""The share of the corners that one homography must explain."""
TOLERANCE = 0.6
"""In working pixels."""
UNSEEN_SHIFT = 0.1
MOST_SHIFT = 0.12
"""Of the frame's width. Beyond it, too little of the reference is left in view."""
LEAST_LIKENESS, CLEARLY_STILL = 0.45, 0.96
"""Of two pictures' details. Unrelated ones have about 0.15."""
CLEAR_GAIN = 0.04
FAINT_DETAIL = 2
"""Grey levels. Below it, a detail may be noise."""
STILL = np.eye(3)


class Steadier:
    def __init__(self, reference: Image) -> None:
        self._size = size_within(*size_of(reference), WORKING_PIXELS)
        self._reference = self._details(reference)
        scale_x, scale_y = np.divide(size_of(reference), self._size)
        self._to_full = np.array([[scale_x, 0, (scale_x - 1) / 2], [0, scale_y, (scale_y - 1) / 2], [0, 0, 1]])

    def locate(self, image: Image, rests: bool = False) -> Array | None:
        """The homography from the reference to the image, which is STILL for a fixed camera. None if it has left.

        `rests` says that the camera is known not to have moved much.
        """
        details = self._details(image)
        homography, likeness = STILL, self._likeness(details)
        moved = self._by_corners(details) if likeness < CLEARLY_STILL else None
        if moved is not None:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            held = cv2.warpPerspective(details, moved, self._size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
            shift = np.abs(cv2.perspectiveTransform(self._corners, moved) - self._corners).mean()
            # The corners may all be an object's, so the whole picture has the last word.
            if (
                UNSEEN_SHIFT < shift < MOST_SHIFT * self._size[0]
                and (better := self._likeness(held)) > likeness + CLEAR_GAIN
            ):
                homography, likeness = self._to_full @ moved @ np.linalg.inv(self._to_full), better
        return homography if likeness >= LEAST_LIKENESS else STILL if rests else None

    def confirmed(self, image: Image) -> float:
        """The share of the reference's details that the image has in the same place."""
        strength = cv2.absdiff(self._reference, 128)
        detailed = strength > FAINT_DETAIL + 1
        alike = cv2.absdiff(self._details(image), self._reference)[detailed] <= 0.6 * strength[detailed]
        return (np.count_nonzero(alike) + 1) / (len(alike) + 1)

    @cached_property
    def _corners(self) -> Array:
        corners = cv2.goodFeaturesToTrack(self._reference, MOST_CORNERS, 0.01, self._size[0] / 25)
        return np.empty((0, 1, 2), np.float32) if corners is None else corners

    def _by_corners(self, details: Array) -> Array | None:
        if len(self._corners) < LEAST_CORNERS:
            return None
        moved = cv2.calcOpticalFlowPyrLK(self._reference, details, self._corners, None, winSize=(13, 13))[0]
        homography, agreeing = cv2.findHomography(self._corners, moved, cv2.RANSAC, TOLERANCE, maxIters=200)
        enough = homography is not None and agreeing.sum() >= max(LEAST_AGREEING * len(moved), LEAST_CORNERS)
        return homography if enough else None

    def _details(self, image: Image) -> Array:
        """uint8 around 128, without the light and shade of large areas, which flicker and exposure change."""
        grey = cv2.cvtColor(resized(image, self._size), cv2.COLOR_BGR2GRAY)
        return cv2.addWeighted(cv2.GaussianBlur(grey, (3, 3), 0), 1, cv2.blur(grey, (11, 11)), -1, 128)

    def _likeness(self, details: Array) -> float:
        """The share of the pixels with a detail in either picture that have it in both."""
        strength = cv2.max(cv2.absdiff(details, 128), cv2.absdiff(self._reference, 128))
        detailed = strength > FAINT_DETAIL
        alike = detailed & (cv2.absdiff(details, self._reference) <= strength >> 1)
        return (np.count_nonzero(alike) + 1) / (np.count_nonzero(detailed) + 1)
