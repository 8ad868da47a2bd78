import json
import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.experiment.mlflow_runs import runs_in


def test_parallel_jobs_share_a_new_database_and_their_stages(jointmc, sequence, tmp_path):
    own = ("dataset=video", f"dataset.path={sequence}", "export=minimal", "cache_dir=cache", "hydra.sweep.dir=sweep")
    jointmc("-m", *own, "prior=0.4,0.5,0.6", "hydra/launcher=joblib")
    runs = sorted(runs_in(tmp_path), key=lambda run: run.data.params["prior"])
    assert [(run.data.params["prior"], run.info.status) for run in runs] == [
        (p, "FINISHED") for p in ("0.4", "0.5", "0.6")
    ]
    assert runs[0].data.metrics["energy"] > runs[1].data.metrics["energy"] > runs[2].data.metrics["energy"]
    assert len(list(tmp_path.glob("cache/stages/trajectories-*.npz"))) == 1
    assert "0.6" in (tmp_path / "sweep/report.html").read_text()


def test_optuna_tunes_a_metric_in_its_own_direction(jointmc, tmp_path):
    search = (
        "hydra/sweeper=optuna",
        "hydra.sweeper.sampler.seed=1",
        "hydra.sweeper.n_trials=4",
        "hydra.sweeper.n_jobs=1",
        "hydra.sweeper.storage=sqlite:///study.db",
    )
    for objective, best in (("HOTA", max), ("FN", min)):
        jointmc(
            "-m",
            "model=boxes",
            "export=minimal",
            "tracks.max_gap=interval(0,1)",
            *search,
            f"objective={objective}",
            f"hydra.sweeper.study_name={objective}",
            f"hydra.sweep.dir={objective}",
        )
        values = [
            json.loads(path.read_text())["overall"][objective] for path in tmp_path.glob(f"{objective}/*/metrics.json")
        ]
        found = (tmp_path / objective / "optimization_results.yaml").read_text().partition("best_value:")[2]
        assert len(set(values)) > 1 and float(found) == best(values)


def test_a_sweep_replaces_its_own_page_but_not_the_users(jointmc, tmp_path):
    sweep = ("-m", "model=boxes", "export=minimal", "hydra.sweep.dir=sweep")
    jointmc(*sweep, "prior=0.4")
    jointmc(*sweep, "prior=0.61")
    assert json.loads((tmp_path / "sweep/0/run.json").read_text())["config"]["prior"] == 0.61
    assert not list(tmp_path.rglob("incomplete"))
    (tmp_path / "sweep/report.html").write_text("mine")
    assert "report.html is in the way" in jointmc(*sweep, "prior=0.7", fails=True).stderr
    assert (tmp_path / "sweep/report.html").read_text() == "mine"
    assert json.loads((tmp_path / "sweep/0/run.json").read_text())["config"]["prior"] == 0.61


@pytest.mark.slow
def test_a_sweep_runs_on_slurm_with_an_mlflow_server(sequence, tmp_path):
    sweep = ["-m", "dataset=video", f"dataset.path={sequence}", "prior=0.4,0.6", "hydra/launcher=submitit_slurm"]
    command = [ROOT / "scripts/local_cluster.sh", "cluster", sys.executable, ROOT / "run.py", *sweep]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=400, env=os.environ | {"PYTHON": sys.executable})
    runs = runs_in(tmp_path, f"sqlite:///{tmp_path}/cluster/mlflow.db")
    assert sorted((run.data.params["prior"], run.info.status) for run in runs) == [
        ("0.4", "FINISHED"),
        ("0.6", "FINISHED"),
    ]
    assert len(list(tmp_path.glob("cluster/artifacts/**/report.html"))) == 2
