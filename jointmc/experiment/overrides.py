"""Hydra's command-line grammar."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString

PATH_KEY = re.compile(
    r"[\w.]*(\.path|[._]dir|_root|\.weights|\.storage)|results|embeddings|trajectories"
    r"|dataset\.(boxes|masks)|detector\.(model|matches)"
)
_BARE_VALUE = re.compile(r"(\+*)([\w.]+)=([^'\"$].*)", re.DOTALL)


def quoted(text: object) -> str:
    return QuotedString(str(text), Quote.single).with_quotes()


def override(key: str, text: object) -> str:
    """Sets the key to this very text."""
    return f"{key}={quoted(text)}"


def with_paths_quoted(overrides: list[str], sweeping: bool) -> list[str]:
    """Hydra rejects a bare path with accents, brackets or commas. In a sweep, commas still part the values."""

    def safe(word: str) -> str:
        match = _BARE_VALUE.fullmatch(word)
        if not match or not PATH_KEY.fullmatch(match[2]) or match[3] == "null":
            return word
        plus, key, value = match.groups()
        if sweeping and re.match(r"(choice|glob|range|sort|shuffle)\(", value):
            return word
        several = sweeping and not key.startswith("hydra.") and not Path(value).exists()
        paths = value.split(",") if several else [value]
        return f"{plus}{key}=" + ",".join(path if path == "null" else quoted(path) for path in paths)

    return [safe(word) for word in overrides]


def without_sweeps(overrides: list[str]) -> list[str]:
    """Those that choose a group take their first value, since other settings may exist only with it."""
    kept = []
    for word, parsed in zip(overrides, OverridesParser.create().parse_overrides(overrides), strict=True):
        if not parsed.is_sweep_override():
            kept.append(word)
        elif parsed.is_choice_sweep():
            kept.append(f"{parsed.get_key_element()}={next(parsed.sweep_string_iterator())}")
    return kept


def swept_keys(overrides: list[str]) -> tuple[str, ...]:
    parsed = OverridesParser.create().parse_overrides(overrides)
    return tuple(one.key_or_group for one in parsed if one.is_sweep_override())


def paths_in(config: Mapping[str, Any], prefix: str = "") -> Iterator[Path]:
    """The value of every setting that is a path."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from paths_in(value, f"{prefix}{key}.")
        elif value is not None and PATH_KEY.fullmatch(f"{prefix}{key}"):
            yield Path(str(value)).expanduser()


def words_of(line: str) -> list[str]:
    return with_paths_quoted(re.split(r"\s+(?=[\w.]+=)", line), sweeping=False) if line else []


def values_of(line: str) -> dict[str, Any]:
    """The settings in a line such as `dataset=mot15 prior=0.6`."""
    parsed = OverridesParser.create().parse_overrides(words_of(line))
    values = {one.key_or_group: one.value() for one in parsed}
    return {key: value.text if isinstance(value, QuotedString) else value for key, value in values.items()}
