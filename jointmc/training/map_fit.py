"""From the examples of many videos to one role's networks: one for all videos, and one without each fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from jointmc.core.arrays import Array
from jointmc.core.config import Count
from jointmc.core.progress import progress
from jointmc.potentials.file import Fit
from jointmc.potentials.network import Network
from jointmc.training.map_examples import Batches

RATE = 3e-3


@dataclass(frozen=True)
class MapTraining:
    widths: list[Count]
    size: tuple[Count, Count]
    zoom: tuple[float, float]
    steps: Count
    frames: Count
    generated_frames: Count
    """The most that one real sequence gives, and one generated clip."""


@dataclass(frozen=True)
class MapVideo:
    name: str | None
    """None for a generated one, which is never left out."""
    weight: float
    examples: list[Array]


def fit_network(
    role: str,
    features: list[str],
    videos: Sequence[MapVideo],
    folds: Mapping[str, int],
    training: MapTraining,
    threads: int,
) -> Fit[Network]:
    fold_of = {video.name: folds[video.name] for video in videos if video.name}
    distinct = sorted(set(fold_of.values()))
    left_out = [None, *distinct * (len(distinct) > 1)]
    calls = (
        delayed(_train)(features, [one for one in videos if not one.name or folds[one.name] != fold], training)
        for fold in left_out
    )
    trained = Parallel(min(threads, len(left_out)), return_as="generator", max_nbytes=None)(calls)
    whole, *without = progress(trained, f"training {role}", len(left_out), "network")
    return Fit(whole, fold_of, dict(zip(distinct, without, strict=False)))


def _train(features: list[str], videos: Sequence[MapVideo], training: MapTraining) -> Network:
    from jointmc.training.unet import UNet, seeded, train_unet

    random, weights = seeded(0), np.array([video.weight for video in videos])
    batches = Batches(features, training.size, training.zoom).drawn([one.examples for one in videos], weights, random)
    model = UNet(features, training.widths)
    train_unet(model, batches, training.steps, RATE)
    return model.exported()
