"""Where MLflow keeps its runs, and the environment that MLflow runs in."""

import os
import re
from pathlib import Path

SQLITE = "sqlite:///"


def store_uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or SQLITE + "outputs/mlflow.db"


def artifact_root(database: Path) -> Path:
    return database.parent / "mlartifacts"


def artifact_folder(database: Path, run_id: str) -> Path:
    return artifact_root(database) / run_id / "artifacts"


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def set_mlflow_environment() -> None:
    """Must run before MLflow is imported, here or in a child process."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    # MLflow's own logging set-up reports every migration, and closes the process's other handlers.
    os.environ["MLFLOW_CONFIGURE_LOGGING"] = "false"
    # Its defaults retry a dead server for four minutes.
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
