"""`jointmc score`: scores any method's result files, and logs them beside ours."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.labels import Labels, Sample
from jointmc.core.video import Video
from jointmc.experiment.config import dataset_of, samples_of
from jointmc.experiment.jobs.job import Job, Work
from jointmc.experiment.jobs.sequences import Finish, require_all_succeeded, run_samples
from jointmc.experiment.results.export import mask_names
from jointmc.experiment.results.summary import Outcome
from jointmc.formats.folders import files_in, folders_in
from jointmc.formats.freiburg import read_trajectories
from jointmc.formats.label_maps import read_label_map
from jointmc.formats.mot import read_tracks
from jointmc.metrics.scoring import Scores, score_sequence
from jointmc.pipeline.settings import Settings

TRACK_SUFFIXES = (".txt", ".csv")
OWN_KEYS = ("dataset", "data_root", "results", "objective", "mlflow")


@dataclass(frozen=True)
class ResultFiles:
    tracks: Path | None
    trajectories: Path | None
    masks: Path | None


def prepare(config: dict[str, Any], folder: Path) -> Work:
    dataset_of(config)
    Settings.from_config(config)
    whole_config = dict(config)
    results = Path(str(config["results"])).expanduser()
    if not results.exists():
        raise UserError(f"results={results} does not exist.")
    if results.resolve().is_relative_to(folder.resolve()):
        raise UserError(f"This run would replace the results in {folder}. Choose another hydra.run.dir.")
    # The method's settings had no part in these results, and must not be logged as if they had.
    for key in set(config) - set(OWN_KEYS):
        del config[key]

    def work(job: Job) -> None:
        samples = samples_of(whole_config)
        job.begin()
        run_samples(job, samples, partial(begin, results, len(samples) == 1), overlap=False)
        require_all_succeeded(job)
        if not job.summary.overall:
            raise UserError(f"No sequence here has labels to score {results} against. See docs/datasets.md.")

    return work


def begin(results: Path, alone: bool, sample: Sample) -> Finish:
    clip, labels = sample.load()
    if not (labels.tracks or labels.regions or labels.annotations):
        return lambda _: (Outcome(), Scores(()))
    return partial(score_files, find_results(results, sample.name, alone), labels, clip.video)


def find_results(results: Path, name: str, alone: bool) -> ResultFiles:
    """A dataset's only sequence may have results of any name."""
    if results.is_file():
        if not alone:
            raise UserError(f"{results} holds one sequence. Name it with dataset.sequences=[NAME].")
        is_freiburg = results.suffix.lower() == ".dat"
        return ResultFiles(None, results, None) if is_freiburg else ResultFiles(results, None, None)

    def file(subfolder: str, suffixes: tuple[str, ...]) -> Path | None:
        files = files_in(results / subfolder, suffixes) + files_in(results, suffixes)
        return next((path for path in files if path.stem.lower() == name.lower()), None)

    folders = [path for path in folders_in(results / "masks") + folders_in(results) if path.name == name]
    masks = next((path for path in folders + [results] * alone if files_in(path, (".png",))), None)
    found = ResultFiles(file("tracks", TRACK_SUFFIXES), file("trajectories", (".dat",)), masks)
    if found == ResultFiles(None, None, None):
        raise UserError(
            f"{results} has no {name}.txt, {name}.dat or {name}/*.png. Add one, or leave the sequence out with "
            "dataset.sequences=[...]."
        )
    return found


def score_files(files: ResultFiles, labels: Labels, video: Video, _: Event) -> tuple[Outcome, Scores]:
    tracks = read_tracks(files.tracks, video) if files.tracks else None
    segmentation = read_trajectories(files.trajectories, video) if files.trajectories else None
    masks = read_masks(files.masks, video) if files.masks and (labels.regions or labels.annotations) else None
    scores = score_sequence(labels, video, tracks, segmentation, masks)
    if not scores.families:
        raise UserError("Its labels are of another kind: boxes score tracks, and regions score the rest.")
    return Outcome(scores.figures(), track_count=None if tracks is None else len(np.unique(tracks.ids))), scores


def read_masks(folder: Path, video: Video) -> Iterator[Array]:
    """One file per frame of the whole video, in natural order; or files named as a run names them."""
    files = files_in(folder, (".png",))
    whole = len(files) == video.whole_length
    for path in [files[frame] for frame in video.selection] if whole else map(folder.joinpath, mask_names(video)):
        if not path.exists():
            raise UserError(f"{path} is missing. Give a mask for each of the {len(video)} frames.")
        mask = read_label_map(path)
        if mask.shape != (video.height, video.width):
            raise UserError(f"{path} is not of the frames' size, {video.width} x {video.height}. Resize it.")
        yield mask
