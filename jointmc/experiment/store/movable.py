"""MLflow's SQLite store, made to find the artifacts that moved with its database.

MLflow records each run's artifact folder as an absolute path, and has no call that changes it.
This store corrects the path as it reads the run, and writes what MLflow's own store writes.
"""

from pathlib import Path
from typing import Any

from mlflow.entities import Run, RunInfo
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
from mlflow.store.tracking.sqlalchemy_workspace_store import WorkspaceAwareSqlAlchemyStore

from jointmc.experiment.store.location import artifact_folder


class MovableStore(SqlAlchemyStore):
    def get_run(self, run_id: str) -> Run:
        return self.relocated(super().get_run(run_id))

    def search_runs(self, *arguments: Any, **options: Any) -> list[Run]:
        page = super().search_runs(*arguments, **options)
        page[:] = map(self.relocated, page)
        return page

    def relocated(self, run: Run) -> Run:
        folder = artifact_folder(Path(self.engine.url.database or "").absolute(), run.info.run_id)
        if not folder.is_dir():
            return run
        info = dict(run.info) | {"artifact_uri": folder.as_uri()}
        return Run(RunInfo(**info), run.data, run.inputs, run.outputs)


class MovableWorkspaceStore(MovableStore, WorkspaceAwareSqlAlchemyStore):
    pass
