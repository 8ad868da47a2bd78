"""`dataset=folder`, on one folder that mixes every layout."""

import shutil

import av
import cv2
import numpy as np
import pytest

from jointmc.core.config import build, convert
from jointmc.core.errors import UserError
from jointmc.detection.scene import Scene
from jointmc.detection.source import has_detector
from jointmc.experiment.config import compose

FRAME = np.zeros((32, 48, 3), np.uint8)
BOXES = "1,0,4,4,10,10,1\n3,0,6,4,10,10,1\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".mp4":
        with av.open(path, "w", format="mp4") as container:
            stream = container.add_stream("mpeg4", rate=10, width=48, height=32)
            for frame in [*(av.VideoFrame.from_ndarray(FRAME) for _ in range(content)), None]:
                container.mux(stream.encode(frame))
    elif path.suffix == ".png":
        cv2.imwrite(str(path), content)
    else:
        path.write_text(content)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("folder")
    trimap = np.tile(np.repeat(np.uint8([0, 128, 255]), 16), (32, 1))
    files = {"loose.MP4": 4, "notes.txt": "", "det/det.txt": BOXES, "empty/notes.txt": ""}
    files |= {f"train/images/{number}.png": FRAME for number in range(2)}
    files |= {f"train/mot/img1/{number}.png": FRAME for number in range(5)} | {"train/mot/det/det.txt": ""}
    files |= {"Val/boxes/det/det.txt": BOXES, "Val/labels/gt/gt.txt": BOXES}
    files |= {"test/clip/video.mp4": 12, "test/clip/masks/00005.png": trimap, "test/clip/masks/00010.png": trimap}
    files |= {"test/clip/centres.csv": "frame,x,y\n0,1,1\n", "test/filmed/a.mp4": 6, "test/filmed/det/det.txt": BOXES}
    for name, content in files.items():
        write(root / name, content)
    return root


def load(path, dataset="folder", **options):
    config = compose({"dataset": dataset, "dataset.path": path} | {f"dataset.{k}": v for k, v in options.items()})
    return {sample.name: sample.load() for sample in build(config["dataset"], "dataset").samples(path, path)}


def test_it_finds_every_layout(root):
    lengths = {name: len(clip.video) for name, (clip, _) in load(root).items()}
    assert lengths == {"loose": 4, "images": 2, "mot": 5, "boxes": 3, "labels": 3, "clip": 12, "filmed": 6}


def test_a_split_has_its_own_sequences_and_those_outside_any(root):
    assert set(load(root, split="val")) == {"loose", "boxes", "labels"}


def test_a_sequence_may_be_named_like_a_split(root, tmp_path):
    shutil.copytree(root / "test/clip", tmp_path / "train")
    assert list(load(tmp_path, split="test")) == ["train"]


def test_labels_may_count_their_ids_from_0(root):
    tracks = load(root)["labels"][1].tracks
    assert (tracks.frames.tolist(), tracks.ids.tolist()) == ([0, 2], [0, 0])


@pytest.mark.parametrize("dataset", ["folder", "video"])
def test_a_clips_masks_count_from_0_and_grey_is_not_scored(dataset, root):
    clip, labels = load(root / "test/clip", dataset)["clip"]
    assert (clip.video.fps, labels.tracks, labels.regions.frames) == (10, None, (5, 10))
    assert labels.regions.load(5).regions[0, ::16].tolist() == [0, -1, 1]
    assert load(root / "test/clip", dataset, first_frame=1)["clip"][1].regions.frames == (4, 9)


def test_the_default_detector_reads_the_boxes_that_are_there(root):
    config = compose({"dataset": "folder"})
    source, scene = build(config["detector"], ""), convert(config["scene"], Scene, "")
    clips = {name: clip for name, (clip, _) in load(root).items()}
    with pytest.raises(UserError, match=r"labels has no detections.*det\.txt"):
        source.detect(clips.pop("labels"), scene, 1)
    counts = {name: len(source.detect(clip, scene, 1).detections) for name, clip in clips.items()}
    assert counts == {"loose": 0, "images": 0, "mot": 0, "boxes": 2, "clip": 0, "filmed": 2}
    assert {name for name, clip in clips.items() if has_detector(source, clip)} == {"mot", "boxes", "filmed"}


def test_a_folder_without_sequences_is_refused(root):
    with pytest.raises(UserError, match="empty holds no sequence"):
        load(root / "empty")


@pytest.mark.parametrize(
    ("sequences", "others"),
    [
        (["train1/a", "train2/b", "val/c", "test1/d"], []),
        (
            [f"sportsmot_publish/dataset/{one}" for one in ("train/a", "train/b", "val/c", "test/d")],
            ["splits_txt/val.txt"],
        ),
    ],
    ids=["DanceTrack", "SportsMOT"],
)
def test_a_benchmark_runs_as_it_unpacks(sequences, others, tmp_path):
    for name in sequences:
        write(tmp_path / name / "gt/gt.txt", BOXES)
    for name in others:
        write(tmp_path / "sportsmot_publish" / name, "c")
    assert [set(load(tmp_path, split=split)) for split in ("train", "val", "test")] == [{"a", "b"}, {"c"}, {"d"}]
