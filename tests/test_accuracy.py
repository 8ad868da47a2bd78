"""Fails when accuracy on short real sequences falls. Each is run with the fits that never saw it.

The floors lie a few points below the figures of the shipped parameters.
"""

import pytest

from jointmc.core.parallel import libraries_on_one_thread
from jointmc.experiment.config import compose, samples_of
from jointmc.experiment.overrides import values_of
from jointmc.metrics.scoring import overall, score_sequence
from jointmc.pipeline.method import Method
from jointmc.pipeline.sequence import run_sequence

MOT = "dataset=mot15 dataset.split=train dataset.stop=150"
FBMS = "dataset=fbms59 dataset.split=test"
CAMPUS = "dataset=tud dataset.sequences=TUD-Campus"
SUITE = "dataset=folder model=boxes dataset.path=boxes"
FLOORS = {
    f"{MOT} detector=frcnn": {"HOTA": 57, "MOTA": 67.5},
    f"{MOT} detector=public": {"HOTA": 54, "MOTA": 64},
    f"{MOT} detector=frcnn potentials=paper": {"HOTA": 53.5},
    "dataset=mot15 dataset.split=train detector=frcnn model=boxes": {"HOTA": 50.5},
    f"{SUITE}/mot17-sdp": {"HOTA": 63.5},
    f"{SUITE}/kitti-car": {"HOTA": 82},
    f"{SUITE}/dance": {"HOTA": 53},
    f"{MOT} detector=frcnn detector.every=5": {"HOTA": 53},
    f"{CAMPUS} model=mce": {"HOTA": 37},
    FBMS: {"F": 90, "D": 1.2, "dense_F": 80},
    f"{FBMS} potentials=paper": {"F": 92, "D": 0.8},
    "dataset=davis dataset.stop=20": {"F": 88, "D": 1.2, "dense_IoU": 70},
    "dataset=folder dataset.path=clips/fixed-camera dataset.sequences=[IBMtest2,peds]": {"dense_pixel_F": 84},
}
SLOW_FLOORS = {
    f"{CAMPUS} detector=dpm_tracklets": {"MOTA": 70},
    f"{CAMPUS} detector=deepmatching": {"MOTA": 72},
    "dataset=davis dataset.stop=20 flow=fast": {"dense_IoU": 68},
}


@pytest.mark.data
def test_a_fitted_video_is_known_under_another_name_and_no_other_under_its_name(data_root, sequence, tmp_path):
    (tmp_path / "renamed").symlink_to(data_root / "MOT15/train/TUD-Campus")
    (tmp_path / "TUD-Campus").symlink_to(sequence)
    config = compose({"dataset": "folder", "dataset.path": tmp_path, "model": "boxes"})
    method, clips = Method.from_config(config), [sample.load()[0] for sample in samples_of(config)]
    assert {clip.name: run_sequence(clip, method).fitted_on_this for clip in clips} == {
        "renamed": True,
        "TUD-Campus": False,
    }


@pytest.mark.data
@pytest.mark.parametrize("line", [*FLOORS, *(pytest.param(line, marks=pytest.mark.slow) for line in SLOW_FLOORS)])
def test_accuracy_does_not_fall(line, data_root, monkeypatch):
    monkeypatch.chdir(data_root)
    config = compose(values_of(line) | {"data_root": data_root, "potentials.leave_out": True})
    method, floors, scores = Method.from_config(config), (FLOORS | SLOW_FLOORS)[line], []
    with libraries_on_one_thread():
        for sample in samples_of(config):
            clip, labels = sample.load()
            result = run_sequence(clip, method)
            masks = result.masks() if any(key.startswith("dense_") for key in floors) else None
            scores.append(score_sequence(labels, clip.video, result.tracks, result.segmentation, masks))
    figures = overall(scores)
    print({key: round(figures[key], 1) for key in floors})
    assert {key: figures[key] for key, floor in floors.items() if figures[key] < floor} == {}
