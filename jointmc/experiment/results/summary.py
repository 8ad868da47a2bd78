"""What a job found: the content of run.json, and its forms for metrics.json, MLflow and the terminal."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from jointmc.core.tracks import UNNAMED
from jointmc.experiment.results.run_folder import FORMAT
from jointmc.report.figures import SHORT_NAMES, format_counts, format_figure

TABLE_KEYS = (
    *("D", "P", "R", "F", "O", "O_total", "VI"),
    *("dense_F", "dense_IoU", "dense_boundary_F", "dense_pixel_F", "BPR_F", "VPR_F"),
    *("HOTA", "MOTA", "IDF1", "MOTP", "FP", "FN", "IDs"),
)
LONGEST_CLASS = 60
"""Of a class's name, so much goes into a metric's key."""
FITTED_NOTE = "The potentials were fitted to this sequence's labels, so its figures flatter them."


@dataclass(frozen=True)
class Outcome:
    """One sequence."""

    figures: dict[str, Any] = field(default_factory=dict)
    energies: dict[str, float] = field(default_factory=dict)
    stage_seconds: dict[str, float] = field(default_factory=dict)
    track_count: int | None = None
    fitted_on_this: bool = False
    error: str | None = None
    class_counts: dict[str, int] = field(default_factory=dict)
    """The number of tracks in each class."""

    def measures(self) -> dict[str, float]:
        counts = Counter[str]({} if self.track_count is None else {"count": self.track_count})
        for name, count in self.class_counts.items():
            counts["count_" + re.sub(r"\W", "_", name)[:LONGEST_CLASS]] += count
        return self.energies | {f"seconds_{stage}": value for stage, value in self.stage_seconds.items()} | dict(counts)


@dataclass
class Summary:
    command: str
    overrides: list[str]
    config: dict[str, Any]
    version: str
    sweep: str | None
    """The id that the jobs of one sweep share."""
    format: int = FORMAT
    status: str = "RUNNING"
    error: str | None = None
    notes: list[str] = field(default_factory=list)
    overall: dict[str, Any] = field(default_factory=dict)
    """Empty until every sequence has succeeded."""
    sequences: dict[str, Outcome] = field(default_factory=dict)

    @staticmethod
    def read(path: Path) -> Summary:
        return msgspec.json.decode(path.read_bytes(), type=Summary)

    @property
    def failed(self) -> dict[str, str]:
        return {name: outcome.error for name, outcome in self.sequences.items() if outcome.error}

    @property
    def fitted_on(self) -> list[str]:
        return [name for name, outcome in self.sequences.items() if outcome.fitted_on_this]

    def metrics_file(self) -> dict[str, Any]:
        figures = {name: outcome.figures for name, outcome in self.sequences.items() if not outcome.error}
        content: dict[str, Any] = {"overall": self.overall, "sequences": figures}
        return content | ({"failed": self.failed} if self.failed else {})

    def totals(self) -> dict[str, float]:
        """The overall figures, with energies and stage times summed. Empty unless all sequences succeeded."""
        if self.status != "FINISHED":
            return {}
        sums: Counter[str] = Counter()
        for outcome in self.sequences.values():
            sums.update(outcome.measures())
        return self.overall | dict(sums)

    def table(self) -> str:
        keys = [key for key in TABLE_KEYS if any(key in each.figures for each in self.sequences.values())]

        def cells(figures: dict[str, Any]) -> list[str]:
            return [format_figure(key, figures[key]) if key in figures else "-" for key in keys]

        rows = [(["sequence", "tracks", *(SHORT_NAMES.get(key, key) for key in keys)], "")]
        for name, outcome in self.sequences.items():
            count = "-" if outcome.track_count is None else str(outcome.track_count)
            remark = "FAILED" if outcome.error else "" if outcome.figures else "no labels"
            rows.append(([name + " *" * outcome.fitted_on_this, count, *cells(outcome.figures)], remark))
        if self.overall:
            rows.append((["overall" + " *" * bool(self.fitted_on), "", *cells(self.overall)], ""))
        first, *widths = (max(map(len, column)) for column in zip(*(row for row, _ in rows), strict=True))
        lines = [
            "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths, strict=True), remark]).rstrip()
            for row, remark in rows
        ]
        for name, outcome in self.sequences.items():
            if outcome.class_counts.keys() - {UNNAMED}:
                lines.append(f"Objects in {name}: {format_counts(outcome.class_counts)}")
        if legend := [f"{heading} is {key}" for key, heading in SHORT_NAMES.items() if key in keys]:
            lines.append(", ".join(legend) + ".")
        return "\n".join(lines + [f"* {FITTED_NOTE}"] * bool(self.fitted_on) + self.notes)
