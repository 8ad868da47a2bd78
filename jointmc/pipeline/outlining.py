"""The masks of the objects that a video proposed itself: each is outlined in a close-up around its box."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.images import Size, resized, size_of
from jointmc.core.parallel import ordered_map
from jointmc.core.tracks import Tracks
from jointmc.decode.dense import empty_label_map
from jointmc.decode.territories import territories
from jointmc.features.closeups import Closeup, Surroundings, closeup_cues, colour_models, grid_cues
from jointmc.graph.windows import rows_in
from jointmc.motion.changes import behind
from jointmc.motion.points import shown_frames
from jointmc.pipeline.backgrounds import Backgrounds
from jointmc.pipeline.sightings import Sightings
from jointmc.pipeline.stored import Points
from jointmc.potentials.scorers import Scorers

COLOUR_FRAMES, COLOUR_STRIDE = 48, 4
"""An object has a colour model for each block of this many frames, from every fourth."""
ColourModels = dict[int, Array]


@dataclass(frozen=True)
class Outliner:
    tracks: Tracks
    """In frame order."""
    region_ids: Array
    """The track of each region, or 0."""
    points: Points
    backgrounds: Backgrounds
    sightings: Sightings
    scorers: Scorers
    threads: int

    def masks(self) -> Iterator[Array]:
        """A (height, width) uint16 label map for every frame."""
        mask = np.empty(0)
        for outlined in ordered_map(lambda job: job and self.outline(*job), self._jobs(), self.threads):
            mask = mask.copy() if outlined is None else outlined
            yield mask

    def outline(self, frame: int, image: Image, colours: ColourModels) -> Array:
        tracks = self._tracks_in(frame)
        mask = empty_label_map(image, tracks.ids)
        if not len(tracks):
            return mask
        claims = self.sightings.painted(frame, self.region_ids)
        around, owners = self._surroundings(frame, image, claims), territories(claims, tracks, size_of(image))
        for row, (label, box) in enumerate(zip(tracks.ids, tracks.boxes, strict=True)):
            if closeup := Closeup.around(box, size_of(image)):
                cues = closeup_cues(closeup, around, colours[label], tracks.boxes, row)
                logits = self.scorers.ask("outliner", (frame, closeup), cues)
                own = closeup.of(cv2.blur((owners == label).astype(np.float32), (3, 3)))
                inside = cv2.resize(np.minimum(logits, 20 * (own - 0.4)), closeup.window[2:]) > 0
                mask[closeup.pixels][inside] = label
        return mask

    def colours_near(self, frame: int) -> ColourModels:
        first = frame - frame % COLOUR_FRAMES
        block = range(first, min(first + COLOUR_FRAMES, len(self.points.video)))
        samples = (
            (self.points.view(self._shown[one]).lab, self.sightings.painted(one, self.region_ids), self._tracks_in(one))
            for one in block[::COLOUR_STRIDE]
        )
        rows = rows_in(self.tracks.frames, block)
        return colour_models(np.unique(self.tracks.ids[rows.start : rows.stop]), samples, self._frame_size)

    def _jobs(self) -> Iterator[tuple[int, Image, ColourModels] | None]:
        """None for a frame that has the picture and the tracks of the one before it."""
        colours: ColourModels = {}
        for frame, image in enumerate(self.points.video.frames()):
            colours = colours if frame % COLOUR_FRAMES else self.colours_near(frame)
            repeats = frame and self.points.steps["repeat"][frame - 1]
            is_same = repeats and np.array_equal(self._tracks_in(frame).ids, self._tracks_in(frame - 1).ids)
            yield None if is_same else (frame, image, colours)

    def _surroundings(self, frame: int, image: Image, claims: Array) -> Surroundings:
        shown, steps = int(self._shown[frame]), self.points.steps
        has_step = shown + 1 < len(steps) and not steps["cut"][shown]
        flow = self.points.view(shown).forward if has_step else None
        grids = grid_cues(self.sightings.belief(frame), claims, flow, steps[shown], self._frame_size)
        if (located := self.backgrounds.plate(shown)) is None:
            return Surroundings(image, grids, None)
        plate, homography = located
        scenery, noise = behind(resized(image, size_of(plate.image)), plate, homography)
        return Surroundings(image, grids, (scenery, noise, plate.usual_noise))

    def _tracks_in(self, frame: int) -> Tracks:
        return self.tracks.select(np.arange(*np.searchsorted(self.tracks.frames, [frame, frame + 1])))

    @cached_property
    def _shown(self) -> Array:
        return shown_frames(self.points.steps)

    @property
    def _frame_size(self) -> Size:
        return self.points.video.width, self.points.video.height
