"""One suite over every dataset, each laid out from the same generated scene."""

import shutil

import numpy as np
import PIL.Image
import pytest

from jointmc.core.config import build
from jointmc.core.errors import UserError
from jointmc.datasets.mot15 import FRAME_RATES, TEST_FRAME_RATES
from jointmc.experiment.config import choices_of, compose
from jointmc.experiment.results.submission import what_is_missing
from jointmc.formats.seqinfo import SequenceInfo, read_sequence_info
from jointmc.metrics.scoring import score_sequence
from jointmc.pipeline.method import Method
from jointmc.pipeline.sequence import run_sequence


def samples(root, **overrides):
    config = compose({key.replace("__", "."): value for key, value in overrides.items()})
    return build(config["dataset"], "dataset").samples(root, root / "cache"), config


@pytest.mark.parametrize("name", sorted(set(choices_of("dataset")) - {"demo", "generated", "video", "folder"}))
class TestEveryDataset:
    def test_a_run_on_it_scores_well(self, name, all_datasets):
        found, config = samples(all_datasets, dataset=name, detector="none")
        for sample in found:
            clip, labels = sample.load()
            result = run_sequence(clip, Method.from_config(config))
            figures = score_sequence(labels, clip.video, result.tracks, result.segmentation, result.masks()).figures()
            assert next(figures[key] for key in ("IDF1", "VPR_F", "F") if key in figures) > 70

    def test_when_it_is_missing_the_message_says_where_it_belongs(self, name, tmp_path):
        with pytest.raises(UserError, match=f"{tmp_path}.*data_root="):
            samples(tmp_path, dataset=name)

    def test_an_unknown_sequence_lists_the_known(self, name, all_datasets):
        with pytest.raises(UserError, match=r"no sequence nope.*squares"):
            samples(all_datasets, dataset=name, dataset__sequences=["nope"])


def test_mot15_as_it_comes_has_its_known_frame_rate(sequence, tmp_path):
    shutil.copytree(sequence, tmp_path / "MOT15/test/PETS09-S2L2")
    assert samples(tmp_path, dataset="mot15")[0][0].load()[0].video.fps == 7


def test_parkinglot_labels_may_be_corners_or_mot_rows(all_datasets, sequence, tmp_path):
    shutil.copytree(sequence / "img1", tmp_path / "ParkingLot/a")
    shutil.copy(sequence / "gt/gt.txt", tmp_path / "ParkingLot/a/labels.txt")
    corners, rows = (samples(root, dataset="parkinglot")[0][0].load()[1].tracks for root in (all_datasets, tmp_path))
    assert (corners.boxes == rows.boxes).all()


def test_a_users_folder_with_a_benchmarks_name_keeps_the_users_frame_rate(sequence, tmp_path):
    shutil.copytree(sequence / "img1", tmp_path / "PETS09-S2L1/img1")
    found, _ = samples(tmp_path, dataset="video", dataset__path=tmp_path / "PETS09-S2L1", dataset__fps=25)
    assert found[0].load()[0].video.fps == 25


@pytest.mark.parametrize(
    ("values", "mode", "regions"),
    [([0, 1, 2, 255], "P", [0, 1, 2, -1]), ([0, 1, 2, 255], "L", [0, 1, 2, -1]), ([0, 0, 255, 255], "L", [0, 0, 1, 1])],
)
def test_each_object_of_davis_is_a_region(tmp_path, values, mode, regions):
    mask = PIL.Image.fromarray(np.tile(np.uint8(values), (16, 4))).convert(mode)
    for kind in ("JPEGImages", "Annotations"):
        folder = tmp_path / "DAVIS" / kind / "480p/a"
        folder.mkdir(parents=True)
        for frame in range(2):
            mask.save(folder / f"{frame:05}.png")
    labels = samples(tmp_path, dataset="davis")[0][0].load()[1].regions
    assert (labels.region_count, labels.load(1).regions[0, :4].tolist()) == (max(regions) + 1, regions)


def test_davis_2017_has_its_own_validation_set(tmp_path):
    for folder in ("JPEGImages/480p/bear", "JPEGImages/480p/judo", "ImageSets/2017"):
        (tmp_path / "DAVIS" / folder).mkdir(parents=True)
    (tmp_path / "DAVIS/ImageSets/2017/val.txt").write_text("judo\r\n")
    assert [sample.name for sample in samples(tmp_path, dataset="davis", dataset__split="test")[0]] == ["judo"]


def test_a_submission_without_the_training_sequences_says_what_to_run():
    note = what_is_missing(TEST_FRAME_RATES)
    assert "lacks these training sequences of MOT15: ADL-Rundle-6" in note and "dataset.split=all" in note
    assert what_is_missing(FRAME_RATES) is None


def test_seqinfo_may_have_quoted_and_empty_values(tmp_path):
    (tmp_path / "seqinfo.ini").write_text('[Sequence]\nimDir="frames"\nframeRate="12.5"\nimHeight=\n')
    assert read_sequence_info(tmp_path / "seqinfo.ini") == SequenceInfo(imdir="frames", framerate=12.5)
