"""`report.html`: one run's metrics, videos, timelines, stage times and configuration."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from jointmc.core.tracks import UNNAMED
from jointmc.formats.label_maps import label_colours
from jointmc.report.figures import grouped, headline
from jointmc.report.marks import UNMATCHED
from jointmc.report.pages import write_page
from jointmc.report.timeline import Timeline

_MOST_TICKS = 8


@dataclass(frozen=True)
class SequenceReport:
    name: str
    figures: Mapping[str, float] = field(default_factory=dict)
    overlay: str | None = None
    """The video's path, relative to the page."""
    timeline: Timeline | None = None
    stage_seconds: Mapping[str, float] = field(default_factory=dict)
    energies: Mapping[str, float] = field(default_factory=dict)
    fitted_on_this: bool = False
    error: str | None = None
    class_counts: Mapping[str, int] = field(default_factory=dict)


def write_report(
    path: Path,
    title: str,
    overall: Mapping[str, float],
    sequences: Sequence[SequenceReport],
    config: Mapping[str, Any],
    notes: Sequence[str] = (),
    folder: Path | None = None,
    sweep_page: str | None = None,
) -> None:
    """`folder` is where the page and its videos will lie, and `sweep_page` a path relative to it."""
    keys = [key for figures in [overall, *(sequence.figures for sequence in sequences)] for key in figures]
    write_page(
        path,
        "run.html",
        title=title,
        notes=notes,
        folder=folder or path.parent,
        sweep_page=sweep_page,
        class_counts=dict(sum((Counter(one.class_counts) for one in sequences), Counter[str]()).most_common()),
        overall=overall,
        sequences=sequences,
        groups=grouped(keys),
        settings=_settings_by_section(config),
        headline=headline,
        colour_of=_colour_of,
        ticks_of=_ticks_of,
        unmatched=UNMATCHED,
        unnamed=UNNAMED,
    )


def _colour_of(track_id: int) -> str:
    return "#" + label_colours(np.array(track_id)).tobytes().hex()


def _ticks_of(selection: range) -> list[tuple[float, int]]:
    """Round frame numbers of the whole video, counted from 1, and their places on the timeline."""
    first, last = selection[0] + 1, selection[-1] + 1
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_TICKS > last - first)
    numbers = range(first + -first % step, last + 1, step)
    return [((number - first) / selection.step + 0.5, number) for number in numbers]


def _settings_by_section(config: Mapping[str, Any]) -> dict[str, list[tuple[str, str]]]:
    plain = {key: value for key, value in config.items() if not isinstance(value, Mapping)}
    sections = {"general": plain} | {key: value for key, value in config.items() if key not in plain}
    return {name: list(_leaves(section, "")) for name, section in sections.items() if section}


def _leaves(node: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in node.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield (
                f"{prefix}{key}",
                value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str),
            )
