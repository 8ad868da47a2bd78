from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from jointmc.experiment.store.location import set_mlflow_environment


def client_of(uri):
    set_mlflow_environment()
    from mlflow import MlflowClient

    return MlflowClient(uri)


def uri_in(folder):
    return URL.create("sqlite", database=f"{folder}/outputs/mlflow.db").render_as_string()


def runs_in(folder, uri=None):
    """As MLflow's own client reads them, oldest first."""
    client = client_of(uri or uri_in(folder))
    return client.search_runs([client.get_experiment_by_name("jointmc").experiment_id], order_by=["start_time"])


def artifact_text(folder, run, name):
    with TemporaryDirectory() as target:
        return Path(client_of(uri_in(folder)).download_artifacts(run.info.run_id, name, target)).read_text()
