"""The program, as users run it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import av
import numpy as np
import pytest

from jointmc.formats.label_maps import read_label_map
from tests.conftest import ROOT
from tests.experiment.mlflow_runs import runs_in


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_the_demo_runs_and_the_joint_model_beats_each_half(jointmc, tmp_path):
    assert "generated" in jointmc("hydra.run.dir=joint", "export.graph=true").stdout
    for half in ("mce", "boxes"):
        jointmc(f"model={half}", "export=minimal", f"hydra.run.dir={half}")
    joint, mce, boxes = (metrics(tmp_path / name)["overall"] for name in ("joint", "mce", "boxes"))
    assert joint["HOTA"] > max(mce["HOTA"], boxes["HOTA"]) + 2
    assert joint["IDF1"] > max(mce["IDF1"], boxes["IDF1"]) + 8
    assert joint["F"] > mce["F"] + 3
    folder = tmp_path / "joint"
    assert len(list((folder / "masks/generated-demo").iterdir())) == 60
    assert sum(1 for _ in av.open(folder / "overlay/generated-demo.mp4").decode(video=0)) == 60
    ids = np.loadtxt(folder / "tracks/generated-demo.txt", delimiter=",")[:, 1]
    assert set(ids) <= set(np.unique(read_label_map(folder / "masks/generated-demo/000005.png")))

    run, graph = runs_in(tmp_path)[0], np.load(folder / "graphs/generated-demo.npz")
    cut = np.not_equal(*graph["node_cluster"][graph["edges"].T])
    for number, name in enumerate(graph["edge_type_names"]):
        energy = graph["costs"][cut & (graph["edge_type"] == number)].sum(dtype=float)
        assert run.data.metrics[f"energy_{name}"] == pytest.approx(energy)
    assert (run.info.status, run.data.params["prior"], run.data.params["dataset.name"]) == ("FINISHED", "0.5", "demo")
    assert run.data.metrics["HOTA"] == run.data.metrics["generated-demo/HOTA"] == joint["HOTA"]
    assert run.data.metrics["seconds_trajectories"] > 0 and run.data.tags["code_version"]
    assert (tmp_path / f"outputs/mlartifacts/{run.info.run_id}/artifacts/report.html").exists()


def test_the_bytes_repeat_cached_or_not_and_changed_inputs_are_never_stale(jointmc, sequence, tmp_path):
    clip = shutil.copytree(sequence, tmp_path / "my clip é")

    def outputs(*more):
        jointmc(
            "dataset=video", f"dataset.path={clip}", "detector=public", "export=minimal", "hydra.run.dir=out", *more
        )
        return [
            (tmp_path / "out" / name).read_bytes() for name in ("tracks/my clip é.txt", "trajectories/my clip é.dat")
        ]

    first = outputs()
    assert outputs() == outputs("cache_dir=other", "threads=1") == first
    (clip / "det/det.txt").write_text("".join((clip / "det/det.txt").read_text().splitlines(keepends=True)[::2]))
    assert outputs()[0].count(b"\n") == 16
    shutil.copy(clip / "img1/000004.png", clip / "img1/000005.png")
    assert outputs()[1] != first[1]


def test_a_second_run_into_a_folder_replaces_the_first_and_spares_other_files(jointmc, sequence, tmp_path):
    own = ("dataset=video", f"dataset.path={sequence}", "hydra.run.dir=out")
    jointmc(*own)
    (tmp_path / "out/masks/mine.txt").write_text("mine")
    jointmc(*own, "export=minimal")
    assert [path.name for path in (tmp_path / "out/masks").rglob("*")] == ["mine.txt"]
    assert not (tmp_path / "out/report.html").exists()


def test_a_run_keeps_what_it_reads_and_a_failed_one_keeps_everything(jointmc, sequence, tmp_path):
    own = ("dataset=video", f"dataset.path={sequence}", "detector=public", "model=boxes", "hydra.run.dir=o")
    jointmc(*own)
    before = {path: path.read_bytes() for path in (tmp_path / "o").rglob("*.*") if path.is_file()}
    assert "this run reads it" in jointmc(*own, f"dataset.boxes=o/tracks/{sequence.name}.txt", fails=True).stderr
    assert "earlier results" in jointmc(*own, "detector.path=mistyped.txt", fails=True).stderr
    assert {path.name for path in before if path.read_bytes() != before[path]} == {"jointmc.log", ".jointmc-files"}


def test_relative_paths_start_where_the_command_did(jointmc, sequence, tmp_path):
    shutil.copytree(sequence, tmp_path / "vidéo (1)")
    own = ("dataset=video", "dataset.path=vidéo (1)", "dataset.boxes=vidéo (1)/gt/gt.txt", "detector=public")
    jointmc(*own, "model=boxes", "hydra.job.chdir=true", "hydra.run.dir=out")
    assert metrics(tmp_path / "out")["overall"]["MOTA"] == 100
    assert list(tmp_path.rglob("mlflow.db")) == [tmp_path / "outputs/mlflow.db"]


def test_a_bad_sequence_fails_the_run_but_not_the_others(jointmc, sequence, tmp_path):
    for name in ("bad", "good"):
        shutil.copytree(sequence, tmp_path / "data/MOT15/train" / name)
    with (tmp_path / "data/MOT15/train/bad/det/det.txt").open("a") as file:
        file.write("0,1,1,1,1,1,1\n")
    done = jointmc("dataset=mot15", "data_root=data", "hydra.run.dir=out", fails=True)
    assert "det.txt, line 33" in done.stderr
    found = metrics(tmp_path / "out")
    assert (found["overall"], list(found["sequences"]), list(found["failed"])) == ({}, ["good"], ["bad"])
    assert runs_in(tmp_path)[0].info.status == "FAILED"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("prior=1.5", "strictly between 0 and 1"),
        ("model=nope", "Choose from: boxes"),
        ("priorr=0.5", "priorr"),
        ("dataset=davis data_root=absent", "data_root="),
        ("dataset=video dataset.path=absent.mp4", "does not exist"),
        ("detector=file", "detector.path="),
        ("clip.mp4", "dataset=video"),
        ("-m prior=0.4,0.5 objective=hota", "no objective=hota"),
    ],
)
def test_a_mistake_gets_a_short_message(jointmc, arguments, message):
    stderr = jointmc(*arguments.split(), fails=True).stderr
    assert message in stderr and len(stderr) < 900


def test_help_lists_the_choices(jointmc):
    assert "flow=accurate|default|fast|files" in jointmc("--help").stdout


def test_a_test_run_gives_a_submission_that_score_reads_back(jointmc, all_datasets, tmp_path):
    dataset = ("dataset=mot15", "dataset.split=test", f"data_root={all_datasets}")
    jointmc(*dataset, "hydra.run.dir=out")
    assert zipfile.ZipFile(tmp_path / "out/submission.zip").namelist() == ["TUD-Crossing.txt"]
    jointmc("score", *dataset, "results=out", "hydra.run.dir=scored")
    assert metrics(tmp_path / "scored")["overall"] == pytest.approx(metrics(tmp_path / "out")["overall"], abs=0.2)
    assert [run.data.tags["command"] for run in runs_in(tmp_path)] == ["run", "score"]


def test_results_stay_when_the_mlflow_server_is_down(jointmc, closed_port, tmp_path):
    done = jointmc(
        "model=boxes", "hydra.run.dir=out", fails=True, MLFLOW_TRACKING_URI=f"http://127.0.0.1:{closed_port}"
    )
    assert "Could not log to MLflow" in done.stderr
    assert metrics(tmp_path / "out")["overall"]["HOTA"] > 0


def test_a_full_disk_gets_a_message(sequence, tmp_path):
    command = 'ulimit -f 60; exec "$0" "$1" dataset=video dataset.path="$2" cache_dir=cache'
    done = subprocess.run(
        ["bash", "-c", command, sys.executable, ROOT / "run.py", sequence], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode and "The disk is full" in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.rglob(".jointmc-partial-*"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes(jointmc, tmp_path, how):
    arguments = ["cache_dir=cache", "export=minimal", "hydra.run.dir=out"]
    process = subprocess.Popen(
        [sys.executable, ROOT / "run.py", *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(tmp_path.glob("cache/stages/trajectories-*.lock")) and process.poll() is None:
        time.sleep(0.01)
    (detections,) = tmp_path.glob("cache/stages/detections-*.npz")
    inode = detections.stat().st_ino
    os.kill(process.pid, how)
    stderr = process.communicate()[1]
    assert process.returncode and "Traceback" not in stderr
    assert how == signal.SIGKILL or ("Interrupted" in stderr and runs_in(tmp_path)[0].info.status == "KILLED")
    jointmc(*arguments)
    assert metrics(tmp_path / "out")["overall"]["HOTA"] > 50
    assert detections.stat().st_ino == inode
