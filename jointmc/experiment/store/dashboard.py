"""`jointmc dashboard`: MLflow's pages for the store."""

import argparse
import os
import socket
import sys
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from jointmc.core.errors import UserError
from jointmc.experiment.store.errors import root_cause
from jointmc.experiment.store.location import artifact_root, set_mlflow_environment, store_uri, without_password

HOST = "127.0.0.1"
LATEST_SWEEPS, SEARCHED_RUNS = 5, 500


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("jointmc dashboard", description="Serves MLflow on this machine only.")
    parser.add_argument("--port", type=int, default=5000, help="default: %(default)s")
    port = parser.parse_args(arguments).port
    uri = store_uri()
    if uri.startswith("http"):
        raise UserError(f"MLFLOW_TRACKING_URI names a server: open {without_password(uri)}, or unset it.")
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot serve on port {port}: {error}. Choose another with --port.") from error

    set_mlflow_environment()
    from jointmc.experiment.store.database import database_of, escaped

    uri = escaped(uri)
    options = ["--host", HOST, "--port", str(port), "--workers", "1"]
    if database := database_of(uri):
        if not database.is_file():
            raise UserError(
                f"There is no MLflow store at {database}. Start the dashboard in the folder where you ran jointmc, "
                "or name the store with MLFLOW_TRACKING_URI."
            )
        options += ["--artifacts-destination", artifact_root(database).as_uri()]
    pages = runs_pages(uri)
    print(f"Store: {database or without_password(uri)}")
    for name, page in pages.items():
        print(f"{name}: http://{HOST}:{port}/{page}")
    print(f"MLflow is starting at http://{HOST}:{port}; Ctrl-C stops it.", flush=True)
    # MLflow's job runners serve its language-model features, and take gigabytes.
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    os.execv(sys.executable, [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", uri, *options])


def runs_pages(uri: str) -> dict[str, str]:
    """The page of each experiment that has runs, and of its latest sweeps. MLflow's front page shows only traces."""
    from jointmc.experiment.store.client import Store

    try:
        client = Store(uri).client
        experiments = client.search_experiments(order_by=["name"])
        return dict(page for experiment in experiments for page in _pages_of(experiment, client))
    except Exception as error:  # MLflow passes on the errors of every database driver.
        raise UserError(
            without_password(
                f"Could not open MLflow's store at {uri}: {root_cause(error)}. "
                "Mend the store, or point MLFLOW_TRACKING_URI at another."
            )
        ) from error


def _pages_of(experiment: Any, client: Any) -> Iterator[tuple[str, str]]:
    page = f"#/experiments/{experiment.experiment_id}/runs?workflowType=machine_learning"
    runs = client.search_runs([experiment.experiment_id], max_results=SEARCHED_RUNS)
    if runs:
        yield f"Runs of {experiment.name}", page
    # The newest run comes first, so each sweep ends up with its oldest.
    firsts = {run.data.tags["sweep"]: run for run in runs if "sweep" in run.data.tags}
    for sweep, run in list(firsts.items())[:LATEST_SWEEPS]:
        started, only_these = datetime.fromtimestamp(run.info.start_time / 1000), quote(f"tags.sweep = '{sweep}'")
        title = f"  Sweep over {run.data.tags.get('swept', 'its settings')}, {started:%Y-%m-%d %H:%M:%S}"
        yield title, f"{page}&searchFilter={only_these}"
