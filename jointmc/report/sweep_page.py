"""A sweep's page: one table of its runs, and the metrics against the swept parameter."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jointmc.report.figures import MEANINGS, UNRANKED, grouped, headline, lower_is_better
from jointmc.report.pages import write_page
from jointmc.report.plots import NARROW, Curve, Panel, render

_MOST_PANELS = 3
_MOST_CURVES = 8
MARKS = {
    "fitted": "The potentials were fitted to this run's labels, so its figures flatter them.",
    "generated": "The frames and labels are generated, and say little about real video.",
}


@dataclass(frozen=True)
class SweepRun:
    parameters: Mapping[str, Any]
    figures: Mapping[str, float]
    link: str | None = None
    """The path of the run's report, relative to the page."""
    error: str | None = None
    marks: Sequence[str] = ()
    """Those of MARKS that apply."""


def write_sweep_page(path: Path, title: str, runs: Sequence[SweepRun], metric: str | None = None) -> None:
    """`metric` is plotted first and decides the best run; by default it is the first headline figure."""
    groups = grouped(key for run in runs for key in run.figures)
    keys = [key for group in groups.values() for key in group]
    metrics = list(dict.fromkeys(([metric] if metric in keys else []) + (headline(keys) or keys)))
    names = list(dict.fromkeys(name for run in runs for name in run.parameters))
    swept = [name for name in names if len(_values(runs, name)) > 1]
    panels = sweep_panels(runs, swept, metrics[:_MOST_PANELS])
    write_page(
        path,
        "sweep.html",
        title=title,
        runs=runs,
        swept=swept or names,
        fixed=[name for name in names if swept and name not in swept],
        groups=groups,
        metric=metrics[0] if metrics else None,
        best={key: _best(runs, key) for key in keys if key not in UNRANKED},
        best_by_choice=_best_by_choice(runs, swept, metrics[0]) if metrics else {},
        marks={mark: meaning for mark, meaning in MARKS.items() if any(mark in run.marks for run in runs)},
        # A picture for each panel, so that a narrow page can stack them.
        plots=[(panel, base64.b64encode(render([panel], "svg", NARROW)).decode()) for panel in panels],
    )


def sweep_panels(runs: Sequence[SweepRun], swept: Sequence[str], metrics: Sequence[str]) -> list[Panel]:
    """A grid gives a curve per setting of the other parameters; a random search, a scatter per parameter."""
    if not swept or not metrics:
        return []
    along = max(swept, key=lambda name: (_is_numeric(runs, name), len(_values(runs, name))))
    families: dict[str, list[SweepRun]] = {}
    for run in runs:
        label = ", ".join(f"{name}={run.parameters.get(name)}" for name in swept if name != along)
        families.setdefault(label, []).append(run)
    if len(families) > _MOST_CURVES or len(families) == len(runs):
        return [_panel(runs, {"": runs}, name, metrics[0], on_grid=False) for name in swept]
    return [_panel(runs, families, along, metric, on_grid=True) for metric in metrics]


def _panel(
    runs: Sequence[SweepRun], families: Mapping[str, Sequence[SweepRun]], name: str, metric: str, on_grid: bool
) -> Panel:
    numeric = _is_numeric(runs, name)
    position: Any = float if numeric else str
    best, curves = _best(runs, metric), []
    for label, family in families.items():
        points = [(position(run.parameters.get(name)), run.figures[metric]) for run in family if metric in run.figures]
        points = sorted(points) if numeric else points
        x, y = [point[0] for point in points], [point[1] for point in points]
        curves.append(Curve(label, x, y, starred=y.index(best) if best in y else None, joined=numeric and on_grid))
    return Panel(MEANINGS.get(metric, metric), name, metric, curves)


def _best_by_choice(runs: Sequence[SweepRun], swept: Sequence[str], metric: str) -> dict[str, int]:
    """The number of the best run for each model, or each value of any other setting that is no number."""
    best: dict[str, int] = {}
    scored = [number for number, run in enumerate(runs) if metric in run.figures]
    ranked = sorted(scored, key=lambda number: runs[number].figures[metric], reverse=not lower_is_better(metric))
    for name in swept if len(swept) > 1 else []:
        for number in [] if _is_numeric(runs, name) else ranked:
            best.setdefault(f"{name}={runs[number].parameters.get(name)}", number)
    return best


def _best(runs: Sequence[SweepRun], key: str) -> float:
    return (min if lower_is_better(key) else max)(run.figures[key] for run in runs if key in run.figures)


def _values(runs: Sequence[SweepRun], name: str) -> set[str]:
    return {str(run.parameters.get(name)) for run in runs}


def _is_numeric(runs: Sequence[SweepRun], name: str) -> bool:
    """Command lines give numbers as text."""
    try:
        for value in _values(runs, name):
            float(value)
    except ValueError:
        return False
    return True
