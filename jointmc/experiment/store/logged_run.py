"""One job's MLflow run. Trouble with the store never stops the work; it is reported when the work ends."""

import logging
import math
import re
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from jointmc.core.errors import UserError
from jointmc.experiment.store.errors import StoreError
from jointmc.experiment.store.location import store_uri, without_password
from jointmc.experiment.store.records import RunEnd, RunStart
from jointmc.experiment.store.writer import Writer

log = logging.getLogger(__name__)

# MLflow's limits.
KEY_LENGTH = 250
VALUE_LENGTH = 6000


class LoggedRun:
    def __init__(self, experiment: str, name: str, config: Mapping[str, Any], tags: dict[str, str]) -> None:
        params = {legal_key(key): str(value) for key, value in flatten(config)}
        self.start = RunStart(experiment, name[:KEY_LENGTH], now_ms(), clipped(params), clipped(tags))
        self.uri = store_uri()
        self.started = Writer.shared().send(self.start)
        self.started.add_done_callback(self.warn_of_failure)

    def warn_of_failure(self, started: Future[str]) -> None:
        if started.exception():
            log.warning("MLflow at %s does not take this run; carrying on.", without_password(self.uri))

    def end(
        self, status: str, metrics: dict[str, float], tags: dict[str, str], folder: Path, files: list[Path]
    ) -> None:
        """Stores `files`, given relative to the run folder, as artifacts. Returns once the store has them."""
        ended_ms = now_ms()
        finite = {legal_key(key): float(value) for key, value in metrics.items() if math.isfinite(value)}
        artifacts = {name: folder.absolute() / name for name in files}
        try:
            if self.started.exception() and status != "KILLED":
                # A server that was down at the start may be back.
                self.started = Writer.shared().send(self.start)
            record = RunEnd(self.started.result(), status, ended_ms, finite, clipped(tags), artifacts)
            Writer.shared().send(record).result()
        except StoreError as error:
            raise UserError(
                without_password(
                    f"Could not log to MLflow at {self.uri}: {error}. The results are in {folder}. "
                    "Mend the store, or point MLFLOW_TRACKING_URI at another (unset: outputs/mlflow.db)."
                )
            ) from error


def flatten(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def legal_key(key: str) -> str:
    """MLflow refuses keys with characters such as `@ ( % +`. A long key keeps its end, which names the metric."""
    return re.sub(r"[^\w\-. /]", "_", key)[-KEY_LENGTH:]


def clipped(pairs: dict[str, str]) -> dict[str, str]:
    return {key: value[:VALUE_LENGTH] for key, value in pairs.items()}


def now_ms() -> int:
    return time.time_ns() // 1_000_000
