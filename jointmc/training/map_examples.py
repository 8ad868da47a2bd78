"""Maps of features with their right answers, stored in bytes, and the varied batches that are drawn from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.images import Size
from jointmc.features.table import Table

FEATURE_STEPS, TARGET_STEPS, WEIGHT_STEPS = 24, 255, 20
BATCH = 8
GAIN_SPREAD = 0.18
CHANGE = ("change", "change_over_noise", "peak_change", "plate_l", "plate_a", "plate_b")
DROPPED = {("has_plate", "unrest", *CHANGE): 0.1, ("belief",): 0.1, ("colour",): 0.15, ("l", "texture"): 0.05}
"""The chance that an example loses these features, so that the network leans on none of them alone."""
FADED = {
    CHANGE: 0.3,
    ("belief", "later_x", "later_y", "earlier_x", "earlier_y", "barrier", "followed", "moves_alike"): 0.2,
    ("found", "kept"): 0.2,
}
"""The chance that these fade in parts of an example, as where an object has rested or the flow has missed a limb."""


def packed(table: Table, targets: Array, weights: Array) -> Array:
    """(rows, columns, features + 2) uint8."""
    features = np.array(list(table.values()), np.float32) * FEATURE_STEPS + 128
    maps = np.concatenate([features, [targets * TARGET_STEPS, weights * WEIGHT_STEPS]])
    return np.ascontiguousarray(np.moveaxis(np.clip(maps + 0.5, 0, 255).astype(np.uint8), 0, 2))


@dataclass(frozen=True)
class Batches:
    features: list[str]
    size: Size
    zoom: tuple[float, float]
    """The range by which an example is enlarged, before a part of `size` is cut from it."""

    def drawn(
        self, videos: Sequence[Sequence[Array]], weights: Array, random: np.random.Generator
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Each video has its packed examples, and its share of the draws."""
        while True:
            chosen = (videos[index] for index in random.choice(len(videos), BATCH, p=weights / weights.sum()))
            examples = (self._varied(examples[int(random.integers(len(examples)))], random) for examples in chosen)
            features, targets, shares = map(np.array, zip(*examples, strict=True))
            yield features, targets, shares

    def _varied(self, maps: Array, random: np.random.Generator) -> tuple[Array, Array, Array]:
        count, mirror = len(self.features), int(random.choice([-1, 1]))
        maps = self._cut(maps, random)
        maps = cv2.flip(maps, 1) if mirror < 0 else maps
        features = np.subtract(maps[..., :count], 128, dtype=np.float32) @ self._mixing(mirror, random)
        for names, chance in FADED.items():
            if random.random() < chance and (places := self._places(names)):
                patches = cv2.resize(random.normal(0.6, 1, (3, 4)).astype(np.float32), self.size)
                features[..., places] *= np.clip(patches, 0.1, 1)[..., None]
        targets, weights = np.split(maps[..., count:].astype(np.float32), 2, axis=2)
        return features, targets / TARGET_STEPS, weights / WEIGHT_STEPS

    def _cut(self, maps: Array, random: np.random.Generator) -> Array:
        rows, columns = maps.shape[:2]
        zoom = np.exp(random.uniform(*np.log(self.zoom)) + random.normal(0, 0.07, 2))
        width, height = np.minimum(self.size / zoom, (columns, rows)).astype(int)
        left, top = random.integers(columns - width + 1), random.integers(rows - height + 1)
        return cv2.resize(maps[top : top + height, left : left + width], self.size)

    def _mixing(self, mirror: int, random: np.random.Generator) -> Array:
        """Reverses the motion and changes the colours, at random. Neither changes what is an object."""
        mixing, place = np.eye(len(self.features), dtype=np.float32) / FEATURE_STEPS, self.features.index
        reverse = random.choice([-1, 1])
        angle, saturation = random.uniform(0, 2 * np.pi), random.uniform(0.5, 1.3) * (random.random() > 0.1)
        turn = saturation * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        for index, name in enumerate(self.features):
            if name.endswith(("_x", "_y")):
                mixing[index] *= reverse * (mirror if name.endswith("_x") else 1)
        for prefix in ("", "plate_"):
            chroma = [place(f"{prefix}a"), place(f"{prefix}b")]
            mixing[np.ix_(chroma, chroma)] = turn / FEATURE_STEPS
        mixing[place("l")] *= random.uniform(0.6, 1.4) * random.choice([1, 1, 1, -1])
        mixing[self._places(CHANGE)] *= random.uniform(0.5, 1.2)
        for names, chance in DROPPED.items():
            mixing[self._places(names)] *= random.random() > chance
        return mixing * np.exp(random.normal(0, GAIN_SPREAD, (len(mixing), 1))).astype(np.float32)

    def _places(self, names: Sequence[str]) -> list[int]:
        return [self.features.index(name) for name in names if name in self.features]
