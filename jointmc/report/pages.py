"""Renders the templates. Every value is escaped, and a page loads nothing but the videos beside it."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from jointmc.core.files import atomic
from jointmc.report.figures import MEANINGS, format_counts, format_figure, lower_is_better, unit_of


def write_page(path: Path, template: str, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("jointmc.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(format_figure=format_figure, meanings=MEANINGS, lower_is_better=lower_is_better)
    environment.globals.update(format_counts=format_counts, unit_of=unit_of)
    environment.filters["relative_url"] = _relative_url
    page = environment.get_template(template).render(values)
    with atomic(path) as partial:
        # A file name that is not valid UTF-8 arrives with lone surrogates.
        partial.write_text(page, encoding="utf-8", errors="replace")


def _relative_url(path: str) -> str:
    """Quotes `:` too, so that no name can read as a scheme."""
    return quote(os.fsencode(path))
