"""Logs through MLflow's client: to SQLite, to a server, or to any other database that it supports."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunInfo, RunTag, ViewType
from mlflow.exceptions import MlflowException

from jointmc.experiment.store.database import database_of, escaped, prepare
from jointmc.experiment.store.location import artifact_folder, artifact_root
from jointmc.experiment.store.records import RunEnd, RunStart

# A run's recorded artifact folder, where that lay beside the database when the experiment was made:
# by a run, by MLflow itself (number 0), or in the dashboard.
BESIDE_A_DATABASE = re.compile(r"(file:|/|[A-Za-z]:).*[/\\]mlartifacts(/0)?/\w+/artifacts|mlflow-artifacts:/\d.*")


class Store:
    def __init__(self, uri: str) -> None:
        uri = escaped(uri)
        self.database = database_of(uri)
        if self.database:
            prepare(uri, self.database)
        self.client = MlflowClient(uri)

    def start(self, run: RunStart) -> str:
        """Returns the new run's id."""
        info = self.client.create_run(self.experiment_id(run.experiment), run.time_ms, run.tags, run.name).info
        with self.failed_on_error(info.run_id):
            self.client.log_batch(info.run_id, params=[Param(*pair) for pair in run.params.items()], synchronous=True)
            self.make_artifact_folder(info)
        return info.run_id

    def end(self, run: RunEnd) -> None:
        metrics = [Metric(key, value, run.time_ms, step=0) for key, value in run.metrics.items()]
        tags = [RunTag(*pair) for pair in run.tags.items()]
        with self.failed_on_error(run.run_id):
            self.client.log_batch(run.run_id, metrics, tags=tags, synchronous=True)
            for name, source in run.artifacts.items():
                self.client.log_artifact(run.run_id, str(source), name.parent.as_posix() if name.parent.name else None)
        self.client.set_terminated(run.run_id, run.status, run.time_ms)

    @contextmanager
    def failed_on_error(self, run_id: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.client.set_terminated(run_id, "FAILED")
            raise

    def make_artifact_folder(self, run: RunInfo) -> None:
        """`MovableStore` prefers this folder to the recorded one, which is stale once the project has moved."""
        if self.database and BESIDE_A_DATABASE.fullmatch(run.artifact_uri):
            artifact_folder(self.database, run.run_id).mkdir(parents=True, exist_ok=True)

    def experiment_id(self, name: str) -> str:
        """Makes the experiment, or restores it."""
        experiment = self.client.get_experiment_by_name(name)
        try:
            if not experiment:
                location = artifact_root(self.database).as_uri() if self.database else None
                return self.client.create_experiment(name, location)
            if experiment.lifecycle_stage == "deleted":
                self.restore_without_runs(experiment.experiment_id)
        except MlflowException:
            # A parallel job may have been quicker.
            experiment = self.client.get_experiment_by_name(name)
            if not experiment or experiment.lifecycle_stage == "deleted":
                raise
        return experiment.experiment_id

    def restore_without_runs(self, experiment_id: str) -> None:
        """A deleted experiment keeps its name and takes no runs, and restoring it brings back all its runs."""
        deleted = list(self.deleted_runs(experiment_id))
        self.client.restore_experiment(experiment_id)
        for run_id in deleted:
            self.client.delete_run(run_id)

    def deleted_runs(self, experiment_id: str) -> Iterator[str]:
        token = None
        while True:
            page = self.client.search_runs([experiment_id], run_view_type=ViewType.DELETED_ONLY, page_token=token)
            yield from (run.info.run_id for run in page)
            if not (token := page.token):
                return
