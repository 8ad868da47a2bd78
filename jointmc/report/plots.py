"""Line plots, for the sweep page and for the papers' figures. The same curves give the same bytes."""

import io
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jointmc.core.files import atomic

_COLUMNS = 3
WIDE, NARROW = 6.0, 4.4
"""The least width of a figure, in inches."""
_LONGEST_TICK, _LONGEST_LINE = 22, 48
"""Characters."""
_COLOURS = ["#2563eb", "#dc2626", "#059669", "#d97706", "#7c3aed", "#0891b2", "#db2777", "#475569"]
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": "#94a3b8",
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.formatter.useoffset": False,
    "font.size": 9,
    "grid.color": "#e8ecf1",
    "legend.frameon": False,
    "svg.hashsalt": "jointmc",
    "text.parse_math": False,
}


@dataclass(frozen=True)
class Curve:
    label: str
    """Curves of one label have one colour and one legend entry, across panels. Empty: no entry."""
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    dashed: bool = False
    starred: int | None = None
    """The index of a point to mark."""
    joined: bool = True


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log_x: bool = False


def write_plot(path: Path, panels: Sequence[Panel], caption: str = "") -> None:
    """The suffix, `.svg` or `.png`, chooses the format."""
    with atomic(path) as partial:
        partial.write_bytes(render(panels, path.suffix.lstrip("."), caption=caption))


def render(panels: Sequence[Panel], image_format: str, least_width: float = WIDE, caption: str = "") -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    labels = dict.fromkeys(curve.label for panel in panels for curve in panel.curves)
    colours = {label: _COLOURS[index % len(_COLOURS)] for index, label in enumerate(labels)}
    columns = min(len(panels), _COLUMNS)
    rows = math.ceil(len(panels) / columns)
    with matplotlib.rc_context(_STYLE):
        figure: Any = Figure(figsize=(max(4.0 * columns, least_width), 3.1 * rows + 0.4), layout="constrained")
        lines: dict[str, Any] = {}
        for index, panel in enumerate(panels):
            lines |= _draw(figure.add_subplot(rows, columns, index + 1), panel, colours)
        lines.pop("", None)
        if lines:
            figure.legend(
                lines.values(),
                lines,
                loc="outside upper center",
                ncols=2 if least_width < WIDE else 2 * max(columns, 2) - 1,
            )
        if caption:
            figure.supxlabel(caption, fontsize=8, color="#475569", wrap=True)
        output = io.BytesIO()
        figure.savefig(output, format=image_format, dpi=130, metadata={"Date": None})
    return output.getvalue()


def _draw(axes: Any, panel: Panel, colours: dict[str, str]) -> dict[str, Any]:
    lines = {}
    for curve in panel.curves:
        colour = colours[curve.label]
        style = "none" if not curve.joined else "--" if curve.dashed else "-"
        (lines[curve.label],) = axes.plot(curve.x, curve.y, linestyle=style, marker="o", ms=4, color=colour)
        if curve.starred is not None:
            axes.plot([curve.x[curve.starred]], [curve.y[curve.starred]], marker="*", ms=13, color=colour)
    if names := list(dict.fromkeys(x for curve in panel.curves for x in curve.x if isinstance(x, str))):
        shown = [name if len(name) <= _LONGEST_TICK else f"…{name[1 - _LONGEST_TICK :]}" for name in names]
        axes.set_xticks(range(len(names)), shown, rotation=30, ha="right", rotation_mode="anchor")
    elif not panel.log_x:
        axes.locator_params(axis="x", nbins=6)
    axes.set(title=textwrap.fill(panel.title, _LONGEST_LINE), xlabel=panel.x_label, ylabel=panel.y_label)
    if panel.log_x:
        axes.set_xscale("log")
        # The default labels of a log axis are mathtext, which is off so that users' names stay text.
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    return lines
