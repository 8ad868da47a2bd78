"""Turns one labelled video's boxes into many: other spans, frame rates, cameras, score scales and descriptors."""

from dataclasses import dataclass, replace

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Detections
from jointmc.core.labels import Labels, UnscoredBoxes
from jointmc.features.boxes import Boxes
from jointmc.training.box_teacher import BoxTeacher
from jointmc.training.simulation import Random, drifting, log_uniform, shaken_boxes, simulated_detections

MOST_BOXES = 5000
"""A variant is a span of frames with about this many labelled boxes."""
STRIDES = (1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5, 10)
STRIDES_WITH_FRAMES = (1, 1, 1, 1, 2, 3, 5, 5, 5, 8, 10, 10, 15)
CLUTTERED_SHARE = 0.3


@dataclass(frozen=True)
class Variant:
    boxes: Boxes
    labels: Labels


def varied(source: Variant, random: Random, simulate: bool) -> Variant:
    """`simulate` replaces the detections by those of a simulated detector."""
    variant = _thinned(source, random)
    if variant.boxes.camera is None:
        variant = _refilmed(variant, random)
    assert variant.labels.tracks is not None
    if simulate and len(variant.labels.tracks):
        variant = replace(
            variant, boxes=Boxes(_sorted(simulated_detections(variant.labels.tracks, random)), variant.boxes.fps)
        )
    if not len(variant.boxes) or not len(variant.labels.tracks or []):
        return variant
    if variant.boxes.carried and random.random() < CLUTTERED_SHARE:
        variant = _cluttered(variant, random)
    variant = _rescored(variant, random)
    if not simulate and random.random() < 0.3:
        found = variant.boxes.detections
        variant = _with(variant, boxes=shaken_boxes(found.boxes, log_uniform(random, 0.01, 0.05), random))
    if variant.boxes.looks is None and random.random() < 0.2:
        variant = _with(variant, embeddings=_embeddings(variant, random))
    return variant


def _thinned(source: Variant, random: Random) -> Variant:
    """Every few frames of a span. They keep their numbers, as for a detector that skips frames."""
    tracks, stride = source.labels.tracks, int(random.choice(STRIDES_WITH_FRAMES if source.boxes.carried else STRIDES))
    assert tracks is not None
    length = int(tracks.frames.max()) + 1
    span = max(int(length * stride * MOST_BOXES / len(tracks) * random.choice([0.2, 1, 1])), 20 * stride)
    first = random.integers(max(length - span, 0) + 1)

    def rows(frames: Array) -> Array:
        return np.flatnonzero((frames >= first) & (frames < first + span) & ((frames - first) % stride == 0))

    unscored = source.labels.unscored
    unscored = unscored and UnscoredBoxes(*(column[rows(unscored.frames)] for column in vars(unscored).values()))
    # Carried boxes are judged in the frames between the detections too, and at the ends of the span.
    labels = source.labels if source.boxes.carried else Labels(tracks.select(rows(tracks.frames)), unscored=unscored)
    return Variant(_selected(source.boxes, rows(source.boxes.detections.frames)), labels)


def _refilmed(variant: Variant, random: Random) -> Variant:
    """Perhaps backwards, mirrored, on its side, smaller, or by a camera that sways."""
    tracks, unscored, found = variant.labels.tracks, variant.labels.unscored, variant.boxes.detections
    assert tracks is not None
    if not len(tracks):
        return variant
    last = max(int(part.frames.max(initial=0)) for part in (tracks, found, unscored) if part is not None)
    backwards, mirrored, turned, small, sways = random.random(5) < (0.5, 0.5, 0.12, 0.15, 0.25)
    sway = np.cumsum(drifting(random, (2, last + 1), random.uniform(0.5, 0.98)), axis=1).T * (1, 0.4)
    sway *= sways * log_uniform(random, 0.01, 0.15) * np.median(tracks.boxes[:, 2:])
    scale = min(log_uniform(random, 10, 30) / np.median(tracks.boxes[:, 2:]), 1) if small else 1

    def moved(frames: Array, boxes: Array) -> dict[str, Array]:
        boxes = np.hstack([boxes[:, :2] + sway[frames], boxes[:, 2:]]) * scale
        boxes[:, 0] = -boxes[:, 0] - boxes[:, 2] if mirrored else boxes[:, 0]
        boxes[:, 2:] = np.maximum(boxes[:, 2:], 1)
        return {
            "frames": last - frames if backwards else frames,
            "boxes": (boxes[:, [1, 0, 3, 2]] if turned else boxes).astype(np.float32),
        }

    unscored = unscored and replace(unscored, **moved(unscored.frames, unscored.boxes))
    labels = Labels(tracks.with_columns(**moved(tracks.frames, tracks.boxes)).in_frame_order(), unscored=unscored)
    # Users often leave the frame rate at its default.
    fps = variant.boxes.fps * (log_uniform(random, 0.5, 2) if random.random() < 0.3 else 1)
    return Variant(Boxes(_sorted(replace(found, **moved(found.frames, found.boxes))), fps), labels)


def _cluttered(variant: Variant, random: Random) -> Variant:
    """Many weak boxes beside the good ones, most of them in crowds, as YOLOX gives. Each moves as its original does."""
    boxes, count = variant.boxes, len(variant.boxes)
    doubled = np.flatnonzero(random.random(count) < random.uniform(0.05, 0.5) * (0.5 + 2 * boxes.crowding))
    strays = shaken_boxes(boxes.detections.boxes[doubled], log_uniform(random, 0.05, 0.25), random)
    weakened = boxes.strengths[doubled] * random.uniform(0.1, 0.7, len(doubled))
    variant = replace(variant, boxes=_selected(boxes, np.append(np.arange(count), doubled)))
    scores = np.append(boxes.strengths, weakened).astype(np.float32)
    variant = _with(variant, boxes=np.vstack([boxes.detections.boxes, strays]), scores=scores)
    return replace(variant, boxes=_selected(variant.boxes, np.lexsort((-scores, variant.boxes.detections.frames))))


def _rescored(variant: Variant, random: Random) -> Variant:
    """Another detector's scale and threshold; and some objects that it always finds, but never with confidence."""
    boxes = variant.boxes
    scores, identities = boxes.strengths.astype(float), BoxTeacher(variant.labels, boxes.detections).identities
    if random.random() < 0.3:
        faint = (random.random(identities.max() + 2) < 0.15) * random.uniform(0.2, 0.6, identities.max() + 2)
        scores *= 1 - faint[identities] * (identities > 0)
    kept = scores >= (random.uniform(0.1, 0.6) if random.random() < 0.3 else 0)
    choice, bend = random.random(), log_uniform(random, 0.3, 3)
    if choice < 0.25:
        scores = scores**bend
    elif choice < 0.5:
        scores = 1 - (1.001 - scores) ** bend
    elif choice < 0.57:
        scores, kept = np.ones(len(scores)), scores >= random.uniform(0.3, 0.6)
    boxes = _with(variant, scores=scores.astype(np.float32)).boxes
    order = np.lexsort((-scores, boxes.detections.frames))
    return replace(variant, boxes=_selected(boxes, order[kept[order]]))


def _embeddings(variant: Variant, random: Random) -> Array:
    """Vectors that tell objects apart anywhere from not at all to perfectly, and that blur where boxes overlap."""
    boxes, size = variant.boxes, int(random.integers(4, 48))
    identities = BoxTeacher(variant.labels, boxes.detections).identities
    count = identities.max() + 2
    uniforms = random.normal(size=(random.integers(1, 4), size))
    looks = uniforms[random.integers(len(uniforms), size=count)] + log_uniform(random, 0.05, 3) * random.normal(
        size=(count, size)
    )
    vectors = np.where((identities > 0)[:, None], looks[identities], random.normal(size=(len(boxes), size)))
    (one, other), overlaps = boxes.overlaps[0].T, boxes.overlaps[1][:, None] * random.uniform(0, 0.6)
    vectors[one], vectors[other] = (
        vectors[one] + overlaps * (vectors[other] - vectors[one]),
        vectors[other] + overlaps * (vectors[one] - vectors[other]),
    )
    noise = log_uniform(random, 0.1, 2)
    by_object = np.argsort(identities, kind="stable")
    vectors[by_object] += noise * random.random() * drifting(random, (size, len(boxes)), random.uniform(0.8, 0.99)).T
    return (vectors + noise * random.normal(size=vectors.shape)).astype(np.float32)


def _with(variant: Variant, **columns: Array) -> Variant:
    return replace(variant, boxes=replace(variant.boxes, detections=replace(variant.boxes.detections, **columns)))


def _selected(boxes: Boxes, rows: Array) -> Boxes:
    looks, carried = boxes.looks and boxes.looks.select(rows), boxes.carried and boxes.carried.select(rows)
    return replace(boxes, detections=boxes.detections.select(rows), looks=looks, carried=carried)


def _sorted(found: Detections) -> Detections:
    return found.select(np.lexsort((-found.scores, found.frames)))
