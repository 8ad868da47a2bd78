"""Do two pieces look alike? Any vectors will do: the video's own chains show which directions tell objects apart."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.boxes import Boxes
from jointmc.features.chains import Chains
from jointmc.features.looks import shared_trajectories
from jointmc.features.table import Table, length, log

SHRINKAGE = 0.15
"""The share of the variation within chains that is taken to be alike in all directions."""
DRIFT = 0.5
"""How much a look changes over a gap, against its variation within a chain."""
SPANS = {"near": 3, "middle": 10, "far": 40}
"""An end is described by this many of its chain's boxes."""
LAG = 6
"""Variation within chains is measured over this many boxes, since a long chain may hold several objects."""
SAMPLES = 4000


@dataclass(frozen=True)
class EndLooks:
    """Of every piece's last box, then of every first one. Within a chain, each direction varies by 1."""

    means: dict[str, Array]
    masses: dict[str, Array]
    between: Array
    """The variance between objects in each direction."""
    plain: Array
    """Each direction's weight in the descriptors as they were given."""

    @staticmethod
    def of(boxes: Boxes, chains: Chains, pieces: Chains, quality: Array) -> EndLooks:
        assert boxes.descriptors is not None
        # A weak or crowded box shows less of its own object.
        weights = ((quality + 0.1) * (1.05 - boxes.crowding) ** 2)[chains.rows]
        vectors = boxes.descriptors[chains.rows]
        weighted = np.column_stack([vectors, np.ones(len(vectors))]) * weights[:, None]
        sums = np.pad(np.cumsum(weighted, axis=0), ((1, 0), (0, 0)))
        axes, between = _telling_axes(vectors, weights, chains)
        starts, stops, owners = pieces.offsets[:-1], pieces.offsets[1:], chains.owners[pieces.offsets[:-1]]
        means, masses = {}, {}
        for name, span in SPANS.items():
            behind = sums[stops] - sums[np.maximum(stops - span, chains.offsets[owners])]
            ahead = sums[np.minimum(starts + span, chains.offsets[owners + 1])] - sums[starts]
            totals = np.concatenate([behind, ahead], dtype=np.float32)
            means[name], masses[name] = totals[:, :-1] / totals[:, -1:] @ axes, totals[:, -1]
        return EndLooks(means, masses, between, (np.linalg.inv(axes) ** 2).sum(axis=1))


def appearance_features(boxes: Boxes, pieces: Chains, looks: EndLooks, links: Array) -> Table:
    tails, heads, count = links[:, 0], links[:, 1] + len(pieces), len(links)
    features = {"distinctness": np.full(count, np.log(np.log1p(looks.between).mean() + 0.02))}
    for name, means in looks.means.items():
        one, other, masses = means[tails], means[heads], looks.masses[name][[tails, heads]]
        identity = _same_against_other(one, other, masses, looks.between)
        distance = ((one - other) ** 2).mean(axis=1)
        features |= {
            f"{name}_identity": np.arcsinh(identity / 4),
            f"{name}_distance": log(distance, 0.05),
            f"{name}_plain_distance": log((one - other) ** 2 @ looks.plain / (looks.plain @ (1 + looks.between)), 0.01),
            f"{name}_cosine": (one * other).sum(1)
            / (np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1) + 1e-3),
            f"{name}_mass": log(masses.min(axis=0), 0.1),
        }
    pairs = np.column_stack([pieces.lasts[links[:, 0]], pieces.firsts[links[:, 1]]])
    return features | trajectory_features(boxes, pairs)


def trajectory_features(boxes: Boxes, pairs: Array) -> dict[str, Array]:
    """What the trajectories that pass through both boxes say. All is 0 without frames."""
    if boxes.looks is None or not boxes.shares_trajectories:
        return dict.fromkeys(("seen", "shared", "none_shared", "carried_miss"), np.zeros(len(pairs), np.float32))
    shared, either, *shift = shared_trajectories(boxes.looks, pairs)
    one, other = boxes.states[:, pairs[:, 0]], boxes.states[:, pairs[:, 1]]
    miss = length((other[:2] - one[:2] - shift) / np.exp((one[2:] + other[2:]) / 2))
    return {
        "seen": np.ones(len(pairs), np.float32),
        "shared": np.sqrt(shared / np.maximum(either, 1)),
        "none_shared": np.log1p(either) * (shared == 0),
        "carried_miss": (log(miss, 0.04) + 1) * (shared > 0),
    }


def _telling_axes(vectors: Array, weights: Array, chains: Chains) -> tuple[Array, Array]:
    """Directions of unit variance within chains, and each one's variance between them (Ioffe 2006)."""
    places = np.arange(0, len(vectors), len(vectors) // SAMPLES + 1)
    later = np.minimum(places + LAG, len(vectors) - 1)
    say = weights[places] * weights[later] * (chains.owners[places] == chains.owners[later])
    within = _covariance(vectors[later] - vectors[places], say) / 2
    total = _covariance(vectors[places], weights[places])
    within += (SHRINKAGE * np.trace(within) + 0.01 * np.trace(total) + 1e-9) / len(within) * np.eye(len(within))
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    spread, axes = np.linalg.eigh(whiten @ total @ whiten.T)
    return (whiten.T @ axes).astype(np.float32), np.maximum(spread - 1, 0.01).astype(np.float32)


def _same_against_other(one: Array, other: Array, masses: Array, between: Array) -> Array:
    """The log likelihood ratio of one object against two."""
    own_noise, other_noise = DRIFT + 1 / (masses[..., None] + 0.2)
    gain = between / (between + own_noise)
    same, unrelated = between * (1 - gain) + other_noise, between + other_noise
    return 0.5 * (np.log(unrelated / same) + other**2 / unrelated - (other - gain * one) ** 2 / same).sum(axis=1)


def _covariance(vectors: Array, weights: Array) -> Array:
    return ((vectors.T * weights) @ vectors).astype(np.float64) / (weights.sum() + 1e-9)
