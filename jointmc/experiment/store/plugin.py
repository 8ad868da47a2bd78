"""The `mlflow.tracking_store` entry point for SQLite.

MLflow loads this module in the middle of its own import, so MLflow's parts are imported on first use.
"""

from typing import Any

MLFLOW_DEFAULT_ARTIFACT_ROOT = "./mlruns"


def open_store(store_uri: str, artifact_uri: str | None = None) -> Any:
    from mlflow.environment_variables import MLFLOW_ENABLE_WORKSPACES

    from jointmc.experiment.store.movable import MovableStore, MovableWorkspaceStore

    store = MovableWorkspaceStore if MLFLOW_ENABLE_WORKSPACES.get() else MovableStore
    return store(store_uri, artifact_uri or MLFLOW_DEFAULT_ARTIFACT_ROOT)
