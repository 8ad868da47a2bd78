"""`jointmc fit`: fits the potentials to labelled sequences, and scores each with the fits that left it out."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from jointmc.core.config import build, convert
from jointmc.core.errors import UserError
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.experiment.commands import run
from jointmc.experiment.config import compose
from jointmc.experiment.job import Job, Work
from jointmc.experiment.overrides import values_of
from jointmc.graph.models import format_fits
from jointmc.graph.training import Training
from jointmc.pipeline.fitting.examples import Case
from jointmc.pipeline.fitting.fit import fit_roles
from jointmc.pipeline.fitting.noise import NoisyDetector
from jointmc.pipeline.method import Method

FILE = "potentials.json"
SHARED_KEYS = ("data_root", "cache_dir", "cache_limit_gb", "threads")


@dataclass(frozen=True)
class FitSettings:
    runs: list[str]
    noisy_copies: int
    only: list[str]
    roles: dict[str, Training]


def prepare(config: dict[str, Any], folder: Path) -> Work:
    settings, method = convert(config["fit"], FitSettings, "fit"), Method.from_config(config)
    shared = {key: config[key] for key in SHARED_KEYS} | {"potentials.path": config["potentials"]["path"]}
    configs = [compose(shared | values_of(line)) for line in settings.runs] or [config]

    def work(job: Job) -> None:
        with libraries_on_one_thread():
            cases = [case for one in configs for case in cases_of(one, settings.noisy_copies)]
            if not cases:
                raise UserError("No sequence here has labels to fit to. See docs/datasets.md.")
            job.begin([FILE])
            fits = fit_roles(cases, settings.only, settings.roles, method.settings.threads)
        with job.folder.staged() as stage:
            (stage / FILE).write_bytes(format_fits(fits))
        job.summary.notes.append(f"Fitted {', '.join(fits)}. Use them with potentials.path={folder / FILE}")
        left_out = all(fit.without for fit in fits.values())
        if left_out:
            job.summary.notes.append("Each sequence was scored with the fits that left it out.")
        config["potentials"] |= {"path": str(job.folder.path / FILE), "leave_out": left_out}
        run.prepare(config, folder)(job)
        config["potentials"]["path"] = str(folder / FILE)

    return work


def cases_of(config: dict[str, Any], noisy_copies: int) -> list[Case]:
    method, dataset = Method.from_config(config), build(config["dataset"], "dataset")
    cases = []
    for sample in dataset.samples(Path(config["data_root"]).expanduser(), method.settings.cache_dir):
        clip, labels = sample.load()
        if labels.tracks or labels.regions:
            cases.append(Case(clip, labels, method))
            proposals = cases[-1].stages.proposals
            for seed in range(noisy_copies if labels.tracks and method.high and not proposals.links else 0):
                cases.append(Case(clip, labels, replace(method, detector=NoisyDetector(method.detector, seed))))
    return cases
