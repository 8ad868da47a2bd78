"""The commands and the code that the docs show."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import av
import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    lines = (shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines())
    return [words[1:] for words in lines if words and words[0].endswith("jointmc")]


def write_yolo_and_coco(rows, folder):
    labels = folder / "runs/detect/predict/labels"
    labels.mkdir(parents=True)
    results = []
    for frame, left, top, width, height, score in rows.tolist():
        with (labels / f"clip_{int(frame) + 1}.txt").open("a") as file:
            print(0, (left + width / 2) / 240, (top + height / 2) / 176, width / 240, height / 176, score, file=file)
        results.append({"image_id": int(frame), "category_id": 1, "bbox": [left, top, width, height], "score": score})
    (folder / "results.json").write_text(json.dumps(results))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) or blocks(page, "python")], ids=lambda p: p.name
)
def test_what_a_page_shows_works(page, jointmc, scene, sequence, all_datasets, tmp_path):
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
    for arguments in commands(page):
        assert jointmc(*arguments, JOINTMC_DATA=str(all_datasets)).stdout
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "experiments/README.md"], ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower(), anchor
