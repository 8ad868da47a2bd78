"""The maps from which a network finds the moving objects of a frame. The video sets the scale of each."""

from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array, group_by, rows_of
from jointmc.core.images import Size, follow, resized, size_of
from jointmc.core.logits import probability
from jointmc.features.colours import colour_bins, colour_counts, colour_evidence
from jointmc.features.foreground import signal_levels
from jointmc.features.table import Table, length
from jointmc.motion.camera import MAPS, camera_flow
from jointmc.motion.changes import CHANGES, STEPS_PER_NAT
from jointmc.motion.points import Motion
from jointmc.motion.views import View

LIGHTNESS_UNIT, CHROMA_UNIT = 50, 16
SLOWEST = 0.02
"""Cells a frame. Less is noise in any video."""


@dataclass(frozen=True)
class Side:
    """The step from a frame to its neighbour, earlier or later, in cells."""

    flow: Array
    back: Array
    """The flow that leads back, in the neighbour's cells."""
    camera: Array
    lab: Array
    """The neighbour's."""

    @staticmethod
    def both(first: View, second: View, model: Array, cell: Array) -> tuple[Side, Side]:
        """As the first frame sees the step between them, and as the second does."""
        forward, backward = first.forward.astype(np.float32), first.backward.astype(np.float32)
        camera = cv2.merge(list(camera_flow(model / cell[:, None], *size_of(forward))))
        return Side(forward, backward, camera, second.lab), Side(backward, forward, -camera, first.lab)


def colour_cues(lab: Array) -> Table:
    lightness, a, b = (channel - np.float32(128) for channel in cv2.split(lab)[:3])
    return {"l": lightness / LIGHTNESS_UNIT, "a": a / CHROMA_UNIT, "b": b / CHROMA_UNIT}


def plate_cues(colour_change: Array) -> Table:
    return {f"plate_{name}": squashed(4 * change) for name, change in colour_cues(colour_change).items()}


def squashed(values: Array) -> Array:
    """Linear near 0, and within -3 and 3."""
    return 3 * values / (np.abs(values) + np.float32(2))


class FrameCues:
    """For the frames of one window, whose trajectories have these logits of lying on an object."""

    def __init__(self, motion: Motion, logits: Array, grid: Size) -> None:
        trajectories, self.grid = motion.trajectories, grid
        self.cell = np.array([motion.width / grid[0], motion.height / grid[1]], np.float32)
        self._levels = signal_levels(motion).astype(np.float32)
        self._offsets, order = group_by(trajectories.point_frames(), len(motion.steps))
        owners = rows_of(trajectories.offsets)
        columns, rows = ((trajectories.points + 0.5) / self.cell).astype(np.int32).T
        self._cells = (np.minimum(rows, grid[1] - 1) * grid[0] + np.minimum(columns, grid[0] - 1))[order]
        belief = probability(logits)[owners]
        self._beliefs, self._ages = belief[order], np.log(np.minimum(trajectories.lengths, 20))[owners][order]
        self._spacing = motion.sampling / float(np.sqrt(self.cell.prod()))
        bins = colour_bins(motion.lab[::3])
        self._by_colour = colour_evidence(colour_counts(bins, belief[::3]), colour_counts(bins, 1 - belief[::3]))
        y, x = np.ogrid[-1 : 1 : grid[1] * 1j, -1 : 1 : grid[0] * 1j]  # type: ignore[misc]
        self._rim = (np.maximum(np.abs(x), np.abs(y)) ** 4).astype(np.float32)

    def of(self, frame: int, view: View, earlier: Side | None, later: Side | None, changes: Array | None) -> Table:
        return {
            **colour_cues(view.lab),
            "texture": np.log(view.lab[..., 3] / np.float32(32) + np.float32(0.2)),
            "rim": self._rim,
            "colour": self._by_colour.take(colour_bins(view.lab)) / 2,
            **self._of_points(frame),
            **self._of_flow(self._levels[frame], view, earlier, later),
            **self._of_changes(changes),
        }

    def _of_points(self, frame: int) -> Table:
        rows = slice(*self._offsets[frame : frame + 2])

        def spread(values: Array | None) -> Array:
            sums = np.bincount(self._cells[rows], values, self._rim.size).astype(np.float32).reshape(self._rim.shape)
            return cv2.GaussianBlur(sums, (0, 0), max(0.6 * self._spacing, 0.7)) * np.float32(self._spacing**2)

        support = spread(None) + np.float32(0.05)
        return {
            "support": np.minimum(support, 2),
            "belief": 3 * spread(self._beliefs[rows]) / support,
            "age": spread(self._ages[rows]) / support / 2,
        }

    def _of_flow(self, levels: Array, view: View, earlier: Side | None, later: Side | None) -> Table:
        """At the end of a shot, the one step stands for both."""
        still = np.zeros((*self._rim.shape, 2), np.float32)
        ahead = later or earlier or Side(still, still, still, view.lab)
        noise, signal = levels / np.sqrt(self.cell.prod())
        cues, speeds = {}, []
        for name, side in (("later", ahead), ("earlier", earlier or ahead)):
            direction = -1 if side is earlier else 1
            own = np.moveaxis(side.flow - side.camera, 2, 0)
            cues[f"{name}_x"], cues[f"{name}_y"] = squashed(own * np.float32(3 * direction / signal[0]))
            speeds.append(length(own))
            unexplained = cv2.absdiff(follow(side.lab, side.camera), view.lab)
            cues[f"{name}_unlike"] = np.log1p(cv2.transform(unexplained, np.array([[0.5, 1, 1, 0]])), dtype="f4") / 2
        speed = (speeds[0] + speeds[1]) / 2 + np.float32(SLOWEST)
        round_trip, flow, camera = (
            length(np.moveaxis(vectors, 2, 0)) + np.float32(SLOWEST)
            for vectors in (ahead.flow + follow(ahead.back, ahead.flow), ahead.flow, ahead.camera)
        )
        maps = resized(view.maps.astype(np.float32), self.grid)
        epipolar, barrier = (MAPS.index(name) for name in ("epipolar", "barrier"))
        return cues | {
            "speed": np.log(speed) / 2 + 1,
            "speed_over_noise": np.log(speed / noise[0]) / 2,
            # A camera follows its subject, which therefore moves less than the scenery.
            "followed": np.log((camera + signal[0] / 4) / (flow + signal[0] / 4)),
            "disagreement": np.log(round_trip / (noise[0] + SLOWEST)) / 2,
            "epipolar": np.log1p(maps[..., epipolar] / levels[0, epipolar]) / 2,
            "barrier": squashed(3 * maps[..., barrier] / levels[1, barrier]),
        }

    def _of_changes(self, changes: Array | None) -> Table:
        if changes is None:
            return dict.fromkeys(("has_plate", *CHANGES), np.zeros_like(self._rim))
        ratios = np.moveaxis(changes[..., :4] / np.float32(STEPS_PER_NAT), 2, 0)
        known = {"has_plate": np.ones_like(self._rim)} | dict(zip(CHANGES, ratios, strict=False))
        return known | plate_cues(changes[..., 4:])
