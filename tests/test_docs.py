"""The commands and the code that the docs show."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import av
import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def steps(page, extras=()):
    """Its `jointmc` commands and its Python code, in order. Code that needs a further package names it."""
    for language, needs, block in re.findall(r"```(sh|python) ?(\w*)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "python":
            yield from [["python", "-c", block]] if needs in ("", *extras) else []
        else:
            lines = (shlex.split(line, comments=True) for line in block.splitlines())
            yield from (["jointmc", *words[1:]] for words in lines if words and words[0].endswith("jointmc"))


def follow(page, folder, programs, environment, extras=()):
    for program, *arguments in steps(page, extras):
        done = subprocess.run(
            [*programs[program], *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr[-3000:]
        assert done.stdout or program == "python"


def write_yolo_and_coco(rows, folder):
    labels = folder / "runs/detect/predict/labels"
    labels.mkdir(parents=True)
    results = []
    for frame, left, top, width, height, score in rows.tolist():
        with (labels / f"clip_{int(frame) + 1}.txt").open("a") as file:
            print(0, (left + width / 2) / 240, (top + height / 2) / 176, width / 240, height / 176, score, file=file)
        results.append({"image_id": int(frame), "category_id": 1, "bbox": [left, top, width, height], "score": score})
    (folder / "results.json").write_text(json.dumps(results))


@pytest.fixture
def folder(scene, sequence, tmp_path):
    """With the files that the pages name."""
    shutil.copytree(sequence / "img1", tmp_path / "frames")
    for name in ("boxes.txt", "labels.txt"):
        shutil.copy(sequence / "gt/gt.txt", tmp_path / name)
    with av.open(tmp_path / "clip.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, width=240, height=176)
        for frame in [*(av.VideoFrame.from_ndarray(frame, "rgb24") for frame in scene.frames), None]:
            container.mux(stream.encode(frame))
    (tmp_path / "clips").mkdir()
    shutil.copy(tmp_path / "clip.mp4", tmp_path / "clips")
    shutil.copytree(sequence, tmp_path / "boxes/val/squares", ignore=shutil.ignore_patterns("img1", "masks"))
    write_yolo_and_coco(scene.rows, tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda page: page.name)
def test_what_a_page_shows_works(page, folder, all_datasets):
    programs = {"python": [sys.executable], "jointmc": [sys.executable, ROOT / "run.py"]}
    follow(page, folder, programs, os.environ | {"JOINTMC_DATA": str(all_datasets)})


@pytest.fixture(scope="module")
def clean_environment(tmp_path_factory):
    """The wheel, and supervision with the OpenCV that it brings."""
    root = tmp_path_factory.mktemp("clean")
    subprocess.run([sys.executable, "-m", "venv", root], check=True)
    subprocess.run([root / "bin/pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", root, ROOT], check=True)
    for packages in (root.glob("*.whl"), ["supervision"]):
        subprocess.run([root / "bin/pip", "install", "--quiet", "--no-compile", *packages], check=True)
    return {name: [root / "bin" / name] for name in ("python", "jointmc")}


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted((ROOT / "docs/guides").iterdir()), ids=lambda page: page.name)
def test_a_guide_works_from_a_wheel(page, folder, clean_environment):
    follow(page, folder, clean_environment, os.environ, extras=["supervision"])


@pytest.mark.parametrize("page", [*PAGES, ROOT / "experiments/README.md"], ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower(), anchor
