"""COCO and CVAT files, as our own reader sees them and as the real ones do."""

import json
import os
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest

from jointmc.formats.coco import read_boxes
from jointmc.formats.coco_export import coco_writer
from jointmc.formats.cvat import write_cvat
from jointmc.formats.frame_names import UNSTATED
from tests.metrics.examples import blank_video, standing, tracks_of

VIDEO = blank_video(6, 64, 32)
NAME = 'vélo <&"'
TRACKS = tracks_of(*standing(3, [0, 1, 4, 5], left=20), *standing(5, [1], left=40))
TRACKS = TRACKS.with_columns(classes=np.array([NAME] * 4 + [""]))
READ_WITH_BOTH = """
import json, datumaro, pycocotools.coco
coco = pycocotools.coco.COCO("annotations/instances_default.json")
seen = {"pycocotools": [[one["track_id"], int(coco.annToMask(one).sum())] for one in coco.anns.values()]}
for kind, path in (("coco", "."), ("cvat", "cvat/annotations.xml")):
    dataset = datumaro.Dataset.import_from(path, kind)
    labels = dataset.categories()[datumaro.AnnotationType.label]
    seen[kind] = sorted({
        (item.id, int(one.attributes["track_id"]), labels[one.label].name)
        for item in dataset for one in item.annotations if not one.attributes.get("outside")
    })
json.dump(seen, open("seen.json", "w"))
"""


@pytest.fixture
def files(tmp_path):
    label_map, coco = np.zeros((32, 64), np.uint16), tmp_path / "annotations/instances_default.json"
    label_map[2:8, 22:27] = 3
    with coco_writer(coco, TRACKS, VIDEO) as write:
        for _ in range(len(VIDEO)):
            write(label_map)
    write_cvat(tmp_path / "cvat.zip", TRACKS, VIDEO)
    return coco, tmp_path / "cvat.zip"


def test_coco_reads_back_with_its_frames_classes_and_masks(files):
    found = read_boxes(files[0], VIDEO, UNSTATED)
    assert sorted(zip(found.frames.tolist(), found.classes.tolist(), strict=True)) == [
        *((0, NAME), (1, "object"), (1, NAME), (4, NAME), (5, NAME))
    ]
    annotations = json.loads(files[0].read_text())["annotations"]
    assert [(one["track_id"], one["area"]) for one in annotations[:3]] == [(3, 30), (3, 30), (5, 0)]


def test_a_cvat_track_is_outside_during_its_gaps(files):
    first, second = ElementTree.fromstring(zipfile.ZipFile(files[1]).read("annotations.xml")).iter("track")
    assert (first.get("label"), second.get("label")) == (NAME, "object")
    assert [box.get("frame") + "x" * int(box.get("outside")) for box in first] == ["0", "1", "2x", "4", "5"]
    assert (first[0].get("xtl"), first[0].get("xbr")) == ("20.00", "30.00")


@pytest.mark.slow
def test_pycocotools_and_datumaro_read_them(files, tmp_path, tmp_path_factory):
    environment = tmp_path_factory.mktemp("readers")
    # Datumaro has no wheel for the newest Python, and takes long to compile.
    subprocess.run([os.environ.get("JOINTMC_READERS_PYTHON", sys.executable), "-m", "venv", environment], check=True)
    subprocess.run(
        [environment / "bin/pip", "install", "--quiet", "--no-compile", "datumaro", "pycocotools"], check=True
    )
    (tmp_path / "images/default").mkdir(parents=True)
    zipfile.ZipFile(files[1]).extractall(tmp_path / "cvat")
    subprocess.run([environment / "bin/python", "-c", READ_WITH_BOTH], cwd=tmp_path, check=True)
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen["pycocotools"] == [[3, 30], [3, 30], [5, 0], [3, 30], [3, 30]]
    boxes = [(0, 3, NAME), (1, 3, NAME), (1, 5, "object"), (4, 3, NAME), (5, 3, NAME)]
    assert seen["coco"] == seen["cvat"] == [[f"frame_{frame:06d}", track, name] for frame, track, name in boxes]
