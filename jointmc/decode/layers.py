"""Stacks the outlines of a frame's objects into one label map."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.closeups import Closeup

CLEAR = 1.5
"""A logit from which an object surely covers a pixel. Among those that do, the nearest gets it."""
DEPTH_SAY = 1.0
LEAST_SHARE = 0.1
"""Of its box. A detected object gets this much, even where nothing tells it from its surroundings."""


@dataclass(frozen=True)
class Layer:
    label: int
    closeup: Closeup
    logits: Array
    """At the close-up's size."""
    box: Array
    is_detected: bool
    """Whether a detector has seen the object in this very frame."""

    @property
    def foot(self) -> float:
        """An object that stands lower in the picture is taken to be nearer."""
        return float(self.box[1] + self.box[3])

    def in_pixels(self) -> Array:
        logits = self.logits
        if self.is_detected and (inside := logits[self.closeup.depth_in(self.box[None])[0] > 0]).size:
            logits = logits + max(np.float32(1e-3) - np.quantile(inside, 1 - LEAST_SHARE), 0)
        return cv2.resize(logits, self.closeup.window[2:])


def stack(layers: Sequence[Layer], label_map: Array) -> Array:
    """Paints them into an empty label map, and returns it."""
    best, far_first = np.zeros(label_map.shape, np.float32), sorted(layers, key=lambda layer: layer.foot)
    for layer in far_first:
        logits, claimed = layer.in_pixels(), best[layer.closeup.pixels]
        strength = np.minimum(logits, CLEAR)
        wins = (logits > 0) & (strength + DEPTH_SAY > claimed)
        label_map[layer.closeup.pixels][wins], claimed[wins] = layer.label, strength[wins]
    for layer in far_first:
        pixels = label_map[layer.closeup.pixels]
        if layer.is_detected and not (pixels == layer.label).any():
            logits = layer.in_pixels()
            pixels[logits >= np.quantile(logits, 1 - LEAST_SHARE / 4)] = layer.label
    return label_map
