"""Rows of features with their right answers, and the scorers that note them down while the method runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.logits import probability
from jointmc.features.table import Table
from jointmc.potentials.scorers import Scorers

EASY_SHARE = 0.02
"""The chance that an example which the scorer already gets right is kept."""
STAND_IN_LOGIT, STAND_IN_NOISE = 3.5, 2.0

Teach = Callable[[str, object], tuple[Array, Array] | None]
"""From a role and the subjects of its rows to their targets and weights, where the labels tell."""


@dataclass(frozen=True)
class Examples:
    names: Array
    features: Array
    """(rows, names)."""
    targets: Array
    """(rows,) probabilities, or (rows, outputs) numbers."""
    weights: Array

    @staticmethod
    def join(parts: Sequence[Examples]) -> Examples:
        columns = ([getattr(part, name) for part in parts] for name in ("features", "targets", "weights"))
        return Examples(parts[0].names, *(np.concatenate(column) for column in columns))

    def thinned(self, chance: Array, random: np.random.Generator) -> Examples:
        """Keeps each row by its chance, and weighs it up so that the expected loss stays the same."""
        rows = np.flatnonzero(random.random(len(chance)) < chance)
        return Examples(
            self.names, self.features[rows], self.targets[rows], self.weights[rows] / np.minimum(chance[rows], 1)
        )

    def sample(self, count: int, random: np.random.Generator) -> Examples:
        roots = np.sqrt(self.weights)
        return self if len(roots) <= count else self.thinned(roots * (count / roots.sum()), random)


@dataclass(kw_only=True)
class Recorder(Scorers):
    teach: Teach
    wanted: Sequence[str]
    """Patterns of the roles to note down."""
    random: np.random.Generator
    noted: dict[str, list[Examples]] = field(default_factory=lambda: defaultdict(list))

    def ask(self, role: str, subjects: object, table: Table) -> Array:
        taught = self.teach(role, subjects) if any(fnmatch(role, pattern) for pattern in self.wanted) else None
        scorer = self.by_role.get(role)
        # While features are being changed, a shipped scorer may ask for one that is gone.
        scorer = scorer if scorer and set(scorer.features) <= table.keys() else None
        if taught is None:
            return scorer(table) if scorer else np.zeros(len(next(iter(table.values()))), np.float32)
        targets, weights = (values.astype(np.float32) for values in taught)
        answers = scorer(table) if scorer else self._stand_in(targets)
        chance = np.ones(len(weights), np.float32)
        if scorer and targets.ndim == 1:
            chance = np.minimum(2 * np.sqrt(np.abs(probability(answers) - targets)) + EASY_SHARE, 1)
        rows = np.flatnonzero((weights > 0) & (self.random.random(len(chance)) < chance))
        features = np.array([column[rows] for column in table.values()], np.float32).T
        self.noted[role].append(Examples(np.array(list(table)), features, targets[rows], (weights / chance)[rows]))
        return answers

    def _stand_in(self, targets: Array) -> Array:
        """Until a role has a scorer, a noisy copy of the labels carries the method on to the later roles."""
        if targets.ndim > 1:
            return np.zeros_like(targets.T)
        return (STAND_IN_LOGIT * (2 * targets - 1) + self.random.normal(0, STAND_IN_NOISE, len(targets))).astype("f4")
