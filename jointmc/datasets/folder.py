"""A user's folder of sequences, perhaps divided into splits."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from jointmc.core.errors import UserError
from jointmc.datasets.base import Entry, Split
from jointmc.datasets.mot15 import is_sequence
from jointmc.datasets.own import OwnSequences, entry_of, is_named_video, video_inside
from jointmc.formats.folders import files_in, folders_in
from jointmc.formats.images import IMAGE_SUFFIXES
from jointmc.formats.name_order import in_order
from jointmc.formats.video import VIDEO_SUFFIXES

log = logging.getLogger(__name__)

_SPLIT_FOLDER = re.compile(r"(train|val|test)[1-9]?", re.IGNORECASE)
"""DanceTrack unpacks as train1, train2, val, test1 and test2."""
_MOST_WRAPPERS = 2
"""SportsMOT's splits lie in sportsmot_publish/dataset."""
_PARTS_OF_A_SEQUENCE = ("det", "gt", "masks")


@dataclass(frozen=True)
class OwnFolder(OwnSequences):
    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        root = self.named_path("a folder of sequences")
        entries = [] if _is_one_sequence(root) else _entries_in(_unwrapped(root, _MOST_WRAPPERS) or root, None)
        if not entries and not (root.is_file() or _holds_sequence(root)):
            raise UserError(
                f"dataset.path={root} holds no sequence. Name the folder that holds your video files, or the "
                "folders of their frames or boxes. docs/datasets.md shows the layouts."
            )
        return entries or [entry_of(root)]

    def folder_of(self, entry: Entry) -> Path | None:
        # A `det/det.txt` beside several video files cannot belong to each of them.
        return entry.path if entry.path.is_dir() else None


def _entries_in(folder: Path, split: Split | None) -> list[Entry]:
    entries = []
    for path in in_order(files_in(folder, VIDEO_SUFFIXES) + folders_in(folder)):
        name = path.name.lower()
        if path.is_file():
            entries.append(entry_of(path, split))
        elif split is None and (own_split := _split_of(path)):
            entries += _entries_in(path, own_split)
        elif name not in _PARTS_OF_A_SEQUENCE and _holds_sequence(path):
            entries.append(entry_of(path, split))
        else:
            log.warning("Skipped %s, which is not the folder of one sequence.", path)
    return entries


def _split_of(folder: Path) -> Split | None:
    named = _SPLIT_FOLDER.fullmatch(folder.name)
    return cast(Split, named[1].lower()) if named and not (_is_one_sequence(folder) or _holds_images(folder)) else None


def _unwrapped(folder: Path, depth: int) -> Path | None:
    """The one folder in or under this that holds splits, if no sequence lies on the way to it."""
    inner = folders_in(folder)
    if any(map(_split_of, inner)):
        return folder
    if not depth or files_in(folder, VIDEO_SUFFIXES) or any(map(_holds_sequence, inner)):
        return None
    found = [one for path in inner if (one := _unwrapped(path, depth - 1))]
    return found[0] if len(found) == 1 else None


def _is_one_sequence(folder: Path) -> bool:
    """Whether a folder that could hold sequences is one itself, as the clip `train` of DAVIS is."""
    for inner in folders_in(folder):
        # A folder of images says nothing, as it may hold the sequence's own frames or masks.
        is_other_sequence = inner.name.lower() not in _PARTS_OF_A_SEQUENCE and (
            is_sequence(inner) or video_inside(inner)
        )
        if is_other_sequence or _SPLIT_FOLDER.fullmatch(inner.name):
            return False
    movies = files_in(folder, VIDEO_SUFFIXES)
    if not movies:
        return is_sequence(folder)
    has_parts = any((folder / part).is_dir() for part in _PARTS_OF_A_SEQUENCE)
    if len(movies) == 1:
        return has_parts or is_named_video(movies[0])
    return has_parts and video_inside(folder) is not None


def _holds_sequence(folder: Path) -> bool:
    return is_sequence(folder) or video_inside(folder) is not None or _holds_images(folder)


def _holds_images(folder: Path) -> bool:
    return bool(files_in(folder, IMAGE_SUFFIXES))
