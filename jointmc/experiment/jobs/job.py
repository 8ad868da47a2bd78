"""One job: a command's work, framed by its run folder and its MLflow run."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from jointmc.core.errors import UserError
from jointmc.experiment.jobs.failures import describe
from jointmc.experiment.jobs.provenance import git_commit
from jointmc.experiment.results.run_folder import RunFolder, file_stems
from jointmc.experiment.results.summary import Summary
from jointmc.experiment.store.logged_run import LoggedRun

log = logging.getLogger(__name__)

TOO_LARGE_FOR_MLFLOW = ("trajectories", "masks", "graphs")


@dataclass(frozen=True)
class InSweep:
    """What a job knows of its sweep."""

    id: str
    keys: tuple[str, ...]
    """The swept settings."""
    page: Path


@dataclass(frozen=True)
class Job:
    folder: RunFolder
    summary: Summary
    configs: Mapping[str, str]
    """The text of each file in .hydra. Hydra would write them before we know whether the folder is free."""
    sweep: InSweep | None = None

    def begin(self, planned: Iterable[str] = ()) -> None:
        """Called once the inputs are found. `planned` are globs of the files that the job will write."""
        if self.folder.is_taken:
            return
        self.folder.take(["run.json", "metrics.json", *(f".hydra/{name}.yaml" for name in self.configs), *planned])
        with self.folder.staged() as stage:
            (stage / ".hydra").mkdir()
            for name, text in self.configs.items():
                (stage / f".hydra/{name}.yaml").write_text(text, "utf-8")
        self.save()

    def save(self) -> None:
        if not self.folder.is_taken:
            return
        if self.summary.sequences:
            self.folder.write_json("metrics.json", self.summary.metrics_file())
        self.folder.write_json("run.json", msgspec.to_builtins(self.summary))

    def fail(self, error: BaseException) -> None:
        """The first error is the one that the run keeps."""
        message = report_failure(error)
        self.summary.status = "FAILED"
        self.summary.error = self.summary.error or message


Work = Callable[[Job], None]


def report_failure(error: BaseException, prefix: str = "") -> str:
    message = describe(error)
    log.error("%s%s", prefix, message)
    if not isinstance(error, UserError):
        log.debug("Details:", exc_info=error)
    return message


def run_job(work: Work, job: Job, log_file: Path) -> None:
    """Failures are reported and left in the summary; only an interrupt is raised."""
    started = time.perf_counter()
    summary = job.summary
    logged = start_logging(job)
    try:
        work(job)
        summary.status = "FINISHED"
    except Exception as error:
        job.fail(error)
    except KeyboardInterrupt:
        summary.status = "KILLED"
        raise
    finally:
        try:
            if summary.sweep:  # The sweep's page lists failed jobs too.
                job.begin()
            job.save()
            if summary.status == "FINISHED":
                job.folder.complete()
        except (OSError, UserError) as error:
            if not summary.error:
                job.fail(error)
        if job.folder.path != job.folder.root:
            log.warning("The earlier results in %s are kept; this run's are in %s.", job.folder.root, job.folder.path)
        if len(summary.failed) < len(summary.sequences):
            print(f"\n{summary.table()}\nResults: {job.folder.path}", flush=True)
        try:
            end_logging(logged, job, log_file, time.perf_counter() - started)
        except UserError as error:
            job.fail(error)
        job.folder.release()


def start_logging(job: Job) -> LoggedRun:
    summary, settings = job.summary, job.summary.config["mlflow"]
    tags = {
        "command": summary.command,
        "code_version": summary.version,
        "run_folder": str(job.folder.root),
        "mlflow.source.name": "jointmc",
        "mlflow.source.git.commit": git_commit(),
        "sweep": summary.sweep,
        "swept": job.sweep and ", ".join(job.sweep.keys),
    }
    # The dashboard cuts names short, so what tells a sweep's runs apart comes first.
    swept = job.sweep.keys if job.sweep else ()
    words = sorted(summary.overrides, key=lambda word: word.lstrip("+").partition("=")[0] not in swept)
    name = settings["run_name"] or " ".join(words) or summary.config["dataset"]["name"]
    present = {key: value for key, value in tags.items() if value}
    return LoggedRun(str(settings["experiment"]), str(name), summary.config, present)


def end_logging(logged: LoggedRun, job: Job, log_file: Path, seconds: float) -> None:
    summary = job.summary
    metrics = summary.totals() | {"seconds": seconds}
    for name, stem in file_stems(summary.sequences).items():
        outcome = summary.sequences[name]
        metrics |= {f"{stem}/{key}": value for key, value in (outcome.figures | outcome.measures()).items()}
    tags = {
        "fitted_on_this": str(bool(summary.fitted_on)).lower(),
        "fitted_on": ", ".join(summary.fitted_on),
        "error": "\n".join([summary.error or "", *summary.failed.values()]).strip(),
        "mlflow.note.content": "\n\n".join(summary.notes),
    }
    present = {key: value for key, value in tags.items() if value}
    files = [name for name in sorted(job.folder.files) if name.parts[0] not in TOO_LARGE_FOR_MLFLOW]
    in_root = [(job.folder.path / name).relative_to(job.folder.root) for name in files] + [Path(log_file.name)]
    logged.end(
        summary.status, metrics, present, job.folder.root, [one for one in in_root if (job.folder.root / one).exists()]
    )
