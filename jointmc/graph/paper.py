"""The papers' edges: which pairs get one, and the equation that gives its cost."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.boxes import centres, iou
from jointmc.core.config import Positive
from jointmc.core.detections import Detections, Proposals
from jointmc.features.box_pairs import pair_features, pairs_within_reach
from jointmc.features.boxes import Boxes
from jointmc.features.contacts import ContactSampling, find_contacts
from jointmc.features.distances import Distances, pair_distances
from jointmc.features.spatial import nearby_pairs
from jointmc.graph.asynchronous import Continuation, continuations
from jointmc.graph.builders import Groups, LowLevel
from jointmc.graph.cutting import Cutting
from jointmc.graph.edges import Edges
from jointmc.graph.neighbours import Neighbourhood, neighbour_pairs
from jointmc.motion.points import Motion
from jointmc.potentials.paper import (
    clip_costs,
    cost_of_cut_probability,
    overlap_cut_probability,
    template_cut_probability,
    trajectory_join_score,
)
from jointmc.potentials.scorers import Scorers


@dataclass(frozen=True)
class MotionEdges:
    """The graph of MC: motion alone, between trajectories with a common life."""

    neighbourhood: Neighbourhood
    variation_floor: Positive
    motion_scale: Positive
    bias: float
    motion_weight: float

    def motion_term(self, distances: Distances) -> Array:
        return self.motion_weight * self.motion_scale * distances.motion

    def join_score(self, distances: Distances) -> Array:
        return self.bias - self.motion_term(distances)

    def build(self, motion: Motion, scorers: Scorers) -> LowLevel:
        pairs = neighbour_pairs(motion, self.neighbourhood)
        costs = self.join_score(pair_distances(motion, pairs, self.variation_floor))
        return LowLevel(Edges(pairs, clip_costs(costs)))


@dataclass(frozen=True)
class TrajectoryEdges(MotionEdges):
    """The graph of MCe: colour and place as well, and edges across time."""

    near_bias: float
    spatial_weight: float
    colour_weight: float
    continuation: Continuation
    continuation_bias: float
    continuation_weight: float

    def join_score(self, distances: Distances) -> Array:
        near = self.near_bias - self.spatial_weight * distances.spatial - self.colour_weight * distances.colour
        return trajectory_join_score(self.motion_term(distances), near, self.bias)

    def build(self, motion: Motion, scorers: Scorers) -> LowLevel:
        pairs, distances = continuations(motion, self.continuation)
        asynchronous = Edges(pairs, self.continuation_bias - self.continuation_weight * distances)
        return LowLevel(Edges.join(super().build(motion, scorers).edges, asynchronous))


@dataclass(frozen=True)
class OverlapEdges:
    """Detections within one frame and in neighbouring ones (2016, section 4.1)."""

    min_iou: float
    iou_slope: float
    max_distance: float
    distance_slope: float
    reach: Positive
    """Boxes further apart than this many widths get no edge."""
    needs_looks = False

    def cut_probability(self, one: Array, other: Array) -> Array:
        distance = 2 * np.linalg.norm((centres(one) - centres(other)) / (one[:, 2:] + other[:, 2:]), axis=1)
        bounds, slopes = (self.min_iou, self.max_distance), (self.iou_slope, self.distance_slope)
        return overlap_cut_probability(iou(one, other), distance, bounds, slopes)

    def build(self, proposals: Proposals, boxes: Boxes, scorers: Scorers, cutting: Cutting) -> Groups:
        plain = boxes.detections.boxes
        pairs = nearby_pairs(boxes.times, boxes.states[0].astype(float), self.reach * plain[:, [2, 2]], np.arange(2))
        edges = Edges(pairs, cost_of_cut_probability(self.cut_probability(plain[pairs[:, 0]], plain[pairs[:, 1]])))
        return Groups.of_single_nodes(proposals, edges.select(edges.costs != 0))


@dataclass(frozen=True)
class LogisticEdges:
    """Detections up to `horizon` seconds apart, so across occlusions, with logistic costs."""

    horizon: Positive
    gaps: Annotated[int, Meta(ge=1)]
    """The number of frame gaps, spread geometrically up to the horizon."""
    reach: Positive
    speed: Positive
    needs_looks = True

    def build(self, proposals: Proposals, boxes: Boxes, scorers: Scorers, cutting: Cutting) -> Groups:
        longest = max(self.horizon * boxes.rate, 1)
        gaps = np.unique([0, *np.rint(np.geomspace(1, longest, self.gaps)).astype(int)])
        pairs = pairs_within_reach(boxes, gaps, self.reach, self.speed)
        logits = scorers.ask("logistic_edges", pairs, pair_features(boxes, pairs))
        return Groups.of_single_nodes(proposals, Edges(pairs, clip_costs(logits)))


def source_edges(proposals: Proposals, scorers: Scorers) -> Groups:
    """Detection edges from a source's own pair features (2016, sections 4.2 and 4.3)."""
    links, members = proposals.links, proposals.members
    assert links is not None
    table, middles = dict(zip(links.feature_names, links.features.T, strict=True)), members[:, members.shape[1] // 2]
    logits = scorers.ask(f"{links.kind}_pairs", middles[links.pairs], table)
    return Groups.of_single_nodes(proposals, Edges(links.pairs, clip_costs(logits)))


@dataclass(frozen=True)
class TemplateEdges:
    """Detections and the trajectories of their frame (2016, section 3.1)."""

    sampling: ContactSampling
    sigma: Positive

    def build(self, motion: Motion, low: LowLevel, detections: Detections, scorers: Scorers) -> Edges:
        contacts = find_contacts(motion, detections, self.sampling, self.sigma)
        edges = Edges(
            contacts.pairs,
            cost_of_cut_probability(template_cut_probability(contacts.template, contacts.distance, self.sigma))
            * contacts.weights,
        )
        return edges.select(edges.costs != 0)
