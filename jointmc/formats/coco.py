"""COCO JSON: a list of results, or a dataset with `images` and `annotations`. Masks are run lengths or polygons."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.crops import over_box
from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.core.video import Video
from jointmc.formats import polygons
from jointmc.formats.frame_names import UNSTATED, Numbering, frames_named, last_number
from jointmc.formats.rle import decode_rle
from jointmc.formats.text import read_text

log = logging.getLogger(__name__)

Number = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Side = Annotated[int, msgspec.Meta(ge=1, le=2**15)]


@dataclass(frozen=True)
class _RunLengths:
    size: tuple[Side, Side]
    counts: str | list[Annotated[int, msgspec.Meta(ge=0, le=2**30)]]


@dataclass(frozen=True)
class _Object:
    image_id: int | str
    bbox: list[Number] | None = None
    score: Number | None = None
    confidence: Number | None = None
    category_id: int | str | None = None
    category_name: str | None = None
    iscrowd: bool | int | None = False
    file_name: str | None = None
    segmentation: _RunLengths | list[list[Number]] | None = None

    @property
    def stated_score(self) -> float:
        return next((score for score in (self.score, self.confidence) if score is not None), 1.0)


@dataclass(frozen=True)
class _Category:
    id: int | str
    name: str | None = None


@dataclass(frozen=True)
class _Image:
    id: int | str
    file_name: str | None = None


@dataclass(frozen=True)
class _Dataset:
    annotations: list[_Object]
    images: list[_Image] = field(default_factory=list)
    categories: list[_Category] = field(default_factory=list)


def read_boxes(path: Path, video: Video, numbering: Numbering = UNSTATED) -> Detections:
    """An object without a `bbox` gets the box around its mask. Crowds are skipped."""
    try:
        content = msgspec.json.decode(read_text(path).strip() or "[]", type=_Dataset | list[_Object], strict=False)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is not COCO JSON: {error}. docs/yolo-coco.md describes the format.") from error
    content = _Dataset(content) if isinstance(content, list) else content
    frames = video.to_selected(_frames(content, video, path, numbering))
    crowds = np.array([one.iscrowd for one in content.annotations], bool)
    if crowds.any():
        log.info("%s: skipped %d annotations of crowds (iscrowd).", path, crowds.sum())
    kept = np.flatnonzero((frames >= 0) & ~crowds)
    if not len(kept):
        return Detections.empty()

    shapes = []
    for row in kept:
        try:
            shapes.append(_shape(content.annotations[row]))
        except ValueError as error:
            raise UserError(f"{path}, annotation {row + 1}: {error}. Correct or delete it.") from error
    boxes = np.array([box for box, _ in shapes], np.float32)
    if boxes.max() <= 1 and (boxes % 1).any():
        raise UserError(f"{path}: the boxes are shares of the image's size, but COCO's are pixels. Scale them.")
    objects = [content.annotations[row] for row in kept]
    scores = np.array([one.stated_score for one in objects], np.float32)
    masks, mask_ids = polygons.stack_masks([mask for _, mask in shapes])
    return Detections(frames[kept], boxes, scores, masks, mask_ids, _classes(objects, content.categories))


def _frames(content: _Dataset, video: Video, path: Path, numbering: Numbering) -> Array:
    """By file name where there is one, else by the bare `image_id`."""
    listed = {str(image.id): image.file_name for image in content.images if image.file_name}
    keys = [one.file_name or listed.get(str(one.image_id), one.image_id) for one in content.annotations]
    distinct = dict.fromkeys([*listed.values(), *keys])
    names = [key for key in distinct if isinstance(key, str)]
    numbers = [key for key in distinct if isinstance(key, int)]
    if listed and numbers:
        raise UserError(f"{path}: an annotation has the image_id {numbers[0]}, which `images` does not list.")
    frame_of: dict[int | str, int] = dict(zip(names, frames_named(names, video, path, numbering), strict=True))
    if numbers:
        numbers += [image.id for image in content.images if isinstance(image.id, int)]
        frame_of.update(_frames_numbered(numbers, video, path, numbering).items())
    return np.array([frame_of[key] for key in keys], np.int32)


def _frames_numbered(numbers: list[int], video: Video, path: Path, numbering: Numbering) -> dict[int, int]:
    """A bare number is the one in an image's name or, failing that, the frame's own."""
    in_names = {last_number(name): frame for frame, name in enumerate(video.frame_names)}
    if numbering.first is None and len(in_names) == len(video.frame_names) and set(numbers) <= in_names.keys():
        log.info("%s: an image_id is the number in its image's name.", path)
        return {number: in_names[number] for number in numbers}
    first = numbering.first_of(numbers, video.whole_length, (1, "as COCO's ids do"), path)
    if stray := [number for number in numbers if not 0 <= number - first < video.whole_length]:
        raise UserError(
            f"{path}: the image_id {stray[0]} matches no frame of the video. Use numbers from {first} to "
            f"{video.whole_length - 1 + first}, or list the file names under `images`."
        )
    return {number: number - first for number in numbers}


def _shape(one: _Object) -> tuple[Array, Array | None]:
    """The box, and the mask over it. Raises ValueError for a damaged object."""
    if len(one.bbox or ()) not in (0, 4):
        raise ValueError("`bbox` is not left, top, width and height")
    box = np.array(one.bbox) if one.bbox and any(one.bbox) else None
    if isinstance(one.segmentation, _RunLengths):
        pixels = decode_rle(one.segmentation.counts, *one.segmentation.size) * np.uint8(255)
        box = np.array(cv2.boundingRect(pixels), float) if box is None else box
        return box, over_box(pixels, box) if (box[2:] > 0).all() else None
    if any(len(outline) % 2 for outline in one.segmentation or []):
        raise ValueError("a polygon has an odd number of coordinates")
    if outlines := [np.reshape(outline, (-1, 2)) for outline in one.segmentation or [] if outline]:
        box = polygons.box_around(outlines) if box is None else box
        return box, polygons.fill(outlines, box) if (box[2:] > 0).all() else None
    if not one.bbox:
        raise ValueError("it has neither a `bbox` nor a `segmentation`")
    return np.array(one.bbox), None


def _classes(objects: list[_Object], categories: list[_Category]) -> Array | None:
    names = {str(category.id): category.name for category in categories}
    numbers = ["" if one.category_id is None else str(one.category_id) for one in objects]
    classes = [one.category_name or names.get(number) or number for one, number in zip(objects, numbers, strict=True)]
    return np.char.strip(classes) if any(classes) else None
