"""The TUD pedestrian sequences: MOT15's copies, or the original files under `TUD/`."""

from dataclasses import dataclass
from pathlib import Path

from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry
from jointmc.datasets.mot15 import FRAME_RATES, benchmark_entries, is_sequence, open_sequence, sequence_labels
from jointmc.formats.folders import files_in, folders_in
from jointmc.formats.tud import read_annotations
from jointmc.formats.video import open_video


@dataclass(frozen=True)
class Tud(Dataset):
    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        entries = [entry for entry in benchmark_entries(data_root) if entry.name.startswith("TUD-")]
        taken = {entry.name for entry in entries}
        entries += [Entry(path.name, path, None) for path in folders_in(data_root / "TUD") if path.name not in taken]
        if not entries:
            raise self.missing(data_root / "{MOT15/*/TUD-*,TUD/*}")
        return entries

    def open(self, entry: Entry) -> Video:
        if is_sequence(entry.path):
            return open_sequence(entry.path, FRAME_RATES.get(entry.name, self.fps))
        return open_video(entry.path, self.fps)

    def labels(self, entry: Entry, video: Video) -> Labels:
        files = files_in(entry.path, (".al",)) + files_in(entry.path, (".idl",))
        return Labels(read_annotations(files[0], video)) if files else sequence_labels(entry.path, video)
