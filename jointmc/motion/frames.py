"""The frames that the flow is computed on: at the working size, and without those that show nothing new."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.images import Size, resized
from jointmc.core.video import Video
from jointmc.motion.pictures import detail_size, keeps_pictures, packed_picture

UNSEEN_CHANGE = 5
"""Grey levels. A frame that differs nowhere by more repeats the one before it."""
REPEAT_SHARE = 0.12
"""So does one whose mean and largest change are this share of the last real step's: a copy, encoded anew."""
LONGEST_FLASH = 2
FLASH_CHANGE = 20
"""Grey levels, on average. A flash differs this much from the frames around it, and far more than those do."""
THUMBNAIL = (32, 24)


@dataclass(frozen=True)
class Frame:
    image: Image
    picture: Array | None = None
    """Its packed picture, in a video that keeps them."""

    @cached_property
    def grey(self) -> Array:
        return cv2.cvtColor(self.image, cv2.COLOR_BGR2GRAY)

    @cached_property
    def thumbnail(self) -> Array:
        return resized(self.grey, THUMBNAIL)

    @cached_property
    def lab(self) -> Array:
        """Its fourth channel is the texture: 32 x the square root of the eigenvalue's share of its mean."""
        eigenvalue = cv2.max(cv2.cornerMinEigenVal(self.grey, 5), 0)
        texture = cv2.convertScaleAbs(cv2.sqrt(eigenvalue), alpha=32 / np.sqrt(cv2.mean(eigenvalue)[0] + 1e-7))
        return cv2.merge([cv2.cvtColor(self.image, cv2.COLOR_BGR2Lab), texture])


def working_frames(video: Video, size: Size) -> Iterator[Frame]:
    for image in video.frames():
        if keeps_pictures(video):
            picture = resized(image, detail_size(video))
            yield Frame(resized(picture if size[0] <= picture.shape[1] else image, size), packed_picture(picture))
        else:
            yield Frame(resized(image, size))


def with_repeats(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Gives the last real frame again in place of a copy of it, a frame without change, or a flash."""
    ahead = deque(islice(frames, LONGEST_FLASH + 1))
    shown, last_change = ahead[0], np.zeros(2)
    while ahead:
        frame = ahead.popleft()
        change = _change(shown, frame)
        is_repeat = change[1] <= UNSEEN_CHANGE or (change < REPEAT_SHARE * last_change).all()
        if not (is_repeat or _is_flash(shown, frame, ahead)):
            shown, last_change = frame, change
        elif is_repeat:
            # After a sudden stop, what still moves a little must not count as a copy for long.
            last_change = last_change / 1.5
        yield shown
        ahead.extend(islice(frames, 1))


def _change(before: Frame, after: Frame) -> Array:
    """The mean and the largest, over all colours, with single pixels' noise averaged out."""
    difference = cv2.blur(cv2.absdiff(before.image, after.image), (3, 3))
    return np.array([sum(cv2.mean(difference)) / 3, difference.max()])


def _is_flash(before: Frame, frame: Frame, later: Iterable[Frame]) -> bool:
    def distance(other: Frame) -> float:
        return cv2.norm(before.thumbnail, other.thumbnail, cv2.NORM_L1) / before.thumbnail.size

    jump = distance(frame)
    return jump > FLASH_CHANGE and any(distance(other) < jump / 3 for other in later)
