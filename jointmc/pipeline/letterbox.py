"""Black bars around a video's picture. They never move, so a run by motion alone would take them for the background."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jointmc.core.arrays import Array, Image
from jointmc.core.trajectories import LabelledTrajectories, Segmentation
from jointmc.core.video import Video
from jointmc.pipeline.result import Result

SAMPLED_FRAMES = 16
THINNEST_BAR = 0.02
SMALLEST_PICTURE = 0.25
"""Both are shares of the frame's side. An upright video fills 0.32 of a wide frame."""
BRIGHTEST_BAR = 32
"""In grey levels, as are the next two. Video that was not stretched to the full range has its black at 16."""
NOISE = 14
"""How far a pixel of a bar may stray in one frame."""
TEXTURE = 2
"""How far the pixels of a bar's line may stray on average, once the frames are averaged."""
RINGING_LINES = 16
"""Compression disturbs a bar up to one block away from the picture."""
EDGE_LINES = 2
"""Scaling blurs the picture's edge by up to this many lines."""
EDGE_RATIO = 3
"""The picture stands out at least this many times more than the ringing beside it."""


@dataclass(frozen=True)
class Picture:
    """The rows and columns of a frame that lie between its bars."""

    rows: range
    columns: range

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.rows.start, self.rows.stop), slice(self.columns.start, self.columns.stop)


def find_picture(video: Video) -> Picture | None:
    """None without bars. Bars come in opposite pairs, are dark and plain all along, and end at a straight edge."""
    if not video.has_frames:
        return None
    first = next(video.read(video.selection[:1]))
    if not (_has_dark_ends(first) or _has_dark_ends(first.swapaxes(0, 1))):
        return None
    spread = video.selection[:: -(-len(video) // SAMPLED_FRAMES)]
    greys = np.stack([cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in video.read(spread)])
    turned = greys.swapaxes(1, 2)
    plain = Picture(_between_plain_ends(greys), _between_plain_ends(turned))
    too_small = len(plain.rows) < SMALLEST_PICTURE * video.height or len(plain.columns) < SMALLEST_PICTURE * video.width
    if too_small or plain == Picture(range(video.height), range(video.width)):
        return None
    rows = _between_edges(greys[..., plain.window[1]], plain.rows)
    columns = _between_edges(turned[..., plain.window[0]], plain.columns)
    return Picture(rows, columns) if rows and columns else None


def cropped(video: Video, picture: Picture) -> Video:
    def read(frames: range) -> Iterator[Image]:
        return (np.ascontiguousarray(image[picture.window]) for image in video.read(frames))

    identity = f"{video.identity} {picture}"
    return replace(video, width=len(picture.columns), height=len(picture.rows), identity=identity, read=read)


def in_whole_frame(result: Result, picture: Picture, video: Video) -> Result:
    """The result of `cropped(video, picture)`, as one of `video`."""
    corner = np.array([picture.columns.start, picture.rows.start], np.float32)
    box_shift = np.pad(corner, (0, 2))
    segmentation, masks = result.segmentation, result.masks

    def moved(part: LabelledTrajectories) -> LabelledTrajectories:
        return replace(part, trajectories=replace(part.trajectories, points=part.trajectories.points + corner))

    def padded(mask: Array) -> Array:
        whole = np.zeros((video.height, video.width), mask.dtype)
        whole[picture.window] = mask
        return whole

    return replace(
        result,
        tracks=result.tracks.with_columns(boxes=result.tracks.boxes + box_shift),
        detections=replace(result.detections, boxes=result.detections.boxes + box_shift),
        segmentation=Segmentation(lambda: map(moved, segmentation.parts())) if segmentation else None,
        masks=(lambda: map(padded, masks())) if masks else None,
    )


def _has_dark_ends(image: Image) -> bool:
    return bool(image[[0, -1]].mean(axis=(1, 2)).max() <= BRIGHTEST_BAR)


def _between_plain_ends(greys: Array) -> range:
    """The lines of (frames, lines, pixels) that are left between two plain dark margins, or else all of them."""
    count = greys.shape[1]
    before, after = _plain_lines(greys), _plain_lines(greys[:, ::-1])
    # Ringing may take up the whole of a thin bar but its outer lines.
    is_pair = min(before, after) >= max(THINNEST_BAR * count - RINGING_LINES, 1)
    return range(before, count - after) if is_pair else range(count)


def _plain_lines(greys: Array) -> int:
    """How many lines, from the first on, have the first one's dark level everywhere and in every frame."""
    level = greys[:, 0].mean()
    if level > BRIGHTEST_BAR:
        return 0
    is_crossed = greys.max(axis=0).max(axis=1) > level + NOISE
    has_texture = np.abs(greys.mean(axis=0, dtype=np.float32) - level).mean(axis=1) > TEXTURE
    return int(np.argmax(np.append(is_crossed | has_texture, True)))


def _between_edges(greys: Array, lines: range) -> range | None:
    """Narrows `lines` by the ringing. None if a margin has no edge, as the dark around a lit object has none."""
    count = greys.shape[1]
    if len(lines) == count:
        return lines
    before, after = _edge(greys, lines.start), _edge(greys[:, ::-1], count - lines.stop)
    return range(before, count - after) if before and after else None


def _edge(greys: Array, plain_lines: int) -> int | None:
    """The first line after the plain ones that is mostly lit in most frames, if the light begins abruptly there."""
    near = greys[:, : plain_lines + RINGING_LINES + EDGE_LINES + 1]
    contrast = np.abs(np.median(near, axis=0) - greys[:, 0].mean())
    lit_lines = np.flatnonzero(np.median(contrast[:-EDGE_LINES], axis=1) > NOISE)
    if not len(lit_lines):
        return None
    edge = int(lit_lines[0])
    outside, inside = contrast[max(edge - EDGE_LINES, 0)].mean(), contrast[edge + EDGE_LINES].mean()
    return edge if inside > EDGE_RATIO * outside else None
