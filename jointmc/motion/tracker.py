"""Point trajectories from optical flow (Sundaram, Brox and Keutzer 2010; 2015, section 2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import cv2
import numba
import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, group_by, rows_of
from jointmc.core.images import Size, follow, size_of
from jointmc.core.trajectories import Trajectories
from jointmc.core.video import Clip
from jointmc.motion.flow import FlowSource
from jointmc.motion.frames import Frame
from jointmc.motion.points import CUES, POINT
from jointmc.motion.steps import Step, measure_steps
from jointmc.motion.views import View

NonNegative = Annotated[float, Meta(ge=0)]
NO_LIMITS = (0, np.inf, 0, np.inf)


@dataclass(frozen=True)
class TrackerSettings:
    occlusion: tuple[NonNegative, NonNegative]
    """(a, b): a point is lost where |w + w'|^2 > a (|w|^2 + |w'|^2) + b, in the flow's own pixels."""
    boundary: tuple[NonNegative, NonNegative]
    """(a, b): a point is lost where |grad u|^2 + |grad v|^2 > a |w|^2 + b."""
    min_texture: NonNegative
    """Points start where the structure tensor's smaller eigenvalue exceeds this share of its mean."""
    cut_survival: Annotated[float, Meta(ge=0, le=1)]
    cut_correlation: Annotated[float, Meta(ge=-1, le=1)]
    """A new shot begins where fewer points survive than this share, and the frames' details correlate less."""


@dataclass(frozen=True)
class Tracked:
    """One frame."""

    points: Array
    step: Array
    view: View | None
    """None where the next frame repeats this one: a run of equal frames has its view in the last."""
    picture: Array | None


def track_points(
    clip: Clip, flow: FlowSource, sampling: int, settings: TrackerSettings, threads: int
) -> Iterator[Tracked]:
    """Streams every frame. Each trajectory has at least two points."""
    size, limits = (clip.video.width, clip.video.height), settings.occlusion + settings.boundary
    alive, next_id = np.empty(0, POINT), 0
    for step in measure_steps(clip, flow, threads):
        seeds = _seed(alive["xy"], step.first, *size, sampling, settings)
        points = np.zeros(len(alive) + len(seeds), POINT)
        points[: len(alive)] = alive
        points["xy"][len(alive) :] = seeds
        moved, cues, survives = _follow(points["xy"], step, size, limits)
        cut = _is_cut(step, survives, settings)
        survives &= not cut
        is_seed = np.arange(len(points)) >= len(alive)
        described = survives if step.view else is_seed
        points["cues"][described] = cues[described]
        # A seed that is lost at once never becomes a trajectory.
        kept = survives | ~is_seed
        points, moved, survives = points[kept], moved[kept], survives[kept]
        born = len(points) - len(alive)
        points["id"][len(alive) :] = np.arange(next_id, next_id + born)
        next_id += born
        points["lab"] = _at(step.first.lab, points["xy"], *size)
        yield Tracked(points, step.summary(cut, repeat=not step.view), step.view, step.first.picture)
        alive = points[survives]
        alive["xy"] = moved[survives]
        alive["lab"] = _at(step.second.lab, alive["xy"], *size)
    yield _last(alive, step, size)


def describe_points(
    clip: Clip, flow: FlowSource, given: Trajectories, settings: TrackerSettings, threads: int
) -> Iterator[Tracked]:
    """As `track_points`, for known trajectories that are sorted by their first frame. The flow gives their cues."""
    size, owners = (clip.video.width, clip.video.height), rows_of(given.offsets)
    offsets, order = group_by(given.point_frames(), len(clip.video))
    latest_cues = np.zeros((len(given), len(CUES)), np.float32)

    def points_in(frame: int, image: Frame) -> Array:
        rows = order[offsets[frame] : offsets[frame + 1]]
        points = np.zeros(len(rows), POINT)
        points["id"], points["xy"], points["cues"] = owners[rows], given.points[rows], latest_cues[owners[rows]]
        points["lab"] = _at(image.lab, points["xy"], *size)
        return points

    for frame, step in enumerate(measure_steps(clip, flow, threads)):
        points = points_in(frame, step.first)
        cut = _is_cut(step, _follow(points["xy"], step, size, settings.occlusion + settings.boundary)[2], settings)
        _, cues, stays_in_view = _follow(points["xy"], step, size, NO_LIMITS)
        if step.view:
            points["cues"][stays_in_view] = latest_cues[points["id"][stays_in_view]] = cues[stays_in_view]
        yield Tracked(points, step.summary(cut, repeat=not step.view), step.view, step.first.picture)
    yield _last(points_in(len(clip.video) - 1, step.second), step, size)


def _last(points: Array, step: Step, size: Size) -> Tracked:
    return Tracked(points, step.summary(cut=False, repeat=False), step.last_view(*size), step.second.picture)


def _follow(places: Array, step: Step, size: Size, limits: tuple[float, ...]) -> tuple[Array, Array, Array]:
    scale = np.divide(size_of(step.forward), size)
    flows = step.forward, step.backward
    return _advance(np.ascontiguousarray(places), *flows, step.scenery.maps, scale, np.array(limits, float))


def _at(image: Array, points: Array, width: int, height: int) -> Array:
    """The pixels of a resized image under points of the full frame."""
    rows, columns = image.shape[:2]
    x = np.minimum(((points[:, 0] + 0.5) * (columns / width)).astype(np.int32), columns - 1)
    y = np.minimum(((points[:, 1] + 0.5) * (rows / height)).astype(np.int32), rows - 1)
    return image.reshape(rows * columns, -1).take(y * columns + x, axis=0)


def _seed(alive: Array, frame: Frame, width: int, height: int, sampling: int, settings: TrackerSettings) -> Array:
    """The textured grid sites that no live point is near."""
    first = min(sampling // 2, width - 1, height - 1)
    rows, columns = -(-(height - first) // sampling), -(-(width - first) // sampling)
    free = np.ones((rows + 2, columns + 2), bool)
    cells = (alive - first) / sampling + 1
    # A point claims the sites within 0.7 of a spacing, so that drifting points leave no crowds behind.
    for shift_x in (0.3, 0.7):
        for shift_y in (0.3, 0.7):
            free[(cells[:, 1] + shift_y).astype(np.int32), (cells[:, 0] + shift_x).astype(np.int32)] = False
    y, x = np.nonzero(free[1:-1, 1:-1])
    sites = (np.stack([x, y], axis=1) * sampling + first).astype(np.float32)
    return sites[_at(frame.lab, sites, width, height)[:, 3] > 32 * np.sqrt(settings.min_texture)]


def _is_cut(step: Step, survives: Array, settings: TrackerSettings) -> bool:
    if not len(survives) or survives.mean() >= settings.cut_survival:
        return False
    # Fast motion loses points too, but the flow still maps one frame's details onto the other's.
    warped = follow(step.second.grey, cv2.blur(step.forward, (31, 31)))
    first, second = (
        cv2.GaussianBlur(grey, None, 2) - cv2.GaussianBlur(grey, None, 8)
        for grey in (step.first.grey.astype(np.float32), warped.astype(np.float32))
    )
    correlation = (first * second).sum() / (np.sqrt((first**2).sum() * (second**2).sum()) + 1e-6)
    return bool(correlation < settings.cut_correlation)


@numba.njit(cache=True, nogil=True)
def _bilinear(field: Array, x: float, y: float, channel: int) -> float:
    x, y = min(max(x, 0.0), field.shape[1] - 1.001), min(max(y, 0.0), field.shape[0] - 1.001)
    column, row = int(x), int(y)
    right, down = x - column, y - row
    top = field[row, column, channel] * (1 - right) + field[row, column + 1, channel] * right
    bottom = field[row + 1, column, channel] * (1 - right) + field[row + 1, column + 1, channel] * right
    return top * (1 - down) + bottom * down


@numba.njit(cache=True, nogil=True)
def _advance(
    points: Array, forward: Array, backward: Array, maps: Array, scale: Array, limits: Array
) -> tuple[Array, Array, Array]:
    """Each point's next position, the cues of its step, and whether it is still tracked."""
    rows, columns = forward.shape[0], forward.shape[1]
    moved = np.zeros((len(points), 2), np.float32)
    cues = np.zeros((len(points), len(CUES)), np.float32)
    survives = np.zeros(len(points), np.bool_)
    x_axis, y_axis = np.int64(0), np.int64(1)  # Literals would compile `_bilinear` once each.
    for i in range(len(points)):
        x, y = (points[i, 0] + 0.5) * scale[0] - 0.5, (points[i, 1] + 0.5) * scale[1] - 0.5
        u, v = _bilinear(forward, x, y, x_axis), _bilinear(forward, x, y, y_axis)
        next_x, next_y = points[i, 0] + u / scale[0], points[i, 1] + v / scale[1]
        if not (0 <= next_x <= columns / scale[0] - 1 and 0 <= next_y <= rows / scale[1] - 1):
            continue
        back_u, back_v = _bilinear(backward, x + u, y + v, x_axis), _bilinear(backward, x + u, y + v, y_axis)
        speed, error = u * u + v * v, (u + back_u) ** 2 + (v + back_v) ** 2
        if not error <= limits[0] * (speed + back_u * back_u + back_v * back_v) + limits[1]:
            continue
        column, row = min(max(int(x + 0.5), 2), columns - 3), min(max(int(y + 0.5), 2), rows - 3)
        gradient = variance = 0.0
        for axis in range(2):
            gradient += ((forward[row, column + 1, axis] - forward[row, column - 1, axis]) / 2) ** 2
            gradient += ((forward[row + 1, column, axis] - forward[row - 1, column, axis]) / 2) ** 2
            total = squares = 0.0
            for r in range(row - 2, row + 3):
                for c in range(column - 2, column + 3):
                    value = np.float64(forward[r, c, axis])
                    total += value
                    squares += value * value
            variance += max(squares / 25 - (total / 25) ** 2, 0.0)
        if not gradient <= limits[2] * speed + limits[3]:
            continue
        survives[i] = True
        moved[i, 0], moved[i, 1] = next_x, next_y
        cues[i, 0], cues[i, 1] = np.sqrt(variance) / scale[0], np.sqrt(error) / scale[0]
        map_x, map_y = (x + 0.5) * maps.shape[1] / columns - 0.5, (y + 0.5) * maps.shape[0] / rows - 0.5
        for channel in range(maps.shape[2]):
            cues[i, 2 + channel] = _bilinear(maps, map_x, map_y, channel)
    return moved, cues, survives
