"""The ParkingLot sequences (Shu et al. 2012): frames or a video, with labels as CSV or MOTChallenge rows."""

from dataclasses import dataclass, replace
from pathlib import Path

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry
from jointmc.datasets.mot15 import open_sequence, sequence_labels
from jointmc.formats import mot
from jointmc.formats.box_table import CORNERS, SIZES
from jointmc.formats.folders import files_in, folders_in
from jointmc.formats.table import read_table
from jointmc.formats.video import VIDEO_SUFFIXES, open_video


@dataclass(frozen=True)
class ParkingLot(Dataset):
    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        folders = folders_in(data_root / "ParkingLot")
        if not folders:
            raise self.missing(data_root / "ParkingLot/*")
        return [Entry(folder.name, folder, None) for folder in folders]

    def open(self, entry: Entry) -> Video:
        if (entry.path / "img1").is_dir():
            return open_sequence(entry.path, self.fps)
        return open_video(_at_most_one(files_in(entry.path, VIDEO_SUFFIXES)) or entry.path, self.fps)

    def labels(self, entry: Entry, video: Video) -> Labels:
        path = _at_most_one(files_in(entry.path, (".csv",)) or files_in(entry.path, (".txt",)))
        if path is None or (entry.path / "gt/gt.txt").exists():
            return sequence_labels(entry.path, video)
        table = read_table(path)
        # MOTChallenge rows have more columns, and sizes that need not exceed their corner.
        left, top, right, bottom = map(table.cells, range(2, 6))
        has_corners = not table.filled(6).any() and ((right > left) & (bottom > top)).all()
        labels = mot.labels_of(path, mot.box_table(table, CORNERS if has_corners else SIZES), video)
        return replace(labels, regions=sequence_labels(entry.path, video).regions)


def _at_most_one(files: list[Path]) -> Path | None:
    if len(files) > 1:
        raise UserError(f"{files[0]} and {files[1].name} could both be meant. Keep one in the sequence's folder.")
    return files[0] if files else None
