"""Takes a dataset's sequences through a job, so that a bad one fails alone."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from threading import Event

from jointmc.core.errors import UserError
from jointmc.core.labels import Sample
from jointmc.experiment.jobs.failures import is_disk_full, refuse
from jointmc.experiment.jobs.job import Job, report_failure
from jointmc.experiment.results.summary import Outcome
from jointmc.metrics.scoring import Scores, overall

Finish = Callable[[Event], tuple[Outcome, Scores]]
"""The second half of a sequence's work. It raises KeyboardInterrupt soon after the event is set."""


@dataclass(frozen=True)
class Tally:
    job: Job
    interrupted: Event = field(default_factory=Event)
    scores: list[Scores] = field(default_factory=list)

    def add(self, name: str, finish: Finish) -> None:
        try:
            outcome, scores = finish(self.interrupted)
            self.scores.append(scores)
        except Exception as error:
            if is_disk_full(error):
                raise
            outcome = Outcome(error=report_failure(error, f"{name}: "))
        self.job.summary.sequences[name] = outcome
        self.job.save()


def run_samples(job: Job, samples: list[Sample], begin: Callable[[Sample], Finish], overlap: bool) -> None:
    """With `overlap`, one sequence is finished on a thread while the next begins."""
    tally = Tally(job)
    pending: Future[None] | None = None
    with ThreadPoolExecutor(1) as pool:
        try:
            for sample in samples:
                try:
                    finish = begin(sample)
                except Exception as error:
                    finish = partial(refuse, error)
                if pending:
                    pending.result()
                if overlap and sample is not samples[-1]:
                    pending = pool.submit(tally.add, sample.name, finish)
                else:
                    tally.add(sample.name, finish)
        finally:
            tally.interrupted.set()
    if not job.summary.failed:
        job.summary.overall = overall(tally.scores)


def require_all_succeeded(job: Job) -> None:
    failed, count = job.summary.failed, len(job.summary.sequences)
    if failed:
        raise UserError(
            f"{len(failed)} of {count} sequences failed ({', '.join(failed)}), so there are no overall figures."
        )
