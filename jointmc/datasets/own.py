"""One sequence of a user's, in any of its layouts. `dataset=video` takes one, and `dataset=folder` many."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry, Split
from jointmc.datasets.mot15 import frames_folder, is_sequence, open_sequence, sequence_labels
from jointmc.datasets.regions import labels_of_masks
from jointmc.formats.folders import files_in
from jointmc.formats.frame_names import Numbering
from jointmc.formats.images import IMAGE_SUFFIXES
from jointmc.formats.video import VIDEO_SUFFIXES, open_video

_VIDEO_STEM = "video"


@dataclass(frozen=True)
class OwnSequences(Dataset):
    path: str | int | None
    """The command line makes a number of a folder that is named like one."""
    first_frame: Literal[0, 1] | None = field(default=None, kw_only=True)

    def open(self, entry: Entry) -> Video:
        if movie := video_inside(entry.path):
            return open_video(movie, self.fps)
        return (open_sequence if is_sequence(entry.path) else open_video)(entry.path, self.fps)

    def labels(self, entry: Entry, video: Video) -> Labels:
        labels = sequence_labels(entry.path, video)
        if labels.regions is None and video_inside(entry.path):
            numbering = Numbering(self.first_frame or 0, "dataset.first_frame")
            return replace(labels, regions=labels_of_masks(entry.path / "masks", video, numbering, trimap=True))
        return labels

    def named_path(self, expected: str) -> Path:
        if self.path in (None, ""):
            raise UserError(f"dataset={self.name} needs dataset.path=PATH, {expected}.")
        path = existing("path", self.path)
        # `resolve` names the folder behind `.` and `..`, but a link keeps the name that the user gave it.
        return path.absolute() if path.name not in ("", "..") else path.resolve()


def entry_of(path: Path, split: Split | None = None) -> Entry:
    return Entry(path.name if path.is_dir() else path.stem, path, split)


def video_inside(folder: Path) -> Path | None:
    """The file that holds a sequence folder's frames: `video.*` or its only video, unless images do."""
    movies = files_in(folder, VIDEO_SUFFIXES)
    if len(movies) > 1:
        movies = [movie for movie in movies if is_named_video(movie)]
    if len(movies) != 1 or files_in(frames_folder(folder), IMAGE_SUFFIXES):
        return None
    # One image beside a video is a preview, and no sequence.
    return movies[0] if len(files_in(folder, IMAGE_SUFFIXES)) < 2 else None


def is_named_video(movie: Path) -> bool:
    return movie.stem.lower() == _VIDEO_STEM


def existing(key: str, value: object) -> Path:
    path = Path(str(value)).expanduser()
    if not path.exists():
        raise UserError(f"dataset.{key}={path} does not exist. A relative path starts at {Path.cwd()}.")
    return path
