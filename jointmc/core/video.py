"""A video that streams its frames, and the clip that the method is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from jointmc.core.arrays import Array, Image


@dataclass(frozen=True)
class Video:
    """Frames of one size. The method sees only the `selection`, and counts those frames from 0.

    Files count the frames of the whole video: `to_whole` and `to_selected` convert.
    """

    width: int
    height: int
    """Both are 0 when the sequence has no frames and nothing else states its size."""
    whole_fps: float
    whole_length: int
    selection: range
    identity: str
    """Changes whenever the pixels may have; part of every cache key."""
    read: Callable[[range], Iterator[Image]]
    """Streams frames of the whole video; raises UserError when there are none, or one is bad."""
    frame_names: tuple[str, ...] = ()
    """File names of the whole video's frames, when they are image files; page 2 of `a.tif` is `a_2.tif`."""
    has_frames: bool = True
    pixel_aspect: float = 1.0
    """A pixel's width over its height on screen. Frames, boxes and masks stay in the stored pixels."""

    def __len__(self) -> int:
        return len(self.selection)

    @property
    def fps(self) -> float:
        return self.whole_fps / self.selection.step

    def frames(self) -> Iterator[Image]:
        return self.read(self.selection)

    def to_whole(self, frames: Array) -> Array:
        return frames * self.selection.step + self.selection.start

    def to_selected(self, frames: Array) -> Array:
        """-1 for the frames outside the selection."""
        index, remainder = divmod(frames - self.selection.start, self.selection.step)
        index[(remainder != 0) | (index < 0) | (index >= len(self))] = -1
        return index


@dataclass(frozen=True)
class Clip:
    """All that the method may see of a sequence: no labels."""

    name: str
    video: Video
    folder: Path | None = None
    """Where stored detections (`det/`) and flow (`flow/`) are looked for."""
