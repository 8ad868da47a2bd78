"""A multirun: the direction of tuning, and one table and page for all its jobs."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import hydra
from omegaconf import DictConfig

from jointmc.core.errors import UserError
from jointmc.experiment.config import our_hydra
from jointmc.experiment.jobs.job import InSweep
from jointmc.experiment.launching.objective import check_objective
from jointmc.experiment.launching.task import sweep_task
from jointmc.experiment.overrides import override, quoted, swept_keys, without_sweeps
from jointmc.experiment.results.notes import NOTES, notes_on
from jointmc.experiment.results.run_folder import RunFolder
from jointmc.experiment.results.summary import Summary
from jointmc.report.figures import format_figure, headline, lower_is_better

PAGE = "report.html"
SHOWN_CHOICES = ("dataset", "model", "detector", "potentials")
"""The page names these even where the command left them at their defaults."""
HYDRA_FILES = ("multirun.yaml", "optimization_results.yaml")


@dataclass(frozen=True)
class Sweep:
    command: str
    overrides: list[str]
    folder: RunFolder
    objective: str | None
    tuning: bool

    def run(self, start_hydra: Callable[[Callable[[DictConfig], object], list[str]], None]) -> None:
        folder, sweep = self.folder, InSweep(uuid.uuid4().hex, swept_keys(self.overrides), self.folder.root / PAGE)
        folder.take([PAGE, *HYDRA_FILES])
        try:
            start_hydra(partial(sweep_task, self.command, sweep, self.tuning), self.overrides)
        except RuntimeError as error:  # The launchers' own: no Slurm, a job past its time, a killed worker.
            raise UserError(f"The launcher stopped: {str(error).strip()[:600]}") from error
        finally:
            folder.adopt(HYDRA_FILES)
            jobs = jobs_of(sweep.id, folder.root)
            if jobs:
                report_sweep(folder, jobs, self.objective)
            folder.release()


def plan_sweep(command: str, config_name: str, config_dir: str | None, overrides: list[str]) -> Sweep:
    own_choices = [f"hydra.searchpath=[{quoted(Path(config_dir).absolute())}]"] if config_dir else []
    with our_hydra():
        cfg = hydra.compose(config_name, [*own_choices, *without_sweeps(overrides)], return_hydra_config=True)
    check_objective(cfg.objective)
    folder, tuning = Path(cfg.hydra.sweep.dir).absolute(), "direction" in cfg.hydra.sweeper
    if tuning and isinstance(cfg.hydra.sweeper.storage, str):
        _create_study_database(cfg.hydra.sweeper.storage)
    # The user's overrides come later, and win.
    direction = "minimize" if lower_is_better(str(cfg.objective)) else "maximize"
    ours = [f"hydra.sweeper.direction={direction}"] if tuning else []
    # The default folder is named after the time, which moves on.
    pinned = override("hydra.sweep.dir", folder)
    return Sweep(command, [*ours, *overrides, pinned], RunFolder(folder), cfg.objective, tuning)


def _create_study_database(url: str) -> None:
    """The sweeper's optuna 2 never commits a new database's version under SQLAlchemy 2, unless this is automatic."""
    from optuna.storages import RDBStorage
    from sqlalchemy.exc import SQLAlchemyError

    try:
        RDBStorage(url, engine_kwargs={"isolation_level": "AUTOCOMMIT"})
    except (SQLAlchemyError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(f"Cannot open hydra.sweeper.storage: {cause}. Name one such as sqlite:///study.db.") from error


def jobs_of(sweep: str, folder: Path) -> dict[Path, Summary]:
    """The folder may also hold the jobs of earlier sweeps."""
    paths = [path for path in folder.rglob("run.json") if sweep.encode() in path.read_bytes()]
    paths.sort(key=lambda path: (len(str(path)), path))
    return {path.parent.relative_to(folder): Summary.read(path) for path in paths}


def swept_values(jobs: list[Summary]) -> list[dict[str, str]]:
    """Each job's overrides, without those that all share."""
    shared = set.intersection(*(set(settings_of(job).items()) for job in jobs))
    return [dict(pair for pair in settings_of(job).items() if pair not in shared) for job in jobs]


def settings_of(job: Summary) -> dict[str, str]:
    return {key: value for key, _, value in (word.lstrip("+").partition("=") for word in job.overrides)}


def report_sweep(folder: RunFolder, jobs: dict[Path, Summary], objective: str | None) -> None:
    from jointmc.report.sweep_page import SweepRun, write_sweep_page

    runs = []
    print()
    for (path, job), values in zip(jobs.items(), swept_values(list(jobs.values())), strict=True):
        page = path / PAGE
        link = page.as_posix() if (folder.root / page).exists() else None
        error = job.error or (None if job.status == "FINISHED" else "It did not finish.")
        totals = job.totals()
        figures = {key: totals[key] for key in (*job.overall, objective or "energy") if key in totals}
        marks = ["fitted"] * bool(job.fitted_on) + ["generated"] * bool(notes_on(job.config, NOTES))
        choices = {group: str(job.config[group].get("name")) for group in SHOWN_CHOICES if group in job.config}
        runs.append(SweepRun(choices | settings_of(job), figures, link, error, marks))
        cells = [f"{key}={value}" for key, value in values.items()]
        cells += [f"{key} {format_figure(key, figures[key])}" for key in headline(figures)]
        print(path, *cells, *["FAILED"] * bool(error), sep="  ")
    with folder.staged() as stage:
        write_sweep_page(stage / PAGE, f"Sweep of {len(runs)} runs", runs, objective)
    if not all(run.error for run in runs):
        folder.complete(keep=HYDRA_FILES)
    print(f"Sweep: {folder.path / PAGE}")
