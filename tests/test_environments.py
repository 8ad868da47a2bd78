"""The default run beside other packages, and at the lowest versions that pyproject.toml allows."""

import json
import subprocess
import sys
import tomllib

import cv2
import pytest

from jointmc.api import UserError, track
from tests.conftest import ROOT


def test_the_default_run_needs_no_contrib_module_and_another_says_so_at_once(scene, tmp_path, monkeypatch):
    for module in ("ximgproc", "optflow"):
        monkeypatch.delattr(cv2, module)
    result = track(scene.frames, scene.rows, cache_dir=tmp_path)
    assert max(mask.max() for mask in result.masks()) == 2
    with pytest.raises(UserError, match="flow=accurate needs OpenCV's contrib modules"):
        track("absent.mp4", flow="accurate")


def lowest_versions():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [requirement.partition(",")[0].replace(">=", "==") for requirement in requirements]


@pytest.mark.slow
@pytest.mark.parametrize("environment", ["lowest", "opencv-python"])
def test_the_demo_and_a_sweep_run_in_another_environment(environment, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    installs = [[ROOT, *lowest_versions()]] if environment == "lowest" else [[ROOT], ["opencv-python"]]
    for packages in installs:
        subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", "--no-compile", *packages], check=True)
    search = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=2", "hydra.sweeper.storage=sqlite:///study.db"]
    for arguments in (
        ["hydra.run.dir=demo"],
        ["dataset=video", "dataset.path=demo/overlay/generated-demo.mp4", "hydra.run.dir=video"],
        ["-m", "model=boxes", "prior=interval(0.4,0.6)", *search],
    ):
        subprocess.run([tmp_path / "env/bin/jointmc", *arguments], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "demo/metrics.json").read_text())["overall"]["HOTA"] > 60
    assert len(list(tmp_path.glob("video/masks/*/*.png"))) == 60
