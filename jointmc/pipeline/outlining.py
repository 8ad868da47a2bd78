"""The masks of a video's tracks: each is outlined in a close-up around its box."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.boxes import rescaled
from jointmc.core.crops import over_box
from jointmc.core.images import Size, resized, size_of
from jointmc.core.parallel import ordered_map
from jointmc.core.tracks import Tracks
from jointmc.decode.dense import empty_label_map
from jointmc.decode.hiding import hidden_boxes
from jointmc.decode.key_masks import FARTHEST_KEY, LEAST_MOVING, KeyMasks, with_evidence
from jointmc.decode.layers import Layer, stack
from jointmc.decode.territories import territories
from jointmc.features.boxed import box_colour_models, box_cues
from jointmc.features.closeups import Closeup, Surroundings, closeup_cues, colour_models, grid_cues
from jointmc.features.table import Table
from jointmc.graph.windows import rows_in
from jointmc.motion.changes import behind
from jointmc.motion.following import FlowOf
from jointmc.pipeline.backgrounds import Backgrounds
from jointmc.pipeline.sightings import Sightings
from jointmc.pipeline.stored import Points
from jointmc.potentials.scorers import Scorers

COLOUR_FRAMES, COLOUR_STRIDE = 48, 4
"""An object has a colour model for each block of this many frames, from every fourth."""
FENCE = 20
"""How steeply logits fall at the border of a track's territory or box."""
TERRITORY_EDGE = 0.4
CROWD = 3
"""Tracks in one frame."""
BOX_SLACK = 0.08
"""How far a mask may reach past a detector's box, as a share of half its side."""
ColourModels = dict[tuple[int, bool], Array]
"""By id, and by whether a detector gave the box."""


@dataclass(frozen=True)
class Outliner:
    tracks: Tracks
    """In frame order."""
    boxed: Array
    """Whether each box comes from a detector, and not from the video's own regions."""
    region_ids: Array
    """The track of each region, or 0."""
    points: Points
    backgrounds: Backgrounds
    sightings: Sightings
    scorers: Scorers
    threads: int
    keys: KeyMasks | None = None

    def masks(self) -> Iterator[Array]:
        """A (height, width) uint16 label map for every frame."""
        mask = np.empty(0)
        for outlined in ordered_map(lambda job: job and self.outline(*job), self._jobs(), self.threads):
            mask = mask.copy() if outlined is None else outlined
            yield mask

    def outline(self, frame: int, image: Image, colours: ColourModels) -> Array:
        return stack(list(self.layers(frame, image, colours)), empty_label_map(image, self._tracks_in(frame).ids))

    def layers(self, frame: int, image: Image, colours: ColourModels) -> Iterator[Layer]:
        tracks, boxed = self._tracks_in(frame), self.boxed[self._rows_in(frame)].tolist()
        if not len(tracks):
            return
        claims = self.sightings.painted(frame, self.region_ids)
        around = self.surroundings(frame, image, claims)
        owners = None if all(boxed) else territories(claims, tracks, size_of(image))
        for row, (label, box) in enumerate(zip(tracks.ids.tolist(), tracks.boxes, strict=True)):
            if (frame, label) in self._hidden or not (closeup := Closeup.around(box, size_of(image))):
                continue
            cues, lab = closeup_cues(closeup, around, colours[label, boxed[row]], tracks.boxes, row)
            subjects = frame, closeup, label
            if owners is None or boxed[row]:
                logits = self._in_box(subjects, cues, box_cues(closeup, cues, lab, tracks.boxes, row), len(tracks))
                room = (cues["depth"] / 2 + BOX_SLACK) / BOX_SLACK
            else:
                logits = self.scorers.ask("outliner", subjects, cues)
                room = closeup.of(cv2.blur((owners == label).astype(np.float32), (3, 3))) - TERRITORY_EDGE
            if self.keys and (evidence := self.keys.evidence(label, frame, closeup, self._flow_of)) is not None:
                logits = with_evidence(logits, evidence, moving=cues["found"] > 0)
            is_detected = boxed[row] and tracks.detections[row] >= 0
            yield Layer(label, closeup, np.minimum(logits, FENCE * room), box, is_detected)

    def colours_near(self, frame: int) -> ColourModels:
        first = frame - frame % COLOUR_FRAMES
        block = range(first, min(first + COLOUR_FRAMES, len(self.points.video)))
        rows, models = rows_in(self.tracks.frames, block), ColourModels()
        for boxed in (False, True):
            ids = np.unique(self.tracks.ids[rows.start : rows.stop][self.boxed[rows.start : rows.stop] == boxed])
            samples = (self._colour_sample(one, ids, boxed) for one in block[::COLOUR_STRIDE] if len(ids))
            fitted = (box_colour_models if boxed else colour_models)(ids, samples, self._frame_size)
            models |= {(label, boxed): model for label, model in fitted.items()}
        return models

    def belief(self, frame: int) -> Array:
        return self.sightings.belief(frame)

    def surroundings(self, frame: int, image: Image, claims: Array) -> Surroundings:
        shown, steps = int(self.points.shown[frame]), self.points.steps
        first = int(np.searchsorted(self.points.shown, shown))
        later, earlier = (self._flow_of(shown, 1), steps[shown]), (self._flow_of(first, -1), steps[first - 1])
        grids = grid_cues(self.belief(frame), claims, later, earlier, self._frame_size)
        if (located := self.backgrounds.plate(shown)) is None:
            return Surroundings(image, grids, None)
        plate, homography = located
        scenery, noise = behind(resized(image, size_of(plate.image)), plate, homography)
        return Surroundings(image, grids, (scenery, noise, plate.usual_noise))

    def _in_box(self, subjects: object, cues: Table, of_box: Table, company: int) -> Array:
        """The outliner of moving things has a say too, where the object moves and is alone. It doubles the time."""
        cues = {name: cue for name, cue in cues.items() if name != "kept"}
        logits = self.scorers.ask("box_outliner", subjects, cues | of_box)
        moving = (cues["found"] > 0) & (cues["depth"] > 0)
        if company >= CROWD or moving.mean() < LEAST_MOVING or cues["other_boxes"].any():
            return logits
        return (logits + self.scorers.ask("outliner", subjects, cues | {"kept": moving * np.float32(2)})) / 2

    def _colour_sample(self, frame: int, ids: Array, boxed: bool) -> tuple[Array, Array, Tracks]:
        tracks = self._tracks_in(frame)
        objects = self.belief(frame) if boxed else self.sightings.painted(frame, self.region_ids)
        return self.points.lab(frame), objects, tracks.select(np.isin(tracks.ids, ids))

    def views(self, frames: range) -> Iterator[tuple[int, Image, ColourModels]]:
        """What `outline` and `layers` need of these frames."""
        video, block, colours = self.points.video, -1, ColourModels()
        images = video.read(video.selection[frames.start : frames.stop : frames.step])
        for frame, image in zip(frames, images, strict=True):
            if frame // COLOUR_FRAMES != block:
                block, colours = frame // COLOUR_FRAMES, self.colours_near(frame)
            yield frame, image, colours

    def _jobs(self) -> Iterator[tuple[int, Image, ColourModels] | None]:
        """None for a frame that has the picture and the tracks of the one before it."""
        for frame, image, colours in self.views(range(len(self.points.video))):
            repeats = frame and self.points.steps["repeat"][frame - 1] and not self.boxed[self._rows_in(frame)].any()
            is_same = repeats and np.array_equal(self._tracks_in(frame).ids, self._tracks_in(frame - 1).ids)
            yield None if is_same else (frame, image, colours)

    def _rows_in(self, frame: int) -> Array:
        return np.arange(*np.searchsorted(self.tracks.frames, [frame, frame + 1]))

    def _tracks_in(self, frame: int) -> Tracks:
        return self.tracks.select(self._rows_in(frame))

    def _moving_share(self, frame: int, box: Array) -> float:
        belief = self.belief(frame)
        return float(over_box(belief, rescaled(box, self._frame_size, size_of(belief))).mean() / 255)

    @cached_property
    def _hidden(self) -> set[tuple[int, int]]:
        return hidden_boxes(self.tracks.select(self.boxed), self._moving_share)

    @cached_property
    def _flow_of(self) -> FlowOf:
        return lru_cache(4 * FARTHEST_KEY)(self.points.flow)

    @property
    def _frame_size(self) -> Size:
        return self.points.video.width, self.points.video.height
