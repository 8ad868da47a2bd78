"""A point tracker's output: a table with one row for each point of each trajectory."""

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.trajectories import Trajectories
from jointmc.core.video import Video
from jointmc.formats.captions import plain
from jointmc.formats.table import Table

CAPTIONS = {
    "trajectory": ("trajectory", "trajectory_id", "point", "point_id", "track", "track_id", "id"),
    "frame": ("frame", "frame_id", "frame_index"),
    "x": ("x",),
    "y": ("y",),
}
VISIBLE = ("visible", "visibility")


def trajectories_of(table: Table, video: Video, first_frame: int) -> Trajectories:
    """Sorted by their first frame. One is cut wherever it is hidden, leaves the picture or skips a frame."""
    columns = {field: _column(table, captions) for field, captions in CAPTIONS.items()}
    if None in columns.values() or not len(table):
        raise UserError(f"{table.name} needs rows under the header trajectory, frame, x, y.")
    owner_column, frame_column, x_column, y_column = (column or 0 for column in columns.values())
    whole_frames = table.integers(frame_column, "frame") - first_frame
    is_outside = (whole_frames < 0) | (whole_frames >= video.whole_length)
    table.reject(is_outside, f"the video's frames are {first_frame} to {video.whole_length - 1 + first_frame}")
    owners, frames = np.unique(table.words(owner_column), return_inverse=True)[1], video.to_selected(whole_frames)
    order = np.lexsort((whole_frames, owners))
    is_repeated = np.zeros(len(table), bool)
    is_repeated[order[1:]] = (np.diff(owners[order]) == 0) & (np.diff(whole_frames[order]) == 0)
    table.reject(is_repeated, "this trajectory occurs twice in this frame")
    points = np.column_stack([table.cells(x_column), table.cells(y_column)])
    for axis, column in enumerate((x_column, y_column)):
        if (is_word := np.isnan(points[:, axis]) & table.filled(column)).any():
            table.reject(is_word & (np.char.lower(table.words(column)) != "nan"), "a coordinate is not a number")
    if np.nanmax(np.abs(points), initial=0) <= 1:
        raise UserError(f"{table.name} has no coordinate above 1. Give pixels, and not shares of the image.")
    # A point whose place is missing compares as outside.
    is_inside = ((points >= 0) & (points <= (video.width - 1, video.height - 1))).all(axis=1)
    usable = order[(is_inside & _visible(table) & (frames >= 0))[order]]
    return _unbroken(owners[usable], frames[usable], points[usable], table.name)


def _column(table: Table, captions: tuple[str, ...]) -> int | None:
    header = [plain(caption) for caption in table.header]
    return next((header.index(plain(caption)) for caption in captions if plain(caption) in header), None)


def _visible(table: Table) -> Array:
    column = _column(table, VISIBLE)
    if column is None:
        return np.ones(len(table), bool)
    words, numbers = np.char.lower(table.words(column)), table.cells(column)
    table.reject(
        np.isnan(numbers) & ~np.isin(words, ["true", "false"]), "the visibility is not true, false or a number"
    )
    return (words == "true") | (numbers >= 0.5)


def _unbroken(owners: Array, frames: Array, points: Array, name: str) -> Trajectories:
    begins = (np.diff(owners, prepend=-1) != 0) | (np.diff(frames, prepend=0) != 1)
    offsets = np.append(np.flatnonzero(begins), len(frames))
    pieces = Trajectories(frames[begins].astype(np.int32), offsets, points.astype(np.float32))
    order = np.argsort(pieces.starts, kind="stable")
    moving = order[pieces.lengths[order] > 1]
    if not len(moving):
        raise UserError(f"{name} has no point that lies in the picture in two successive frames of those that run.")
    return pieces.select(moving)
