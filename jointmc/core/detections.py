"""Detected boxes, and the graph nodes that a detector source makes of them."""

from dataclasses import dataclass, replace

import numpy as np

from jointmc.core.arrays import Array

MASK_SIZE = 64


@dataclass(frozen=True)
class Detections:
    frames: Array
    """(n,) int32."""
    boxes: Array
    """(n, 4) float32: left, top, width, height."""
    scores: Array
    """(n,) float32, on the detector's own scale."""
    masks: Array | None = None
    """(k, MASK_SIZE, MASK_SIZE) uint8: 255 x the probability of the object, stretched over the box."""
    mask_ids: Array | None = None
    """(n,) int32 rows of `masks`; boxes that use a template share its row."""
    classes: Array | None = None
    """(n,) text: each box's class by name, or by number where the source gives no names."""
    embeddings: Array | None = None
    """(n, d) float32: any vectors that are alike for one object."""
    input_rows: Array | None = None
    """(n,): where each box stood in a caller's table."""

    def __len__(self) -> int:
        return len(self.frames)

    def select(self, rows: Array) -> Detections:
        columns = {name: column for name, column in vars(self).items() if column is not None and name != "masks"}
        return replace(self, **{name: column[rows] for name, column in columns.items()})

    @staticmethod
    def empty() -> Detections:
        return Detections(np.empty(0, np.int32), np.empty((0, 4), np.float32), np.empty(0, np.float32))


@dataclass(frozen=True)
class Links:
    """Pairs of nodes that a source describes with features of its own."""

    kind: str
    """Names the fitted weights that turn the features into costs."""
    pairs: Array
    """(m, 2) int32."""
    features: Array
    """(m, len(feature_names)) float32."""
    feature_names: tuple[str, ...]


@dataclass(frozen=True)
class Proposals:
    """The high-level nodes of the joint graph: single detections, or tracklets of several."""

    detections: Detections
    """Sorted by frame, each with a mask and a usable box."""
    members: Array
    """(nodes, length) int32: each node's detections in consecutive frames. Nodes are sorted by first frame."""
    links: Links | None = None
    """None leaves the detection edges to the potentials."""
    cross_weight: float = 1.0
    """Multiplies the costs between these nodes and the trajectories (2016, section 4.3)."""

    @property
    def node_frames(self) -> Array:
        """The frame of each node's middle detection."""
        return self.detections.frames[self.members[:, self.members.shape[1] // 2]]

    @staticmethod
    def of_boxes(detections: Detections) -> Proposals:
        return Proposals(detections, np.arange(len(detections), dtype=np.int32)[:, None])
