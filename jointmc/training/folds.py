"""Which labelled sequences show one video, and which fold each video is in."""

from collections.abc import Mapping, Sequence

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.labels import Labels
from jointmc.core.tracks import Tracks
from jointmc.core.video import Clip
from jointmc.metrics.matching import MATCH_IOU, find_overlaps
from jointmc.potentials.recognition import Content, Signs

SAME_VIDEO_SHARE = 0.3


def videos_of(sequences: Sequence[tuple[Clip, Labels, Content]]) -> tuple[list[str], dict[str, Signs]]:
    """Each sequence's video, named after the first sequence that shows it, and each video's signs.

    One video may come with several detectors, or with labels that different people made.
    """
    names: list[str] = []
    videos: dict[str, Signs] = {}
    for clip, labels, content in sequences:
        same = sorted(content.among(videos)) + [
            name
            for name, (other, other_labels, _) in zip(names, sequences, strict=False)
            if clip.video.width and _size(other) == _size(clip) and _labels_agree(labels, other_labels)
        ]
        name = same[0] if same else clip.name
        while not same and name in videos:
            name += "'"
        signs, known = content.signs(), videos.get(name, Signs())
        videos[name] = Signs(sorted({*known.marks, *signs.marks}), known.picture or signs.picture)
        names.append(name)
    return names, videos


def assign_folds(names: Sequence[str], count: int, given: Mapping[str, int]) -> dict[str, int]:
    """In turn, so that every fold gets some of each dataset. Videos in `given` keep their fold."""
    return {name: given.get(name, number % count) for number, name in enumerate(dict.fromkeys(names))}


def _size(clip: Clip) -> tuple[int, ...]:
    return clip.video.whole_length, clip.video.width, clip.video.height, *clip.video.selection[:2]


def _labels_agree(one: Labels, other: Labels) -> bool:
    if one.tracks is None or other.tracks is None:
        return False
    (frames, boxes), (other_frames, other_boxes) = sorted(map(_all_boxes, (one, other)), key=lambda each: len(each[0]))
    sample, order = slice(None, None, len(frames) // 300 + 1), np.argsort(other_frames, kind="stable")
    others = Tracks(other_frames, other_frames, other_boxes, other_frames).select(order)
    overlaps = find_overlaps(frames[sample], boxes[sample], others)
    return len(np.unique(overlaps.truth_rows[overlaps.iou >= MATCH_IOU])) > SAME_VIDEO_SHARE * len(frames[sample])


def _all_boxes(labels: Labels) -> tuple[Array, Array]:
    parts = [part for part in (labels.tracks, labels.unscored) if part is not None]
    return np.concatenate([part.frames for part in parts]), np.concatenate([part.boxes for part in parts])
