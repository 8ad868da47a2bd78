import json
import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installation_runs_outside_the_checkout_with_no_writable_home(source, tmp_path):
    pip, target = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "site"
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--no-compile", "--target", target, package], check=True)
    # Permissions do not stop root, but a file in the way of each folder of compiled code does.
    for folder in [target / "jointmc", *(path for path in (target / "jointmc").rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()
    before = set(target.rglob("*"))
    (tmp_path / "home").touch()
    places = {"PYTHONPATH": target, "HOME": tmp_path / "home", "JOINTMC_CACHE": tmp_path / "cache"}
    environment = {key: value for key, value in os.environ.items() if "XDG" not in key} | places
    for arguments in (["hydra.run.dir=out"], ["preset", "--help"]):
        done = subprocess.run(
            [target / "bin/jointmc", *arguments],
            cwd=tmp_path,
            env=environment,
            check=True,
            capture_output=True,
            text=True,
        )
    assert "2016-table1" in done.stdout
    assert json.loads((tmp_path / "out/run.json").read_text())["version"] == "0.3.0"
    assert set(target.rglob("*")) == before
    assert list(tmp_path.glob("cache/stages/*.npz")) and list(tmp_path.glob("cache/numba/*"))
