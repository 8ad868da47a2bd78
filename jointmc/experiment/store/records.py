"""What a job tells MLflow when it starts and when it ends."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RunStart:
    experiment: str
    name: str
    time_ms: int
    params: dict[str, str]
    tags: dict[str, str]


@dataclass(frozen=True)
class RunEnd:
    run_id: str
    status: str
    """FINISHED, FAILED or KILLED."""
    time_ms: int
    metrics: dict[str, float]
    tags: dict[str, str]
    artifacts: dict[Path, Path]
    """The file to store at each path of the run's artifact folder."""
