"""`jointmc fit`: fits the potentials to labelled sequences, and scores each with the fits that left it out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from jointmc.core.config import convert
from jointmc.core.errors import UserError
from jointmc.core.labels import Labels, Sample
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.core.video import Clip
from jointmc.detection.source import NoDetector
from jointmc.experiment.commands import run
from jointmc.experiment.config import compose, samples_of
from jointmc.experiment.jobs.job import Job, Work
from jointmc.experiment.launching.objective import DEFAULTS
from jointmc.experiment.overrides import values_of
from jointmc.metrics.scoring import overall, score_sequence
from jointmc.pipeline.method import Method
from jointmc.pipeline.sequence import run_sequence
from jointmc.potentials.file import Fit, Fits, format_fits
from jointmc.potentials.recognition import marks_of_labels
from jointmc.potentials.scorer import Scorer
from jointmc.training.fit import FitSettings, fit_potentials
from jointmc.training.lessons import Source
from jointmc.training.rendering import Stock
from jointmc.training.staging import with_rendered_frames, with_simulated_detector

FILE = "potentials.json"
SHARED_KEYS = ("data_root", "cache_dir", "cache_limit_gb", "threads")


@dataclass(frozen=True)
class FitRun:
    settings: str
    weight: Annotated[float, Meta(gt=0)] = 1.0
    copies: Annotated[float, Meta(ge=0)] = 1.0
    """Multiplies `fit.noisy_copies`."""
    detected: bool = True
    """False for labels without detections, which teach through the simulated detector alone."""
    tells_apart: bool = True
    """False for masks that give several objects one value."""
    generated: bool = False
    """Generated video is never left out."""
    simulated: bool = False
    """True for video with masks, whose objects a simulated detector is to find."""
    cutouts: str | None = None
    """For boxes without frames: the settings of a dataset with masks, from whose pictures frames are rendered."""


@dataclass(frozen=True)
class _Runs:
    runs: list[FitRun | str]


def prepare(config: dict[str, Any], folder: Path) -> Work:
    settings, method = convert(config["fit"], FitSettings, "fit"), Method.from_config(config)
    runs = configured_runs(config)

    def work(job: Job) -> None:
        with libraries_on_one_thread():
            sources = [source for one, run_config in runs for source in sources_of(one, run_config)]
            if not sources:
                raise UserError("No sequence here has labels to fit to. See docs/datasets.md.")
            job.begin([FILE])
            fits = fit_potentials(sources, settings, method)
            left_out = all(fit.folds for fit in fits.all_roles.values())
            if left_out and settings.start == "shipped":
                fits = _better_of(fits, method, samples_of(config), job.summary.notes)
        with job.folder.staged() as stage:
            (stage / FILE).write_bytes(format_fits(fits))
        job.summary.notes.append(f"Use the result with potentials.path={folder / FILE}")
        job.summary.notes.append(
            "Each sequence was scored with the fits that left it out."
            if left_out
            else "These sequences show one video, so none could be held out to check the fit."
        )
        config["potentials"] |= {"path": str(job.folder.path / FILE), "leave_out": left_out}
        run.prepare(config, folder)(job)
        config["potentials"]["path"] = str(folder / FILE)

    return work


def configured_runs(config: dict[str, Any]) -> list[tuple[FitRun, dict[str, Any]]]:
    shared = {key: config[key] for key in SHARED_KEYS} | {"potentials.path": config["potentials"]["path"]}
    runs = [FitRun(one) if isinstance(one, str) else one for one in convert(config["fit"], _Runs, "fit").runs]
    return [(one, compose(shared | values_of(one.settings))) for one in runs] or [(FitRun(""), config)]


def sources_of(one: FitRun, config: dict[str, Any]) -> list[Source]:
    method = Method.from_config(config)
    method = method if one.detected else replace(method, detector=NoDetector())
    make: Callable[[Clip, Labels, Method], Source | None] = with_simulated_detector if one.simulated else Source.of
    if one.cutouts:
        shared = {key: config[key] for key in SHARED_KEYS}
        make = partial(with_rendered_frames, stock=Stock.of(samples_of(compose(shared | values_of(one.cutouts)))))
    loaded = (sample.load() for sample in samples_of(config))
    sources = (make(clip, labels, method) for clip, labels in loaded if labels.tracks or labels.regions)
    traits = {"weight": one.weight, "copies": one.copies, "tells_apart": one.tells_apart, "is_generated": one.generated}
    return [replace(source, **traits) for source in sources if source]  # type: ignore[arg-type]


def _better_of(fits: Fits, method: Method, samples: list[Sample], notes: list[str]) -> Fits:
    """Keeps the shipped scorers unless the new ones beat them on videos that neither saw."""
    loaded = [sample.load() for sample in samples]

    def figures(one: Method) -> dict[str, float]:
        scores = []
        for clip, labels in loaded:
            result = run_sequence(clip, replace(one, leave_out=True), marks_of_labels(clip.video, labels.tracks))
            scores.append(score_sequence(labels, clip.video, result.tracks, result.segmentation))
        return overall(scores)

    shipped, new = figures(method), figures(replace(method, library=method.library.with_fits(fits)))
    key = next((key for key in DEFAULTS if key in new), None)
    if key is None:
        return fits
    notes.append(f"Held-out {key}: {new[key]:.1f} with the new scorers, {shipped[key]:.1f} with the shipped ones.")
    if new[key] >= shipped[key]:
        notes.append(f"Fitted {', '.join(fits.roles)}.")
        return fits
    notes.append("The file therefore holds the shipped scorers. More labelled video may do better.")
    unchanged = method.library.scorers_for(None, leave_out=False).by_role
    roles = {role: Fit(scorer, {}, {}) for role in fits.roles if isinstance(scorer := unchanged[role], Scorer)}
    return Fits({}, roles)
