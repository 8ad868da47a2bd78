"""The 2D MOT 2015 benchmark, and any sequence in MOTChallenge's layout."""

from dataclasses import dataclass, replace
from pathlib import Path

from jointmc.core.errors import UserError
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry
from jointmc.datasets.regions import labels_of_masks
from jointmc.formats import mot
from jointmc.formats.folders import files_in, folders_in
from jointmc.formats.images import IMAGE_SUFFIXES
from jointmc.formats.seqinfo import SequenceInfo, read_sequence_info
from jointmc.formats.video import video_of_images, video_without_frames

# The 2015 download has no seqinfo.ini. The rates are those of Leal-Taixé et al. 2015, table 1.
TRAIN_FRAME_RATES = {
    "ADL-Rundle-6": 30, "ADL-Rundle-8": 30, "ETH-Bahnhof": 14, "ETH-Pedcross2": 14, "ETH-Sunnyday": 14,
    "KITTI-13": 10, "KITTI-17": 10, "PETS09-S2L1": 7, "TUD-Campus": 25, "TUD-Stadtmitte": 25, "Venice-2": 30,
}  # fmt: skip
TEST_FRAME_RATES = {
    "ADL-Rundle-1": 30, "ADL-Rundle-3": 30, "AVG-TownCentre": 2.5, "ETH-Crossing": 14, "ETH-Jelmoli": 14,
    "ETH-Linthescher": 14, "KITTI-16": 10, "KITTI-19": 10, "PETS09-S2L2": 7, "TUD-Crossing": 25, "Venice-1": 30,
}  # fmt: skip
FRAME_RATES = TRAIN_FRAME_RATES | TEST_FRAME_RATES


@dataclass(frozen=True)
class Mot15(Dataset):
    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        entries = benchmark_entries(data_root)
        if not entries:
            raise self.missing(data_root / "MOT15/{train,test}/*")
        return entries

    def open(self, entry: Entry) -> Video:
        return open_sequence(entry.path, FRAME_RATES.get(entry.name, self.fps))

    def labels(self, entry: Entry, video: Video) -> Labels:
        return sequence_labels(entry.path, video)


def benchmark_entries(data_root: Path) -> list[Entry]:
    entries = [Entry(folder.name, folder, "train") for folder in folders_in(data_root / "MOT15/train")]
    return entries + [Entry(folder.name, folder, "test") for folder in folders_in(data_root / "MOT15/test")]


def is_sequence(folder: Path) -> bool:
    """Whether a folder is in MOTChallenge's layout, rather than holding its frames itself."""
    parts = ("seqinfo.ini", SequenceInfo.imdir, "det", "gt/gt.txt")
    return any((folder / part).exists() for part in parts) and not files_in(folder, IMAGE_SUFFIXES)


def frames_folder(folder: Path) -> Path:
    return folder / _info_of(folder).imdir


def _info_of(folder: Path) -> SequenceInfo:
    path = folder / "seqinfo.ini"
    return read_sequence_info(path) if path.exists() else SequenceInfo()


def open_sequence(folder: Path, fps: float) -> Video:
    """A folder in MOTChallenge's layout, with or without its frames and `seqinfo.ini`."""
    info_path = folder / "seqinfo.ini"
    info = _info_of(folder)
    fps = info.framerate or fps
    frames = folder / info.imdir
    images = files_in(frames, IMAGE_SUFFIXES)
    if images:
        if info.seqlength not in (0, len(images)):
            raise UserError(
                f"{frames} holds {len(images)} frames, but {info_path} says {info.seqlength}. "
                "Restore the frames, or correct seqLength."
            )
        return video_of_images(images, fps)
    box_files = files_in(folder / "det", (".txt",)) + list(folder.glob("gt/gt.txt"))
    length = info.seqlength or mot.last_frame(box_files)
    if not length:
        raise UserError(f"{folder} has neither frames in {info.imdir}/ nor boxes in det/. See docs/datasets.md.")
    return video_without_frames(frames, length, info.imwidth, info.imheight, fps)


def sequence_labels(folder: Path, video: Video) -> Labels:
    """Boxes from `gt/gt.txt` and regions from `gt/masks/`, where they exist."""
    boxes = folder / "gt/gt.txt"
    labels = mot.read_labels(boxes, video) if boxes.exists() else Labels()
    return replace(labels, regions=labels_of_masks(folder / "gt/masks", video))
