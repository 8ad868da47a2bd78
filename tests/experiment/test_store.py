import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from jointmc.core.errors import UserError
from jointmc.experiment.results.run_folder import file_stems
from jointmc.experiment.store import dashboard
from jointmc.experiment.store.location import set_mlflow_environment
from jointmc.experiment.store.logged_run import LoggedRun
from jointmc.experiment.store.records import RunEnd, RunStart
from tests.conftest import ROOT
from tests.experiment.mlflow_runs import artifact_text, client_of, runs_in, uri_in

RELEASE = "690e44f"
ODD_NAME = "my%20project ?#1"
START_A_RUN = """
import sys
from pathlib import Path
from jointmc.experiment.store.logged_run import LoggedRun
run = LoggedRun("jointmc", sys.argv[1], {"dataset": {"name": "demo"}}, {"command": "run"})
"""
LOG_A_RUN = f"""{START_A_RUN}
Path("tracks").mkdir(exist_ok=True)
Path("tracks/a.txt").write_text(sys.argv[1])
run.end("FINISHED", {{"HOTA": 61.5}}, {{}}, Path.cwd(), [Path("tracks/a.txt")])
"""


def start_python(code, name, folder, source=ROOT, **environment):
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(source), *sys.path]), **environment}
    return subprocess.Popen([sys.executable, "-c", code, name], cwd=folder, env=environment, stdout=subprocess.PIPE)


def log_in_a_process(name, folder, source=ROOT, **environment):
    with start_python(LOG_A_RUN, name, folder, source, **environment) as process:
        assert process.wait() == 0


def log_here(name, folder, experiment="jointmc", uri=None):
    """What `LOG_A_RUN` does, without the seconds that a new process takes."""
    set_mlflow_environment()
    from jointmc.experiment.store.client import Store

    store = Store(uri or uri_in(folder))
    run_id = store.start(RunStart(experiment, name, time.time_ns() // 10**6, {"dataset.name": "demo"}, {}))
    (folder / "a.txt").write_text(name)
    store.end(RunEnd(run_id, "FINISHED", 1, {"HOTA": 61.5}, {}, {Path("tracks/a.txt"): folder / "a.txt"}))
    return run_id


def assert_whole(folder, names):
    runs = runs_in(folder)
    assert [run.info.run_name for run in runs] == names
    for run in runs:
        assert run.info.status == "FINISHED"
        assert (run.data.params, run.data.metrics) == ({"dataset.name": "demo"}, {"HOTA": 61.5})
        listed = client_of(uri_in(folder)).list_artifacts(run.info.run_id, "tracks")
        assert [file.path for file in listed] == ["tracks/a.txt"]
        assert artifact_text(folder, run, "tracks/a.txt") == run.info.run_name


@pytest.fixture(scope="module")
def release_project(tmp_path_factory):
    """A project with one run, logged by the release's own code. Tests that change it take a copy."""
    source = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE, "jointmc"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"This checkout lacks commit {RELEASE}")
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=source, check=True)
    project = tmp_path_factory.mktemp("projects") / ODD_NAME
    log_in_a_process("old", project, source, XDG_CACHE_HOME=str(source / "cache"))
    return project


def test_jobs_share_one_writer_and_keep_their_status(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    writers = set()
    for status in ("FINISHED", "FAILED", "KILLED"):
        run = LoggedRun("jointmc", status, {"a@b": {"c": 1}}, {"command": "run"})
        run.end(status, {"F (%)": 2, "lost": float("nan")}, {"error": "none"}, tmp_path, [])
        writers |= {child.pid for child in psutil.Process().children() if "writer_main" in " ".join(child.cmdline())}
    runs = runs_in(tmp_path)
    assert [run.info.status for run in runs] == ["FINISHED", "FAILED", "KILLED"]
    assert (runs[0].data.params, runs[0].data.metrics) == ({"a_b.c": "1"}, {"F ___": 2})
    assert (runs[0].data.tags["command"], runs[0].data.tags["error"]) == ("run", "none")
    assert len(writers) == 1

    with pytest.raises(UserError, match=r"absent\.txt"):
        LoggedRun("jointmc", "lost file", {}, {}).end("FINISHED", {}, {}, tmp_path, [Path("absent.txt")])
    assert runs_in(tmp_path)[-1].info.status == "FAILED"


def test_a_broken_store_is_reported_at_the_end_and_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///notes.db")
    Path("notes.db").write_text("my notes")
    run = LoggedRun("jointmc", "name", {}, {})
    with pytest.raises(UserError, match=r"Could not log to MLflow at sqlite:///notes\.db: .*not a database"):
        run.end("FINISHED", {}, {}, tmp_path, [])
    assert Path("notes.db").read_text() == "my notes"


def test_a_job_that_dies_is_marked_and_leaves_no_process(tmp_path):
    code = START_A_RUN + "run.started.result(); print('mlflow' in sys.modules, flush=True); import time; time.sleep(60)"
    with start_python(code, "doomed", tmp_path) as job:
        assert job.stdout.readline() == b"False\n"
        (writer,) = psutil.Process(job.pid).children()
        job.kill()
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while writer.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert [run.info.status for run in runs_in(tmp_path)] == ["KILLED"]


def test_parallel_jobs_make_one_store_and_need_no_home(tmp_path):
    # Permissions do not stop root, but a file in the place of a folder does.
    (tmp_path / "home").touch()
    environment = {"HOME": f"{tmp_path}/home", "XDG_CACHE_HOME": f"{tmp_path}/home/cache"}
    environment["JOINTMC_CACHE"] = f"{tmp_path}/{ODD_NAME}"
    jobs = [start_python(LOG_A_RUN, "job", tmp_path / "project", **environment) for _ in range(2)]
    assert [(job.communicate()[0], job.returncode) for job in jobs] == [(b"", 0)] * 2
    assert_whole(tmp_path / "project", ["job", "job"])
    assert len(list((tmp_path / ODD_NAME).glob("mlflow-*.db"))) == 1


def test_a_cache_that_cannot_be_written_stops_no_run(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("JOINTMC_CACHE", f"{tmp_path}/file/cache")
    log_here("first", tmp_path)
    assert_whole(tmp_path, ["first"])


@pytest.mark.parametrize(("before", "after"), [("project", ODD_NAME), (ODD_NAME, "project")])
def test_runs_are_whole_after_the_project_is_renamed(tmp_path, before, after):
    first = log_here("first", tmp_path / before)
    (tmp_path / before).rename(tmp_path / after)
    assert_whole(tmp_path / after, ["first"])
    second = log_here("second", tmp_path / after)
    assert_whole(tmp_path / after, ["first", "second"])
    assert [run.info.run_id for run in runs_in(tmp_path / after)] == [first, second]
    assert list(tmp_path.iterdir()) == [tmp_path / after]


def test_the_default_experiment_keeps_its_artifacts_in_the_store_too(tmp_path):
    run_id = log_here("first", tmp_path, experiment="Default")
    assert (tmp_path / f"outputs/mlartifacts/{run_id}/artifacts/tracks/a.txt").read_text() == "first"


def test_an_experiment_with_its_own_artifact_location_keeps_it(tmp_path):
    log_here("first", tmp_path)
    client_of(uri_in(tmp_path)).create_experiment("mine", str(tmp_path / "disk"))
    run_id = log_here("second", tmp_path, experiment="mine")
    assert (tmp_path / f"disk/{run_id}/artifacts/tracks/a.txt").read_text() == "second"


def test_a_uri_may_spell_the_path_of_an_existing_store_without_escapes(tmp_path):
    log_here("first", tmp_path / "a%20b")
    log_here("second", tmp_path / "a%20b", uri=f"sqlite:///{tmp_path}/a%20b/outputs/mlflow.db")
    assert_whole(tmp_path / "a%20b", ["first", "second"])


def test_a_store_of_the_release_is_whole_in_place_and_in_a_copy(release_project, tmp_path):
    assert_whole(release_project, ["old"])
    shutil.copytree(release_project, tmp_path / "copy")
    log_here("new", tmp_path / "copy")
    assert_whole(tmp_path / "copy", ["old", "new"])
    assert len(list((release_project / "outputs/mlartifacts").iterdir())) == 1
    assert list(release_project.parent.iterdir()) == [release_project]


def test_a_deleted_experiment_takes_new_runs_and_its_old_ones_stay_deleted(tmp_path):
    first = log_here("first", tmp_path)
    client = client_of(uri_in(tmp_path))
    client.delete_experiment(client.get_experiment_by_name("jointmc").experiment_id)
    log_here("second", tmp_path)
    assert_whole(tmp_path, ["second"])
    assert client.get_experiment_by_name("jointmc").lifecycle_stage == "active"
    assert client.get_run(first).info.lifecycle_stage == "deleted"


@pytest.mark.parametrize("lacks_tables", [True, False])
def test_an_older_mlflows_store_is_upgraded(tmp_path, monkeypatch, lacks_tables):
    def revision(database):
        with closing(sqlite3.connect(database)) as db:
            return db.execute("SELECT version_num FROM alembic_version").fetchone()

    log_here("first", tmp_path / "old")
    import mlflow
    from alembic import command, config

    migrations = config.Config()
    migrations.set_main_option("script_location", f"{mlflow.__path__[0]}/store/db_migrations")
    migrations.set_main_option("sqlalchemy.url", uri_in(tmp_path / "old"))
    command.downgrade(migrations, "-1")
    older = revision(tmp_path / "old/outputs/mlflow.db")
    # This process has the store open under its old name.
    project = (tmp_path / "old").rename(tmp_path / "project")
    # MLflow upgrades a store that lacks tables, and refuses one that only lacks columns.
    with monkeypatch.context() as patch:
        patch.setattr("mlflow.store.db.utils._all_tables_exist", lambda engine: not lacks_tables)
        log_here("second", project)
    assert_whole(project, ["first", "second"])
    assert revision(project / "outputs/mlflow.db") != older
    backups = [revision(backup) for backup in project.glob("outputs/mlflow.before-*.db")]
    assert backups == ([] if lacks_tables else [older])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


def test_the_dashboard_makes_no_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=re.escape(f"no MLflow store at {tmp_path}/outputs/mlflow.db")):
        dashboard.main(["--port", str(free_port())])
    assert not list(tmp_path.iterdir())


def test_the_dashboard_names_the_runs_and_serves_their_artifacts_after_a_move(release_project, tmp_path):
    shutil.copytree(release_project, tmp_path / "before")
    log_here("new", tmp_path / "before")
    project = (tmp_path / "before").rename(tmp_path / ODD_NAME)
    port = free_port()
    command = [sys.executable, ROOT / "run.py", "dashboard", "--port", str(port)]
    server = psutil.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True)

    def get(page):
        deadline = time.monotonic() + 90
        while True:
            try:
                return build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{page}").read().decode()
            except URLError as error:
                if not isinstance(error.reason, ConnectionError) or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    try:
        assert server.stdout.readline() == f"Store: {project}/outputs/mlflow.db\n"
        page = "#/experiments/1/runs?workflowType=machine_learning"
        assert server.stdout.readline() == f"Runs of jointmc: http://127.0.0.1:{port}/{page}\n"
        texts = []
        for run in runs_in(project):
            listed = json.loads(get(f"api/2.0/mlflow/artifacts/list?run_id={run.info.run_id}&path=tracks"))
            assert [file["path"] for file in listed["files"]] == ["tracks/a.txt"]
            texts.append(get(f"get-artifact?run_id={run.info.run_id}&path=tracks/a.txt"))
        assert texts == ["old", "new"]
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.communicate()
    assert [path.name for path in tmp_path.iterdir()] == [ODD_NAME]


def test_no_sequence_name_leaves_the_run_folder():
    assert list(file_stems(["../up", "..", "a/b", "a\\b"]).values()) == ["_._up", "_.", "a_b", "a_b_"]
