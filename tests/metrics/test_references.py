"""Values that the benchmarks' own evaluators give."""

import pytest

from jointmc.core.config import build
from jointmc.core.labels import Annotations, Labels
from jointmc.datasets.mot15 import open_sequence, sequence_labels
from jointmc.experiment.config import compose
from jointmc.formats.freiburg import read_trajectories
from jointmc.formats.mot import read_tracks
from jointmc.formats.tud import read_annotations as read_tud
from jointmc.formats.video import video_without_frames
from jointmc.formats.vsb100 import read_annotations
from jointmc.metrics.scoring import score_sequence

pytestmark = pytest.mark.data


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "TUD-Campus",
            {"MOTA": 52.6, "IDF1": 55.8, "MOTP": 72.3, "FP": 13, "FN": 150, "IDs": 7, "FM": 7, "HOTA": 39.1},
        ),
        (
            "TUD-Stadtmitte",
            {"MOTA": 56.4, "IDF1": 64.5, "MOTP": 65.4, "FP": 45, "FN": 452, "IDs": 7, "FM": 6, "HOTA": 39.8},
        ),
        ("ETH-Sunnyday", {"MOTA": 31.2, "IDF1": 49.9, "FP": 108, "FN": 1169, "IDs": 1, "HOTA": 40.0}),
        ("PETS09-S2L1", {"MOTA": 82.9, "IDF1": 66.6, "FP": 368, "FN": 367, "IDs": 31, "HOTA": 51.6}),
    ],
)
def test_cems_results_score_as_in_trackeval(data_root, name, expected):
    folder = data_root / "MOT15/train" / name
    video = open_sequence(folder, 25)
    tracks = read_tracks(data_root / f"reference/cem_results/{name}.txt", video)
    figures = score_sequence(sequence_labels(folder, video), video, tracks).figures()
    assert {key: round(figures[key], 1) for key in expected} == expected


def test_cars1_scores_as_in_the_fbms_evaluator(data_root):
    dataset = build(compose({"dataset": "fbms59", "dataset.sequences": "cars1"})["dataset"], "")
    clip, labels = dataset.samples(data_root, data_root)[0].load()
    segmentation = read_trajectories(data_root / "reference/freiburg/cars1_Tracks19.dat", clip.video)
    figures = score_sequence(labels, clip.video, segmentation=segmentation).figures()
    assert [figures[key] for key in "DPRFO"] == pytest.approx([4.08015, 88.9541, 97.4404, 93.004, 2], abs=1e-3)
    missed = read_trajectories(data_root.parent / "cases/cars1-missed-object.dat", clip.video)
    figures = score_sequence(labels, clip.video, segmentation=missed).figures()
    assert [figures[key] for key in "PRF"] == pytest.approx([66.2949, 66.4544, 66.3746], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "expected"), [("airplane", [29.16, 56.47, 65.44, 12.37]), ("angkor_wat", [18.08, 75.60, 87.49, 41.38])]
)
def test_ochs_and_brox_score_as_in_vsb100(data_root, name, expected):
    from scipy.io import loadmat

    results = sorted((data_root / "reference/vsb100/Ucm2" / name).iterdir())
    masks = [loadmat(path, simplify_cells=True)["segs"] for path in results]
    truth = {frame: data_root / "reference/vsb100/Groundtruth" / name / path.name for frame, path in enumerate(results)}
    frames, (height, width) = tuple(frame for frame, path in truth.items() if path.exists()), masks[0].shape
    labels = Labels(annotations=Annotations(frames, lambda frame: read_annotations(truth[frame], width, height)))
    figures = score_sequence(
        labels, video_without_frames(data_root, len(masks), width, height, 25), masks=masks
    ).figures()
    assert [figures[key] for key in ("BPR_R", "BPR_P", "VPR_R", "VPR_P")] == pytest.approx(expected, abs=0.5)


def test_mot16_labels_count_only_pedestrians(data_root):
    folder = data_root / "reference/mot16/MOT16-05"
    labels = sequence_labels(folder, open_sequence(folder, 25))
    assert (len(labels.tracks), len(set(labels.tracks.ids))) == (6818, 125)
    assert labels.unscored.distracting.any()


def test_tuds_own_files_are_read(data_root):
    video = video_without_frames(data_root, 201, 640, 480, 25)
    tracks = read_tud(data_root / "reference/tud/tud-crossing-sequence.idl", video)
    assert (tracks.boxes[:, 2:] > 0).all() and set(tracks.frames) == set(range(201))
    assert 10 < len(set(tracks.ids)) < 30
