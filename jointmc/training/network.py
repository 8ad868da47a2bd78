"""Trains one scorer with scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_limits

from jointmc.core.arrays import Array
from jointmc.core.logits import probability
from jointmc.potentials.scorer import Layer, Scorer
from jointmc.training.examples import Examples

BATCH = 512
RATES = (4e-3, 1.5e-3, 4e-4, 1e-4)
"""Each learning rate gets an equal share of the epochs."""
LEAST_STEPS = 250
"""At each rate, however few the examples."""
TUNING_SLOWDOWN = 8
OUTLIERS = 5e-4
DECIMALS = 4


@dataclass(frozen=True)
class Training:
    hidden: tuple[Annotated[int, Meta(ge=1)], ...]
    """The width of each hidden layer. Without any, the scorer is a logistic regression."""
    decay: Annotated[float, Meta(ge=0)]
    """scikit-learn's penalty on squared weights."""
    epochs: Annotated[int, Meta(ge=1)]
    examples: Annotated[int, Meta(ge=100)]
    """The most that are taken from all videos together."""
    members: Annotated[int, Meta(ge=1)] = 1
    """Their mean is steadier than any one of them."""


def train(examples: Examples, training: Training, start: Scorer | None = None, trust: float = 1.0) -> Scorer:
    """From `start`, the targets are only `trust` parts the labels, and the rest what `start` already says."""
    names, targets = examples.names.tolist(), examples.targets
    limits = np.quantile(examples.features[:: len(targets) // 10**5 + 1], [OUTLIERS, 1 - OUTLIERS], axis=0)
    if start:
        known = start(dict(zip(names, examples.features.T, strict=True))).T
        targets = trust * targets + (1 - trust) * (probability(known) if targets.ndim == 1 else known)
        names, limits = start.features, np.array(start.limits).T
    x = np.clip(examples.features[:, [examples.names.tolist().index(name) for name in names]], *limits.astype("f4"))
    mean, spread = x.mean(axis=0, dtype=np.float64), x.std(axis=0, dtype=np.float64)
    spread = np.maximum(spread, (limits[1] - limits[0]) / 10 + 1e-3)
    x = ((x - mean) / spread).astype(np.float32)
    shares = examples.weights
    if targets.ndim == 1:
        x, targets, shares = _as_classes(x, targets, shares)
    members = []
    for seed, known_layers in enumerate(start.arrays if start else [None] * training.members):  # type: ignore[arg-type]
        layers = known_layers and [(weights.copy(), biases[:, 0].copy()) for weights, biases in known_layers]
        if layers:
            weights, biases = layers[0]
            layers[0] = (weights * spread).astype(np.float32), (biases + weights @ mean).astype(np.float32)
        (weights, biases), *rest = _train_member(x, targets, shares, training, seed, layers)
        weights = (weights / spread).round(DECIMALS)
        members.append([Layer(*map(_rounded, layer)) for layer in [(weights, biases - weights @ mean), *rest]])
    return Scorer(names, [(low, high) for low, high in _rounded(limits.T)], members)


def _train_member(
    x: Array, targets: Array, weights: Array, training: Training, seed: int, start: list[tuple[Array, Array]] | None
) -> list[tuple[Array, Array]]:
    """The weights and biases of each layer, for standardised features."""
    weights = weights / weights.mean()
    model = (MLPClassifier if targets.ndim == 1 else MLPRegressor)(
        hidden_layer_sizes=[len(biases) for _, biases in start[:-1]] if start else training.hidden,
        alpha=0 if start else training.decay,
        batch_size=min(BATCH, len(x)),
        warm_start=True,
        n_iter_no_change=10**6,
        random_state=np.random.RandomState(seed),
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), threadpool_limits(1):
        if start:
            model.set_params(max_iter=1).fit(x, targets, sample_weight=weights)
            model.coefs_, model.intercepts_ = [layer.T.copy() for layer, _ in start], [biases for _, biases in start]
        epochs = max(training.epochs // len(RATES), 0 if start else LEAST_STEPS * BATCH // max(len(x), BATCH), 1)
        for rate in RATES:
            model.set_params(learning_rate_init=rate / (TUNING_SLOWDOWN if start else 1), max_iter=epochs)
            model.fit(x, targets, sample_weight=weights)
    return [(layer.T, biases) for layer, biases in zip(model.coefs_, model.intercepts_, strict=True)]


def _as_classes(x: Array, targets: Array, weights: Array) -> tuple[Array, Array, Array]:
    """A row with a probability for its target counts once for each class. Both classes must occur."""
    shares = np.concatenate([1 - targets, targets]) * np.tile(weights, 2)
    shares[[0, len(x)]] += 1e-9
    rows = np.flatnonzero(shares > 0)
    return x[rows % len(x)], rows // len(x), shares[rows]


def _rounded(values: Array) -> list:
    return np.round(values.astype(np.float64), DECIMALS).tolist()
