"""The upper levels over a video's own regions: which groups are parts of one object, and which are no object."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array, rival_ends
from jointmc.core.boxes import intersection
from jointmc.features.groups import RegionGroups, object_features, pair_features
from jointmc.features.table import Table, length
from jointmc.graph.cutting import Cutting, kept_apart
from jointmc.graph.doubts import doubts, sets_off_or_stops
from jointmc.graph.edges import Edges
from jointmc.potentials.scorers import Scorers

NO_ATTRACTION, STRAY_ATTRACTION = -6.0, -2.0
STRAY_LOGIT, HANDOVER_LOGIT = 1.0, 1.0
OWN_WAY, LASTING = 1.0, 0.3
"""A difference in mean velocity, where the video's fast motion has about 2; and a share of the host's life."""
LEAST_FAR_FRAMES = 3
"""Two groups that are far from each other in this many frames are two objects."""


@dataclass(frozen=True)
class Objects:
    groups: RegionGroups
    logits: Array
    """Whether each group is an object of its own."""


@dataclass(frozen=True)
class ObjectLevels:
    margins: tuple[float, ...]
    """One level for each, which takes it off every logit."""

    def build(self, groups: RegionGroups, scorers: Scorers, cutting: Cutting) -> Objects:
        for margin in self.margins:
            _, _, parts = _scored(groups, scorers)
            # What a long, large group says outweighs what a speck does.
            stakes = np.sqrt(groups.masses[parts.pairs[:, 0]])
            edges = Edges(parts.pairs, cutting.high_costs(parts.costs - margin) * stakes)
            edges = Edges.join(edges, kept_apart(_strangers(groups, edges), edges, len(groups)))
            groups = groups.merged(cutting.solve(edges, len(groups)).labels)
        return _without_strays(groups, scorers)


def _scored(groups: RegionGroups, scorers: Scorers) -> tuple[Table, Array, Edges]:
    """Each group's features and its logit of lying on an object; and the logits that two are one object."""
    table = object_features(groups)
    on_object = scorers.ask("objects", groups, table)
    pairs, features = pair_features(groups, on_object)
    logits = scorers.ask("parts", (groups, pairs), features)
    logits = np.where(sets_off_or_stops(table, pairs, features), np.maximum(logits, HANDOVER_LOGIT), logits)
    return table, on_object, Edges(pairs, logits)


def _without_strays(groups: RegionGroups, scorers: Scorers) -> Objects:
    """Judges which groups are objects of their own. One that only lies on an object joins the likeliest host."""
    table, on_object, parts = _scored(groups, scorers)
    best_last = parts.select(np.argsort(parts.costs, kind="stable"))
    guests, rows = best_last.pairs[:, 0], np.arange(len(groups))
    hosts, attraction = rows.copy(), np.full(len(groups), NO_ATTRACTION, np.float32)
    hosts[guests], attraction[guests] = best_last.pairs[:, 1], np.maximum(best_last.costs, NO_ATTRACTION)
    logits = scorers.ask("tracks", groups, table | {"on_object": on_object, "attraction": attraction}) - doubts(table)
    has_host = (attraction > STRAY_ATTRACTION) & (logits[hosts] > STRAY_LOGIT)
    is_stray = (logits < STRAY_LOGIT) & (on_object > 0) & has_host
    leaves = is_stray & _leaves(groups, hosts)
    logits, is_stray = np.where(leaves, on_object, logits), is_stray & ~leaves
    return Objects(groups.merged(np.where(is_stray, hosts, rows)), logits[~is_stray])


def _leaves(groups: RegionGroups, hosts: Array) -> Array:
    """A part travels with its whole, at least on average over a good share of its life."""
    velocities, lengths = np.array([groups.traits["later_x"], groups.traits["later_y"]]), groups.lives.lengths
    return (length(velocities - velocities[:, hosts]) > OWN_WAY) & (lengths >= LASTING * lengths[hosts])


def _strangers(groups: RegionGroups, edges: Edges) -> Array:
    """The pairs that attractive edges could join, though they are seen far apart."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    attractive = edges.pairs[edges.costs > 0]
    adjacency = csr_array((np.ones(len(attractive)), tuple(attractive.T)), (len(groups), len(groups)))
    owners = groups.lives.owners
    company = connected_components(adjacency, directed=False)[1][owners].astype(np.int64) << 32 | groups.frames
    places = rival_ends(np.column_stack([company, np.arange(len(owners))]))
    far = places[intersection(*groups.reaches[places.T]) == 0]
    pairs, counts = np.unique(owners[far], axis=0, return_counts=True)
    return pairs[counts >= LEAST_FAR_FRAMES]
