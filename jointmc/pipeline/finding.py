"""Finds what moves in every frame of a window."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.parallel import ordered_map
from jointmc.features.cues import FrameCues, Side
from jointmc.features.hindsight import Hindsight, Look, with_hindsight
from jointmc.motion.points import Motion
from jointmc.motion.views import View, grid_of
from jointmc.pipeline.backgrounds import Backgrounds
from jointmc.pipeline.stored import Points
from jointmc.potentials.scorers import Scorers


@dataclass(frozen=True)
class Finder:
    frames: range
    points: Points
    backgrounds: Backgrounds
    motion: Motion
    foreground: Array
    """Each trajectory's logit of lying on an object, by its own motion."""
    scorers: Scorers
    threads: int

    @cached_property
    def shown(self) -> list[int]:
        """The frames whose views stand for the window's."""
        return np.unique(self.points.shown[self.frames.start : self.frames.stop]).tolist()

    def find(self) -> list[Hindsight]:
        """One for each frame. A run of equal frames shares one."""
        found = with_hindsight(list(ordered_map(self._look, self._views(), self.threads)))
        return [found[run] for run in np.searchsorted(self.shown, self.frames)]

    @cached_property
    def _cues(self) -> FrameCues:
        return FrameCues(self.motion, self.foreground, grid_of(self.motion.width, self.motion.height))

    def _views(self) -> Iterator[tuple[int, View, Side | None, Side | None]]:
        """With the steps to the earlier and the later frame."""
        view, earlier = self.points.view(self.shown[0]), None
        for frame, following in zip(self.shown, self.shown[1:], strict=False):
            after = self.points.view(following)
            later, back = Side.both(view, after, self.points.steps["model"][frame], self._cues.cell)
            yield frame, view, earlier, later
            view, earlier = after, back
        yield self.shown[-1], view, earlier, None

    def _look(self, job: tuple[int, View, Side | None, Side | None]) -> Look:
        frame, view, earlier, later = job
        in_window = min(frame, self.frames[-1]) - self.frames.start
        cues = self._cues.of(in_window, view, earlier, later, self.backgrounds.changes(frame))
        return Look.of(self.scorers.ask("finder", frame, cues), cues, earlier, later)
