import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.experiment.mlflow_runs import runs_in
from tests.scenes import walkers

BOXES = ("dataset=mot15", "data_root=data", "model=boxes", "export=minimal")
FIT_OF_FORMAT_1 = Path(__file__).with_name("fit_format_1")
"""What `jointmc fit`, with BOXES and two of the sequences below, wrote at commit 690e44f."""


def write_walkers(folder, seed):
    rows, ids = walkers(missed=range(10 + seed, 30), seed=seed)
    for part in ("det/det.txt", "gt/gt.txt"):
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        np.savetxt(folder / part, np.column_stack([rows[:, 0] + 1, ids + 1, rows[:, 1:]]), "%g", ",")


@pytest.fixture
def labelled(tmp_path):
    for seed, name in enumerate("ab"):
        write_walkers(tmp_path / "data/MOT15/train" / name, seed)
    return tmp_path / "data/MOT15/train"


def test_a_fit_is_never_worse_than_the_shipped_one_and_knows_its_videos_by_content(jointmc, labelled, tmp_path):
    printed = jointmc("fit", *BOXES, "hydra.run.dir=fit").stdout
    new, shipped = map(float, re.search(r"HOTA: ([\d.]+) with the new scorers, ([\d.]+) with", printed).groups())
    assert json.loads((tmp_path / "fit/potentials.json").read_text())["roles"]["pairs"]["fold_of"] == {"a": 0, "b": 1}
    (labelled / "a").rename(labelled / "renamed")
    write_walkers(labelled / "a", 7)
    printed = jointmc(*BOXES, "potentials.path=fit/potentials.json").stdout
    assert re.findall(r"(?m)^(\w+) \*", printed) == ["b", "renamed", "overall"]
    fit, fitted = runs_in(tmp_path)
    assert [run.data.tags["fitted_on_this"] for run in (fit, fitted)] == ["false", "true"]
    assert fit.data.metrics["HOTA"] == pytest.approx(new, abs=0.06) and new >= shipped


def test_a_file_with_replaced_roles_names_a_command_that_refits_it(jointmc, labelled, tmp_path):
    shutil.copytree(FIT_OF_FORMAT_1, tmp_path / "old")
    message = jointmc(*BOXES, "potentials.path=old/potentials.json", "hydra.run.dir=out", fails=True).stderr
    assert "box_pairs" in message and not (tmp_path / "out/tracks").exists()
    jointmc(*shlex.split(re.search(r"(?m)^  jointmc (.*)", message)[1]))
    assert "a *" in jointmc(*BOXES, "potentials.path=old-refit/potentials.json").stdout


def test_fit_learns_trajectory_edges_from_masks(jointmc, all_datasets, tmp_path):
    jointmc("fit", "dataset=fbms59", f"data_root={all_datasets}", "hydra.run.dir=fit")
    assert "context_2" in json.loads((tmp_path / "fit/potentials.json").read_text())["roles"]
    assert json.loads((tmp_path / "fit/metrics.json").read_text())["overall"]["F"] > 85
