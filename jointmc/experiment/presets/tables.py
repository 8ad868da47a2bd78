"""A table of runs beside the paper's figures."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from statistics import mean, pstdev

from jointmc.experiment.presets.runs import Runner
from jointmc.experiment.presets.spec import Preset
from jointmc.experiment.results.summary import Summary
from jointmc.report.figures import format_figure

Figures = Mapping[str, float]
VERDICTS = {True: "holds", False: "**does not hold**"}


def make_table(runner: Runner, stem: Path) -> list[str]:
    preset, lines = runner.preset, []
    for name, block in preset.blocks.items():
        summaries = {row: summary for row in preset.rows if (summary := runner.run(name, row))}
        rows: list[tuple[str, Figures]] = []
        for row in dict.fromkeys([*preset.rows, *block.paper]):
            if row in summaries:
                rows += _rows_of(row, summaries[row])
            if row in block.paper:
                rows.append((f"*{row}, in the paper*", block.paper[row]))
        lines += [f"## {name}", "", *markdown_table(preset.columns, rows), "", *_ranking(preset, summaries)]
    return lines


def markdown_table(columns: list[str], rows: Iterable[tuple[str, Figures]]) -> list[str]:
    cells = [[label, *(format_figure(key, row[key]) if key in row else "" for key in columns)] for label, row in rows]
    return [f"| {' | '.join(row)} |" for row in (["", *columns], ["---", *["--:"] * len(columns)], *cells)]


def _rows_of(row: str, summary: Summary) -> list[tuple[str, Figures]]:
    seconds = {name: sum(one.stage_seconds.values()) for name, one in summary.sequences.items()}
    times = {"seconds": mean(seconds.values()), "seconds_std": pstdev(seconds.values())}
    rows: list[tuple[str, Figures]] = [(f"**{row}**", summary.totals() | times)]
    if len(summary.sequences) > 1:
        rows += [
            (f"· {name}", one.figures | one.energies | {"seconds": seconds[name]})
            for name, one in summary.sequences.items()
        ]
    return rows


def _ranking(preset: Preset, summaries: Mapping[str, Summary]) -> list[str]:
    key = preset.ranked_by or ""
    scores = {
        row: summaries[row].overall[key] for row in preset.ranking if row in summaries and key in summaries[row].overall
    }
    verdicts = [
        f"- {better} above {worse} {VERDICTS[round(a, 1) > round(b, 1)]}: {key} {a:.1f} against {b:.1f}."
        for (better, a), (worse, b) in pairwise(scores.items())
    ]
    return ["The paper's order, on these sequences:", "", *verdicts, ""] if verdicts else []
