"""Finds the frame that a file is named after."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.video import Video
from jointmc.formats.images import IMAGE_SUFFIXES

log = logging.getLogger(__name__)

_LAST_NUMBER = re.compile(r"([0-9]{1,18})[^0-9]*$")
_CONVENTIONS = (
    (r"frame_[0-9]{6}", 0, "as in CVAT"),
    (r"[0-9]{6}", 1, "as in MOTChallenge"),
    # The name of a video, then the number. `frame_7` is the work of somebody's own script.
    (r"(?!(frame|image|img)s?_[0-9]+$).+_[1-9][0-9]*", 1, "as in Ultralytics"),
)
"""How tools name a video's frames, and the number that they give the first."""


@dataclass(frozen=True)
class Numbering:
    """What the user has said about the number of a video's first frame."""

    first: int | None = None
    setting: str | None = None
    """Where they can say it, for messages."""

    def first_of(self, numbers: Sequence[int], length: int, convention: tuple[int, str] | None, source: Path) -> int:
        """The user's word counts most, then numbers that fit only one way, then the tool's convention."""
        if self.first is not None:
            first, reason = self.first, f"as {self.setting} says"
        elif 0 in numbers:
            first, reason = 0, "because there is a frame 0"
        elif max(numbers) >= length:
            first, reason = 1, f"because the numbers reach the video's length, {length}"
        elif convention is None and self.setting:
            raise UserError(
                f"{source}: the frame numbers run from {min(numbers)} to {max(numbers)}, so the video's {length} "
                f"frames may count from 0 or from 1. Set {self.setting}=0 or {self.setting}=1."
            )
        else:
            first, reason = convention or (1, "because there is no frame 0")
            if self.setting:
                reason += f". If they count from {1 - first}, set {self.setting}={1 - first}"
        log.info("%s: frames count from %d, %s.", source, first, reason)
        return first


UNSTATED = Numbering()


def frames_named(names: Sequence[str], video: Video, source: Path, numbering: Numbering = UNSTATED) -> Array:
    """The frame of the whole video, from 0, that each name in `source` stands for.

    Images match by name, whatever the folder, suffix and letter case. A video file's frames have no
    names, so there the last number in a name counts.
    """
    if video.frame_names:
        known = {_stem(name): frame for frame, name in enumerate(video.frame_names)}
        frames = [known.get(_stem(name), -1) for name in names]
        rule = f"Name it after its image, such as {video.frame_names[0]}"
    elif names:
        numbers = _numbers_in(names, source)
        first = numbering.first_of(numbers, video.whole_length, _convention_of(names), source)
        frames = [number - first for number in numbers]
        rule = f"End its name with a frame number from {first} to {video.whole_length - 1 + first}"
    else:
        return np.empty(0, np.int32)
    name_of: dict[int, str] = {}
    for name, frame in zip(names, frames, strict=True):
        if not 0 <= frame < video.whole_length:
            raise UserError(f"{source}: {name!r} matches no frame of the video. {rule}, or remove it.")
        if name_of.setdefault(frame, name) != name:
            raise UserError(f"{source}: {name_of[frame]!r} and {name!r} are both frame {frame + 1}. Keep one.")
    return np.array(frames, np.int32)


def last_number(name: str) -> int | None:
    found = _LAST_NUMBER.search(_stem(name))
    return int(found[1]) if found else None


def _numbers_in(names: Sequence[str], source: Path) -> list[int]:
    numbers = []
    for name in names:
        number = last_number(name)
        if number is None:
            raise UserError(f"{source}: {name!r} matches no frame. End its name with a frame number, or remove it.")
        if _LAST_NUMBER.sub("", _stem(name)) != _LAST_NUMBER.sub("", _stem(names[0])):
            raise UserError(f"{source}: {names[0]!r} and {name!r} are named after two videos. Keep those of one.")
        numbers.append(number)
    return numbers


def _convention_of(names: Sequence[str]) -> tuple[int, str] | None:
    for pattern, first, tool in _CONVENTIONS:
        if all(re.fullmatch(pattern, _stem(name)) for name in names):
            return first, tool
    return None


def _stem(name: str) -> str:
    path = PureWindowsPath(name.strip())  # Splits at both kinds of slash.
    return (path.stem if path.suffix.lower() in (*IMAGE_SUFFIXES, ".txt", ".mat") else path.name).casefold()
