"""Tracks as a COCO dataset: a box, a run-length mask and a `track_id` for each object in each frame."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jointmc.core.arrays import Array
from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.formats.rle import empty_runs, encode_objects


@contextmanager
def coco_writer(path: Path, tracks: Tracks, video: Video) -> Iterator[Callable[[Array | None], None]]:
    """Yields a function that takes the next frame's label map. The frames that are left get boxes alone.

    An image's id is its frame, counted from 1. Annotations are written as they come, so a long video fits in memory.
    """
    names = tracks.class_names()
    categories = {name: number for number, name in enumerate(sorted(set(names.values())), 1)}
    head = {
        "info": {"description": "Tracks by jointmc", "fps": video.whole_fps},
        "licenses": [],
        "categories": [{"id": number, "name": name, "supercategory": ""} for name, number in categories.items()],
        "images": [_image(frame, video) for frame in video.selection],
    }
    frames, count = zip(video.selection, tracks.frame_by_frame(len(video)), strict=True), 0
    with atomic(path) as partial, partial.open("w", encoding="ascii") as file:
        file.write(json.dumps(head).removesuffix("}") + ', "annotations": [')

        def write(frame: int, boxes: Tracks, label_map: Array | None) -> None:
            nonlocal count
            for annotation in _annotations(boxes, label_map):
                category, count = categories[names[annotation["track_id"]]], count + 1
                file.write(",\n" if count > 1 else "\n")
                file.write(json.dumps({"id": count, "image_id": frame + 1, "category_id": category} | annotation))

        yield lambda label_map: write(*next(frames), label_map)
        for frame, boxes in frames:
            write(frame, boxes, None)
        file.write("\n]}\n")


def _image(frame: int, video: Video) -> dict[str, Any]:
    """A video file's frames are named as CVAT names them."""
    name = video.frame_names[frame] if video.frame_names else f"frame_{frame:06d}.png"
    return {"id": frame + 1, "file_name": name, "width": video.width, "height": video.height}


def _annotations(boxes: Tracks, label_map: Array | None) -> Iterator[dict[str, Any]]:
    masks = {} if label_map is None else encode_objects(label_map)
    rows = zip(boxes.ids.tolist(), boxes.boxes.astype(float).round(2).tolist(), boxes.scores.tolist(), strict=True)
    for track_id, box, score in rows:
        segmentation: Any = []
        area = round(box[2] * box[3], 2)
        if label_map is not None:
            # An object that is hidden in this frame has an empty mask.
            counts, area = masks.get(track_id) or (empty_runs(label_map.size), 0)
            segmentation = {"size": list(label_map.shape), "counts": counts}
        shape = {"bbox": box, "segmentation": segmentation, "area": area, "iscrowd": 0}
        # CVAT and Datumaro look for the track among the attributes.
        yield shape | {"score": round(score, 4), "track_id": track_id, "attributes": {"track_id": track_id}}
