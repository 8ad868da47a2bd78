"""One level over pieces of chains: its candidate links, their costs and its multicut."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array, rival_ends
from jointmc.features.appearance import EndLooks, appearance_features
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.features.links import Ends, link_features
from jointmc.features.meetings import meeting_features
from jointmc.features.rivals import PASSED_ON, rival_features
from jointmc.graph.builders import Knowledge
from jointmc.graph.cutting import Cutting, kept_apart
from jointmc.graph.edges import Edges
from jointmc.graph.successors import candidate_links, roots_of
from jointmc.potentials.paper import prior_shift
from jointmc.potentials.scorers import Scorers

LINKS_AT_ONCE = 2**14
MOST_STEPS = 1000
MOST_SAY_OF_LOOKS = 0.8
HINT_SAY, SUREST_HINT = 0.3, 4.0
"""A source's pairs see much of what the scorers have seen, so their logits count in part."""
Role = Literal["pairs", "links"]
"""The scorer of a level: `pairs` joins single boxes, and `links` whole pieces."""


@dataclass(frozen=True)
class Level:
    steps: Annotated[int, Meta(ge=1, le=MOST_STEPS)]
    seconds: Annotated[float, Meta(ge=0, le=60)]
    """A link spans at most the longer of these two."""
    partners: Annotated[int, Meta(ge=1, le=64)]
    margin: float
    """Taken off every logit, so that early levels join only what is safe."""

    def stricter(self, caution: float) -> Level:
        return replace(self, margin=self.margin + caution)

    def _margin_under(self, cutting: Cutting) -> float:
        """A strict prior is caution too. Added up in full, the two would soon leave nothing to link."""
        strictness = max(-prior_shift(cutting.prior), 0)
        return math.hypot(self.margin, strictness) - strictness if self.margin > 0 else self.margin

    def solve(
        self,
        role: Role,
        boxes: Boxes,
        chains: Chains,
        pieces: Chains,
        known: Knowledge,
        scorers: Scorers,
        cutting: Cutting,
    ) -> tuple[Chains, Edges]:
        """The joined pieces, and the level's edges between their first boxes. `chains` show what lies beyond them."""
        links = _links(role, boxes, chains, pieces, known, self, scorers)
        edges, uncut = _multicut(Edges(links.pairs, links.costs - self._margin_under(cutting)), len(pieces), cutting)
        return pieces.joined(roots_of(links.pairs[uncut], len(pieces))), Edges(pieces.firsts[edges.pairs], edges.costs)


def _links(
    role: Role, boxes: Boxes, chains: Chains, pieces: Chains, known: Knowledge, level: Level, scorers: Scorers
) -> Edges:
    """Candidate pairs of pieces, with the logit that the second is the next piece of the first one's object."""
    ends = Ends.of(boxes, chains, pieces, known.calibration, known.quality, far=role == "links")
    horizon = min(max(level.steps, int(level.seconds * boxes.rate)), MOST_STEPS)
    links = candidate_links(boxes, ends, known.calibration, horizon, level.partners)
    if not len(links):
        return Edges.empty()
    looks = None if boxes.descriptors is None else EndLooks.of(boxes, chains, pieces, known.quality)
    logits, passed_on = np.empty(len(links), np.float32), np.empty((len(PASSED_ON), len(links)), np.float32)
    for start in range(0, len(links), LINKS_AT_ONCE):
        block = slice(start, start + LINKS_AT_ONCE)
        table = link_features(boxes, ends, known.calibration, links[block])
        logits[block] = scorers.ask(role, (pieces, links[block]), table)
        passed_on[:, block] = [table[name] for name in PASSED_ON]
        if looks:
            seen = {name: table[name] for name in PASSED_ON} | {"logit": logits[block].copy()}
            seen |= appearance_features(boxes, pieces, looks, links[block])
            logits[block] = scorers.ask("looks", (pieces, links[block]), seen)
            if boxes.carried:
                seen |= {"by_looks": logits[block].copy()} | meeting_features(boxes, pieces, links[block])
                by_meetings = scorers.ask("meetings", (pieces, links[block]), seen)
                logits[block] = by_meetings + _say_of_looks(boxes) * (logits[block] - by_meetings)
    lasts, firsts = pieces.lasts[links[:, 0]], pieces.firsts[links[:, 1]]
    if boxes.hints:
        logits += HINT_SAY * np.clip(boxes.hints.between(lasts, firsts), -SUREST_HINT, SUREST_HINT)
    by_class = known.classes.link_costs(lasts, firsts)
    spans = boxes.times[[pieces.firsts, pieces.lasts]]
    table = dict(zip(PASSED_ON, passed_on, strict=True)) | rival_features(links, logits + by_class, spans)
    return Edges(links, scorers.ask("rivals", (pieces, links), table) + by_class)


def _say_of_looks(boxes: Boxes) -> float:
    """`looks` learnt from real crowds, and knows them best. A video with one object cannot calibrate it."""
    return MOST_SAY_OF_LOOKS * (1 - 1 / max(float(boxes.population[1].mean()), 1))


def _multicut(links: Edges, count: int, cutting: Cutting) -> tuple[Edges, Array]:
    """The level's graph, and the rows of the links that stay uncut.

    Only attractive links are edges. The constraint is that two successors of a piece, or two predecessors, cannot
    be one object unless they are linked themselves.
    """
    costs = cutting.high_costs(links.costs)
    attractive = np.flatnonzero(costs > 0)
    edges = Edges(links.pairs[attractive], costs[attractive])
    contested = np.any([np.bincount(ends)[ends] > 1 for ends in edges.pairs.T], axis=0)
    if not contested.any():
        return edges, attractive
    # No optimum cuts a link without a rival, so the solver sees only the others.
    nodes, pairs = np.unique(edges.pairs[contested], return_inverse=True)
    open_links = Edges(pairs.reshape(-1, 2), edges.costs[contested])
    constraints = kept_apart(_rivals(open_links.pairs, len(nodes)), open_links, len(nodes))
    labels = cutting.solve(Edges.join(open_links, constraints), len(nodes)).labels
    uncut = ~contested
    uncut[contested] = _one_at_each_end(open_links, np.equal(*labels[open_links.pairs.T]))
    return Edges.join(edges, Edges(nodes[constraints.pairs], constraints.costs)), attractive[uncut]


def _rivals(pairs: Array, count: int) -> Array:
    """Two successors or two predecessors of one piece, unless they are linked themselves."""
    found = np.concatenate([rival_ends(pairs), rival_ends(pairs[:, ::-1])])
    keys = np.setdiff1d(np.sort(found) @ (count, 1), np.sort(pairs) @ (count, 1))
    return np.column_stack(np.divmod(keys, count))


def _one_at_each_end(links: Edges, uncut: Array) -> Array:
    """A cluster may hold a link that skips one of its pieces. Each end keeps its strongest, so chains never fork."""
    rows = np.flatnonzero(uncut)
    rows = rows[np.argsort(-links.costs[rows], kind="stable")]
    for end in range(2):
        rows = rows[np.sort(np.unique(links.pairs[rows, end], return_index=True)[1])]
    return np.isin(np.arange(len(uncut)), rows)
