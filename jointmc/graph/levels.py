"""The learned detection edges: a loop over levels, each one multicut whose clusters are the next level's nodes."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.config import Share
from jointmc.core.detections import Proposals
from jointmc.core.logits import probability
from jointmc.features.boxes import Boxes
from jointmc.features.calibration import Calibration
from jointmc.features.chains import Chains
from jointmc.features.classes import Classes
from jointmc.features.paths import Paths, box_features
from jointmc.features.switches import switch_features
from jointmc.features.table import Table
from jointmc.graph.builders import Groups, Knowledge
from jointmc.graph.cutting import Cutting
from jointmc.graph.links import Level
from jointmc.graph.regrouping import absorbed, restored
from jointmc.graph.successors import seed_chains, with_useful_camera
from jointmc.potentials.scorers import Scorers

REVIEWED_SECONDS = 2.0
"""A review sees where an object hides through a gap of at most this length."""


@dataclass(frozen=True)
class Round:
    """Some levels over the solid pieces of the chains. Boxes that it sets aside return to the nearest piece."""

    levels: tuple[Level, ...]
    least_quality: Share | None = None
    """First every box is judged, and dropped if it is less likely than this to be on an object."""
    most_doubt: Share | None = None
    """Chains are then cut open wherever a switch to another object is likelier than this."""
    least_boxes: Annotated[int, Meta(ge=1)] = 1
    """Shorter pieces are set aside."""


@dataclass(frozen=True)
class Levels:
    first: Level
    """Its nodes are the single boxes."""
    rounds: tuple[Round, ...]
    caution: float
    """Looks can mend a needless cut. Where there are any, this is added to every margin and doubt, in logits."""
    keeps_groups_apart: bool
    """Whether the trajectories may join no two of the resulting chains."""

    needs_looks = True

    def build(self, proposals: Proposals, boxes: Boxes, scorers: Scorers, cutting: Cutting) -> Groups:
        caution = 0 if boxes.descriptors is None else self.caution
        boxes = with_useful_camera(boxes)
        seeds, known = _seeds(boxes)
        singles = seeds.cut_before(np.ones(len(seeds.rows), bool))
        first, first_edges = self.first.stricter(caution).solve("pairs", boxes, seeds, singles, known, scorers, cutting)
        chains = first
        for one in self.rounds:
            chains, solid, known = _reviewed(boxes, chains, known, one, caution, scorers)
            pieces = chains.cut_before(~solid | ~np.roll(solid, 1)).keep(solid)
            pieces = pieces.keep((pieces.lengths >= one.least_boxes)[pieces.owners])
            for level in one.levels if len(pieces) else ():
                pieces, _ = level.stricter(caution).solve("links", boxes, pieces, pieces, known, scorers, cutting)
            chains = restored(boxes, chains, pieces)
            if one.least_quality is not None and len(chains):
                chains = absorbed(boxes, chains, known.classes, REVIEWED_SECONDS * boxes.rate)
        return Groups.of_chains(len(boxes), chains, self.keeps_groups_apart, known, first_edges, first)


def judged(boxes: Boxes, chains: Chains, scorers: Scorers) -> Knowledge:
    """For chains that no level has made."""
    known = _first_knowledge(boxes, chains, Classes.by_name(boxes))
    if not len(chains):
        return known
    known, _, _ = _with_quality(boxes, chains, known, scorers)
    return known


def _seeds(boxes: Boxes) -> tuple[Chains, Knowledge]:
    classes = Classes.by_name(boxes)
    chains = seed_chains(boxes, np.flatnonzero(~classes.doubles(boxes)), classes.kinds)
    classes = classes.with_confusions_in(boxes, chains)
    chains = chains.keep(~classes.doubles(boxes)[chains.rows])
    return chains, _first_knowledge(boxes, chains, classes)


def _first_knowledge(boxes: Boxes, chains: Chains, classes: Classes) -> Knowledge:
    """Before any review, a box's quality is its detector's word."""
    return Knowledge(classes, Calibration.of(boxes, chains, boxes.strengths), boxes.strengths)


def _reviewed(
    boxes: Boxes, chains: Chains, known: Knowledge, one: Round, caution: float, scorers: Scorers
) -> tuple[Chains, Array, Knowledge]:
    """The chains without their false boxes, which of their places are beyond doubt, and what was learnt."""
    solid = np.ones(len(chains.rows), bool)
    if one.least_quality is None or not len(chains):
        return chains, solid, known
    calibration = Calibration.of(boxes, chains, known.quality)
    known, paths, table = _with_quality(boxes, chains, replace(known, calibration=calibration), scorers)
    if one.most_doubt is not None:
        doubt = probability(scorers.ask("switches", paths, switch_features(paths, calibration, table)) + caution)
        solid = doubt[paths.detected] <= one.most_doubt
    kept = known.quality[chains.rows] >= one.least_quality
    return chains.keep(kept), solid[kept], known


def _with_quality(boxes: Boxes, chains: Chains, known: Knowledge, scorers: Scorers) -> tuple[Knowledge, Paths, Table]:
    """Judges how likely each box is to be on an object. The paths and their features are what it went by."""
    paths = Paths.of(boxes, chains, REVIEWED_SECONDS * boxes.rate)
    table = box_features(paths, paths.states, known.calibration, known.classes)
    quality = np.zeros(len(boxes), np.float32)
    quality[chains.rows] = probability(scorers.ask("boxes", (paths, paths.states), table))[paths.detected]
    return replace(known, quality=quality), paths, table
