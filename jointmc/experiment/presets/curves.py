"""The papers' figures: metrics over the prior, and detectors over their number of detections."""

import operator
from functools import reduce
from pathlib import Path
from typing import Any

from jointmc.core.config import build, convert
from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.detection.scene import Scene
from jointmc.experiment.config import samples_of
from jointmc.experiment.presets.runs import Runner
from jointmc.experiment.presets.tables import markdown_table
from jointmc.formats.video import select_frames
from jointmc.metrics.detector import DetectorCounts, score_frame
from jointmc.pipeline.settings import Settings
from jointmc.report.plots import Curve, Panel, write_plot

BUDGETS = (1, 2, 3, 5, 10, 20)


def make_curves(runner: Runner, stem: Path) -> list[str]:
    preset, panels, lines = runner.preset, [], []
    for block in preset.blocks:
        runs = {
            row: {p: s for p in preset.priors if (s := runner.run(block, row, f"prior={p}"))} for row in preset.rows
        }
        runs = {row: by_prior for row, by_prior in runs.items() if any(one.overall for one in by_prior.values())}
        for axes in preset.panels if runs else []:
            curves = []
            for row, by_prior in runs.items():
                x, y = ([one.overall[key] for one in by_prior.values()] for key in (axes.x, axes.y))
                curves.append(Curve(row, x, y, starred=list(by_prior).index(0.5) if 0.5 in by_prior else None))
            panels.append(Panel(block, axes.x, axes.y, curves))
        rows = [
            (
                f"**{row}, prior {prior}**" if name is None else f"· {name}",
                one.overall if name is None else one.sequences[name].figures,
            )
            for row, by_prior in runs.items()
            for prior, one in by_prior.items()
            for name in [None, *(one.sequences if prior == 0.5 else [])]
        ]
        lines += [f"## {block}", "", *markdown_table(preset.columns, rows), ""] if rows else []
    return _plotted(stem, panels, "A star marks the prior 0.5.") + lines


def make_detector_curves(runner: Runner, stem: Path) -> list[str]:
    panels, lines = [], []
    for block in runner.preset.blocks:
        curves, rows = {}, []
        for row, settings in runner.preset.rows.items():
            config = runner.config(block, settings)
            try:
                counts = _score_detector(config)
            except UserError as error:
                runner.fail(block, row, error, config)
                continue
            runner.note(block, list(counts), config)
            curves[row] = reduce(operator.add, counts.values()).curves()
            for label, each in [
                (f"**{row}**", curves[row]),
                *((f"· {name}", one.curves()) for name, one in counts.items()),
            ]:
                rows.append((label, {key: values[BUDGETS.index(5)] for key, values in each.items()}))
        keys = list(next(iter(curves.values()), {}))
        for key in keys:
            lines_of_key = [Curve(row, BUDGETS, each[key].tolist()) for row, each in curves.items()]
            panels.append(Panel(block, "detections per frame", key, lines_of_key, log_x=True))
        lines += [f"## {block}, at 5 detections per frame", "", *markdown_table(keys, rows), ""] if rows else []
    return _plotted(stem, panels, "") + lines


def _score_detector(config: dict[str, Any]) -> dict[str, DetectorCounts]:
    """Runs it on the labelled frames alone, each with a neighbour for the flow."""
    settings, scene = Settings.from_config(config), convert(config["scene"], Scene, "scene")
    detector, counts = build(config["detector"], "detector"), {}
    for sample in samples_of(config):
        clip, labels = sample.load()
        scored, regions = [], labels.regions
        if regions is None:
            continue
        for frame in regions.frames:
            first = min(frame, len(clip.video) - 2)
            pair = Clip(clip.name, select_frames(clip.video, first, first + 2, 1), clip.folder)
            found = detector.detect(pair, scene, settings.threads).detections
            found = found.select(found.frames == frame - first)
            scored.append(score_frame(found, regions.load(frame), regions.background, BUDGETS))
        if scored:
            counts[sample.name] = reduce(operator.add, scored)
    if not counts:
        raise UserError("No sequence has labelled regions")
    return counts


def _plotted(stem: Path, panels: list[Panel], caption: str) -> list[str]:
    if not panels:
        return []
    write_plot(stem.with_name(f"{stem.name}.png"), panels, caption)
    return [f"![{stem.name}]({stem.name}.png)", ""]
