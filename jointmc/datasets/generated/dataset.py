"""Generated training clips, each written to the cache folder when it is first loaded."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from jointmc.core.files import atomic
from jointmc.core.labels import Labels
from jointmc.core.video import Video
from jointmc.datasets.base import Dataset, Entry
from jointmc.datasets.demo import painting
from jointmc.datasets.generated.shot import Shot
from jointmc.datasets.regions import labels_of_masks
from jointmc.formats import h264
from jointmc.formats.frame_names import Numbering
from jointmc.formats.label_maps import write_label_map
from jointmc.formats.video import open_video

_PREFIX = "generated-"
_FPS = 25


@dataclass(frozen=True)
class Generated(Dataset):
    count: Annotated[int, Meta(ge=1)]

    def find(self, data_root: Path, cache_dir: Path) -> list[Entry]:
        sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(painting.__file__), Path(h264.__file__)]
        version = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:12]
        names = [f"{_PREFIX}{number:03d}" for number in range(self.count)]
        return [Entry(name, cache_dir / "generated" / version / name, None) for name in names]

    def open(self, entry: Entry) -> Video:
        from filelock import FileLock

        movie = entry.path / "video.mp4"
        # Writing the files again would change their identity under the jobs that run beside this one.
        with FileLock(entry.path / ".lock"):
            if not movie.exists():
                _write(Shot(int(entry.name.removeprefix(_PREFIX))), movie, entry.path / "masks")
        return open_video(movie, self.fps)

    def labels(self, entry: Entry, video: Video) -> Labels:
        return Labels(regions=labels_of_masks(entry.path / "masks", video, Numbering(0), indexed=True))


def _write(shot: Shot, movie: Path, masks: Path) -> None:
    """The movie appears last, so a clip that has one is whole."""
    width, height = shot.stage.width, shot.stage.height
    with atomic(movie) as partial, h264.h264_writer(partial, width, height, _FPS, shot.crf, "superfast") as write:
        for frame, (image, label_map) in enumerate(shot.frames()):
            write(image)
            write_label_map(masks / f"{frame:05d}.png", label_map)
