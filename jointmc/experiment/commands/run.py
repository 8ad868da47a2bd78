"""`jointmc`: runs the method on every sequence of a dataset."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jointmc.core.config import convert
from jointmc.core.labels import Sample
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.experiment.config import dataset_of, samples_of
from jointmc.experiment.jobs.job import Job, Work
from jointmc.experiment.jobs.sequences import Finish, require_all_succeeded, run_samples
from jointmc.experiment.results.export import ExportSettings, SequenceExport, overlay_name
from jointmc.experiment.results.notes import NOTES, STAND_INS, notes_on
from jointmc.experiment.results.run_folder import file_stems
from jointmc.experiment.results.submission import is_submittable, write_submission
from jointmc.pipeline.settings import Settings
from jointmc.report.timeline import Timeline, timeline_of

if TYPE_CHECKING:
    from jointmc.pipeline.method import Method


def prepare(config: dict[str, Any], folder: Path) -> Work:
    """Checks the settings, before anything slow is imported."""
    Settings.from_config(config)
    export = convert(config["export"], ExportSettings, "export")
    dataset_of(config)
    from jointmc.pipeline.method import Method

    method = Method.from_config(config)

    def work(job: Job) -> None:
        samples = samples_of(config)
        with libraries_on_one_thread():
            DatasetRun(job, method, export, file_stems(sample.name for sample in samples)).run(samples)

    return work


@dataclass
class DatasetRun:
    job: Job
    method: Method
    export: ExportSettings
    stems: dict[str, str]
    timelines: dict[str, Timeline] = field(default_factory=dict)
    submittable: bool = False

    def run(self, samples: list[Sample]) -> None:
        self.job.summary.notes += notes_on(self.job.summary.config, NOTES)
        self.job.begin(self.export.planned(self.stems.values()))
        run_samples(self.job, samples, self.begin, overlap=self.method.settings.threads > 1)
        if self.submittable and not self.job.summary.failed:
            write_submission(self.job)
        if self.export.report:
            self.write_report()
        require_all_succeeded(self.job)

    def begin(self, sample: Sample) -> Finish:
        clip, labels = sample.load()
        from jointmc.pipeline.sequence import run_sequence
        from jointmc.potentials.recognition import marks_of_labels

        result = run_sequence(clip, self.method, marks_of_labels(clip.video, labels.tracks))
        self.submittable |= is_submittable(clip)
        if self.export.report:
            self.timelines[sample.name] = timeline_of(result.tracks, labels, clip.video)
        stem = self.stems[sample.name]
        return SequenceExport(self.export, self.job.folder, stem, clip, labels, result).finish

    def write_report(self) -> None:
        from jointmc.report.run_page import SequenceReport, write_report

        summary = self.job.summary
        sequences = []
        for name, outcome in summary.sequences.items():
            overlay = overlay_name(self.stems[name])
            sequences.append(
                SequenceReport(
                    name,
                    outcome.figures,
                    overlay if Path(overlay) in self.job.folder.files else None,
                    self.timelines.get(name),
                    outcome.stage_seconds,
                    outcome.energies,
                    outcome.fitted_on_this,
                    outcome.error,
                    outcome.class_counts,
                )
            )
        title = " ".join(f"{group}={summary.config[group]['name']}" for group in ("dataset", "model", "detector"))
        notes = [*summary.notes, *filter(None, [" ".join(notes_on(summary.config, STAND_INS))])]
        folder, sweep = self.job.folder.root, self.job.sweep
        back = os.path.relpath(sweep.page, folder).replace(os.sep, "/") if sweep else None
        with self.job.folder.staged() as stage:
            write_report(stage / "report.html", title, summary.overall, sequences, summary.config, notes, folder, back)
