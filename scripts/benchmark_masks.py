"""How well objects are found without a detector, on the real clips of $JOINTMC_DATA.

    python scripts/benchmark_masks.py
    python scripts/benchmark_masks.py davis animals flow=fast

A word with `=` is a setting for every run, and any other word names a suite. Each clip runs with the fits that left
it out. On `fixed-camera`, three kinds of background subtraction are measured on the same frames.
"""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pandas as pd
from benchmark_tracking import header, row
from scipy.optimize import linear_sum_assignment

from jointmc.core.boxes import to_corners
from jointmc.core.errors import UserError
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.experiment.config import compose, samples_of
from jointmc.experiment.overrides import values_of
from jointmc.formats.mot import write_tracks
from jointmc.metrics.masks import pixel_f
from jointmc.metrics.scoring import overall, score_sequence
from jointmc.pipeline.method import Method
from jointmc.pipeline.sequence import run_sequence
from jointmc.training.map_truth import boxes_of_regions

SUBTRACTORS = {"MOG2": cv2.createBackgroundSubtractorMOG2, "KNN": cv2.createBackgroundSubtractorKNN}
GREY_LEVELS = 256
MOST_MEDIAN_FRAMES = 100
DIFFERENCE_BLUR = (5, 5)
BOX_MARGIN = 4
"""A box holds a place that lies at most this many pixels outside it."""


def runs(config):
    method = Method.from_config(config)
    for sample in samples_of(config):
        clip, labels = sample.load()
        yield clip, labels, run_sequence(clip, method)


def track_count(result):
    return len(np.unique(result.tracks.ids))


def show_figures(columns, title, config):
    """`columns` gives the key in metrics.json for each caption."""
    header(title, *columns, "tracks")
    needs_masks = any(key.startswith("dense_") for key in columns.values())
    scores, counts = [], []

    def cells(figures):
        return [f"{figures[key]:.2f}" if key == "D" else figures.get(key, "-") for key in columns.values()]

    for clip, labels, result in runs(config):
        segmentation, masks = (None, result.masks()) if needs_masks else (result.segmentation, None)
        scores.append(score_sequence(labels, clip.video, result.tracks, segmentation, masks))
        counts.append(track_count(result))
        row(clip.name, *cells(scores[-1].figures()), counts[-1])
    row("**overall**", *cells(overall(scores)), np.mean(counts))


def show_fixed_camera(title, config):
    ours, by_threshold, subtracted, counts = {}, [], [], []
    for clip, labels, result in runs(config):
        ours[clip.name] = pixel_f_of(result.masks(), clip.video, labels)
        by_threshold.append(median_scores(clip.video, labels.regions))
        subtracted.append([pixel_f_of(subtract(make, clip.video), clip.video, labels) for make in SUBTRACTORS.values()])
        counts.append(track_count(result))
    threshold = np.mean(by_threshold, axis=0).argmax()
    table = np.column_stack([list(ours.values()), np.array(by_threshold)[:, threshold], subtracted])
    header(f"{title}: pixel F", "jointmc", f"median image, threshold {threshold}", *SUBTRACTORS, "our tracks")
    for name, figures, count in zip(ours, table, counts, strict=True):
        row(name, *figures, count)
    row("**mean**", *table.mean(axis=0), np.mean(counts))


def pixel_f_of(masks, video, labels):
    return score_sequence(labels, video, masks=masks).figures()["dense_pixel_F"]


def subtract(make, video):
    """The masks of one of OpenCV's subtractors, after it has seen the whole clip once."""
    subtractor = make(detectShadows=False)
    for image in video.frames():
        subtractor.apply(image)
    return map(subtractor.apply, video.frames())


def median_scores(video, regions):
    """The pixel F at every threshold on the difference from the median image: the largest channel's, blurred."""
    spread = video.selection[:: -(-len(video) // MOST_MEDIAN_FRAMES)]
    median = np.median(list(video.read(spread)), axis=0).astype(np.uint8)
    on_objects, on_background = np.zeros((2, GREY_LEVELS), np.int64)
    for frame, image in enumerate(video.frames()):
        if frame in regions.frames:
            difference = cv2.GaussianBlur(cv2.absdiff(image, median).max(axis=2), DIFFERENCE_BLUR, 0)
            truth = regions.load(frame).regions
            on_objects += np.bincount(difference[(truth >= 0) & (truth != regions.background)], minlength=GREY_LEVELS)
            on_background += np.bincount(difference[truth == regions.background], minlength=GREY_LEVELS)
    missed, false = on_objects.cumsum(), on_background.sum() - on_background.cumsum()
    return [100 * pixel_f(*counts) for counts in zip(on_objects.sum() - missed, missed + false, strict=True)]


def show_animals(title, config):
    header(f"{title}: % of frames", "animal", "in its commonest track", "one track an animal, and no other", "tracks")
    for clip, _, result in runs(config):
        places = pd.read_csv(clip.folder / "centres.csv")
        places["frame"] = clip.video.to_selected(places["frame"].to_numpy())
        places = places[places["frame"] >= 0]
        pairs = places_and_boxes(places, result.tracks)
        exact_frames = sum(is_one_track_each(in_frame) for _, in_frame in pairs.groupby("frame"))
        exact = 100 * exact_frames / places["frame"].nunique()
        for animal, frame_count in places.groupby("animal").size().items():
            holders = pairs.loc[pairs["holds"] & (pairs["animal"] == animal), "id"]
            commonest = max(holders.value_counts(), default=0)
            row(clip.name, animal, 100 * commonest / frame_count, exact, track_count(result))


def places_and_boxes(places, tracks):
    """A row for each place and each box of its frame; `holds` says whether the place is in the box."""
    boxes = pd.DataFrame(to_corners(tracks.boxes), columns=["left", "top", "right", "bottom"])
    pairs = places.merge(boxes.assign(frame=tracks.frames, id=tracks.ids), on="frame")
    across = pairs["x"].between(pairs["left"] - BOX_MARGIN, pairs["right"] + BOX_MARGIN)
    down = pairs["y"].between(pairs["top"] - BOX_MARGIN, pairs["bottom"] + BOX_MARGIN)
    return pairs.assign(holds=across & down)


def is_one_track_each(pairs):
    holds = pairs.pivot(index="animal", columns="id", values="holds").to_numpy(bool)
    return holds.shape[0] == holds.shape[1] and holds[linear_sum_assignment(holds, maximize=True)].all()


def show_track_counts(title, config):
    header(title, "tracks")
    for clip, _, result in runs(config):
        row(clip.name, track_count(result))


show_davis = partial(show_figures, {"J": "dense_IoU", "boundary F": "dense_boundary_F"})


def show_given_boxes(title, config):
    """The boxes around the labelled masks stand for a perfect detector."""
    with TemporaryDirectory() as folder:
        for sample in samples_of(config):
            clip, labels = sample.load()
            write_tracks(Path(folder, f"{clip.name}.txt"), boxes_of_regions(labels, clip.video), clip.video)
        detector = compose({"detector": "file", "detector.path": folder})["detector"]
        show_davis(title, config | {"detector": detector})


SUITES = {
    "davis-train": (show_davis, "dataset=folder"),
    "davis": (show_davis, "dataset=davis"),
    "davis-boxes": (show_given_boxes, "dataset=davis"),
    "fixed-camera": (show_fixed_camera, "dataset=folder"),
    "animals": (show_animals, "dataset=folder"),
    "unlabelled": (show_track_counts, "dataset=folder"),
    "mot15": (
        partial(show_figures, {key: key for key in ("HOTA", "DetA", "AssA")}),
        "dataset=mot15 dataset.split=train",
    ),
    "fbms": (
        partial(show_figures, {key: key for key in ("F", "D", "O", "O_total")}),
        "dataset=fbms59 dataset.split=test",
    ),
}


def config_of(suite, settings):
    """A suite of `dataset=folder` is the folder of that name in `clips/`."""
    values = values_of(f"{SUITES[suite][1]} detector=none potentials.leave_out=true") | settings
    if values["dataset"] == "folder":
        values.setdefault("dataset.path", Path(compose(values)["data_root"]) / "clips" / suite)
    return compose(values)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="SUITE | KEY=VALUE", help=f"the suites: {', '.join(SUITES)}")
    words = parser.parse_args().words
    suites = [word for word in words if "=" not in word] or list(SUITES)
    if unknown := [suite for suite in suites if suite not in SUITES]:
        parser.error(f"There is no suite {unknown[0]}. Choose from: {', '.join(SUITES)}.")
    settings = values_of(" ".join(word for word in words if "=" in word))
    try:
        with libraries_on_one_thread():
            for suite in suites:
                show, _ = SUITES[suite]
                show(suite, config_of(suite, settings))
    except UserError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
