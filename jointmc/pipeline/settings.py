"""The settings that can be checked before anything slow is imported."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from platformdirs import user_cache_path

from jointmc.core.config import convert
from jointmc.core.errors import UserError
from jointmc.core.parallel import available_cores

GIGABYTE = 10**9


@dataclass(frozen=True)
class _Given:
    sampling: Annotated[int, Meta(ge=1, le=256)]
    working_pixels: Annotated[int, Meta(ge=10_000)] | None
    threads: Annotated[int, Meta(ge=1, le=1024)] | None
    cache_dir: str | int | None
    cache_limit_gb: Annotated[float, Meta(ge=0)]
    memory_limit_gb: Annotated[float, Meta(gt=0)] | None


@dataclass(frozen=True)
class Settings:
    prior: float
    sampling: int
    working_pixels: int | None
    threads: int
    cache_dir: Path
    cache_limit: float
    memory_limit: float | None
    """Both in bytes."""

    @staticmethod
    def from_config(config: Mapping[str, Any]) -> Settings:
        prior = config["prior"]
        if not (isinstance(prior, int | float) and 0 < prior < 1):
            raise UserError(
                f"prior={prior} is not strictly between 0 and 1. It is the probability that an edge is cut: "
                "start from 0.5, and raise it for more clusters."
            )
        given = convert(config, _Given, "")
        folder = user_cache_path("jointmc") if given.cache_dir is None else Path(str(given.cache_dir))
        return Settings(
            prior,
            given.sampling,
            given.working_pixels,
            given.threads or available_cores(),
            folder.expanduser(),
            given.cache_limit_gb * GIGABYTE,
            given.memory_limit_gb and given.memory_limit_gb * GIGABYTE,
        )
