"""DAVIS: a mask in every frame, of one object in the 2016 edition and of several in that of 2017."""

from dataclasses import dataclass, replace
from pathlib import Path

from jointmc.core.labels import Labels, Sample
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry
from jointmc.datasets.regions import labels_of_masks
from jointmc.formats.folders import folders_in
from jointmc.formats.text import read_text
from jointmc.formats.video import open_video

_VALIDATION_SET = (
    "blackswan", "bmx-trees", "breakdance", "camel", "car-roundabout", "car-shadow", "cows", "dance-twirl",
    "dog", "drift-chicane", "drift-straight", "goat", "horsejump-high", "kite-surf", "libby",
    "motocross-jump", "paragliding-launch", "parkour", "scooter-black", "soapbox",
)  # fmt: skip


@dataclass(frozen=True)
class Davis(Dataset):
    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        root = data_root / "DAVIS/JPEGImages/480p"
        folders = folders_in(root)
        if not folders:
            raise self.missing(root / "*")
        list_of_2017 = data_root / "DAVIS/ImageSets/2017/val.txt"
        validation = read_text(list_of_2017).split() if list_of_2017.is_file() else _VALIDATION_SET
        return [Entry(f.name, f, "test" if f.name in validation else "train") for f in folders]

    def samples(self, data_root: Path, cache_dir: Path) -> list[Sample]:
        """DAVIS calls its labelled test sequences `val`."""
        return Dataset.samples(replace(self, split="test") if self.split == "val" else self, data_root, cache_dir)

    def open(self, entry: Entry) -> Video:
        return open_video(entry.path, self.fps)

    def labels(self, entry: Entry, video: Video) -> Labels:
        folder = entry.path.parents[2] / "Annotations/480p" / entry.name
        return Labels(regions=labels_of_masks(folder, video, indexed=True))
