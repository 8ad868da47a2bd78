"""What a file in experiments/ says."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from jointmc.core.errors import UserError
from jointmc.experiment.config import CONF

FOLDER = CONF.with_name("experiments")


@dataclass(frozen=True)
class Block:
    """One part of a table, or one row of panels: usually a dataset."""

    settings: str
    paper: dict[str, dict[str, float]] = field(default_factory=dict)
    """The paper's figures, by row and column."""


@dataclass(frozen=True)
class Axes:
    x: str
    y: str


@dataclass(frozen=True)
class Preset:
    title: str
    kind: Literal["table", "curves", "detectors"]
    settings: str
    blocks: dict[str, Block]
    rows: dict[str, str]
    columns: list[str] = field(default_factory=list)
    ranked_by: str | None = None
    ranking: list[str] = field(default_factory=list)
    """Rows from best to worst, as the paper found them."""
    priors: list[float] = field(default_factory=list)
    panels: list[Axes] = field(default_factory=list)
    cold: bool = False
    """Every run starts from an empty cache."""
    model_labelled: bool = False
    """Pedestrian masks are made by SAM from the true boxes."""
    notes: list[str] = field(default_factory=list)


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def load_preset(name: str) -> Preset:
    """A shipped preset by its name, or any by its path."""
    path = FOLDER / f"{name}.yaml" if name in names() else Path(name)
    if not path.is_file():
        raise UserError(f"There is no preset {name}. Choose from: {', '.join(names())}.")
    try:
        return msgspec.yaml.decode(path.read_bytes(), type=Preset)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is not a preset: {error}. The files in {FOLDER} are examples.") from error
