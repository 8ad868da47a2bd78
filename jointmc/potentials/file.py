"""The file of fitted potentials that `jointmc fit` writes."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from jointmc.core.errors import UserError
from jointmc.potentials.network import Network
from jointmc.potentials.recognition import Signs
from jointmc.potentials.scorer import Layer, Scorer

FORMAT = 2


@dataclass(frozen=True)
class Fit[T: (Scorer, Network)]:
    """One role."""

    whole: T
    fold_of: dict[str, int]
    """The videos that it was fitted to."""
    folds: dict[int, T]
    """Each was fitted without the videos of that fold."""


@dataclass(frozen=True)
class Fits:
    videos: dict[str, Signs]
    roles: dict[str, Fit[Scorer]]
    networks: dict[str, Fit[Network]] = field(default_factory=dict)
    """The roles that answer with maps."""

    @property
    def all_roles(self) -> dict[str, Fit]:
        return {**self.roles, **self.networks}


def parse_fits(content: bytes, path: Path) -> Fits:
    try:
        found = msgspec.json.decode(content, type=_Header).format
        if found == 1:
            return msgspec.json.decode(content, type=_Format1).migrated()
        if found != FORMAT:
            raise UserError(f"{path} has format {found}, and this jointmc reads up to {FORMAT}. Upgrade jointmc.")
        return msgspec.json.decode(content, type=Fits)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is not a file of potentials from `jointmc fit`: {error}.") from error


def format_fits(fits: Fits) -> bytes:
    """JSON, with a line for each scorer."""
    return msgspec.json.encode({"format": FORMAT, **vars(fits)}).replace(b'{"features"', b'\n{"features"') + b"\n"


@dataclass(frozen=True)
class _Header:
    format: int


@dataclass(frozen=True)
class _Classifier:
    """logit = bias + linear . x + output . max(0, hidden x + hidden_bias)."""

    features: list[str]
    limits: list[tuple[float, float]]
    bias: float
    linear: list[float]
    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[float]

    def migrated(self) -> Scorer:
        # The linear term z is max(0, z) - max(0, -z).
        first = Layer([self.linear, [-weight for weight in self.linear], *self.hidden], [0, 0, *self.hidden_bias])
        return Scorer(self.features, self.limits, [[first, Layer([[1, -1, *self.output]], [self.bias])]])


@dataclass(frozen=True)
class _Role:
    classifier: _Classifier
    fitted_on: list[str]
    without: dict[str, _Classifier]

    def migrated(self) -> Fit:
        fold_of = {name: fold for fold, name in enumerate(self.fitted_on)}
        folds = {fold_of[name]: classifier.migrated() for name, classifier in self.without.items()}
        return Fit(self.classifier.migrated(), fold_of, folds)


@dataclass(frozen=True)
class _Format1:
    roles: dict[str, _Role]

    def migrated(self) -> Fits:
        videos = {name: Signs() for role in self.roles.values() for name in role.fitted_on}
        return Fits(videos, {name: role.migrated() for name, role in self.roles.items()})
