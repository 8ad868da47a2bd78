"""The stage that compares frames with their background plates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.images import resized, size_of
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.video import Video
from jointmc.motion.changes import describe_changes
from jointmc.motion.plates import Plate, find_plates
from jointmc.motion.points import shown_frames
from jointmc.motion.views import grid_of
from jointmc.pipeline.cache import NamedArrays, Stored


@dataclass(frozen=True)
class Backgrounds:
    """Frames are those that have a view."""

    entry: Stored

    @staticmethod
    def arrays_of(video: Video, steps: Array, threads: int) -> NamedArrays:
        grid, shown = grid_of(video.width, video.height), shown_frames(steps)
        is_new = np.diff(shown, prepend=-1) > 0
        for number, plate in enumerate(find_plates(video, steps)):

            def compare(job: tuple[int, Image], plate: Plate = plate, number: int = number) -> dict[str, Array]:
                frame, image = job[0], resized(job[1], size_of(plate.image))
                homography = plate.locate(image)
                if homography is None:
                    return {}
                changes = describe_changes(image, plate, homography, grid)
                found = {"plate": np.array(number), "homography": homography, "changes": changes}
                return {f"{shown[frame]}/{name}": array for name, array in found.items()}

            yield from ((f"plate {number}/{name}", np.asarray(getattr(plate, name))) for name in _PLATE_FIELDS)
            images = video.read(video.selection[plate.frames.start : plate.frames.stop])
            jobs = zip(plate.frames, progress(images, "background", len(plate.frames)), strict=True)
            for arrays in ordered_map(compare, (job for job in jobs if is_new[job[0]]), threads):
                yield from arrays.items()

    def changes(self, frame: int) -> Array | None:
        return self.entry.get(f"{frame}/changes")

    def plate(self, frame: int) -> tuple[Plate, Array] | None:
        """Also its homography."""
        number = self.entry.get(f"{frame}/plate")
        return None if number is None else (self._plates(int(number)), self.entry[f"{frame}/homography"])

    @cached_property
    def _plates(self) -> Callable[[int], Plate]:
        entry = self.entry

        @lru_cache(2)
        def load(number: int) -> Plate:
            image, noise, is_fixed = (entry[f"plate {number}/{name}"] for name in _PLATE_FIELDS)
            return Plate(range(0), image, noise, bool(is_fixed))

        return load


_PLATE_FIELDS = ("image", "noise", "is_fixed")
