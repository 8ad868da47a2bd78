"""Puts file names in the order of the counters, times or dates in them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from natsort import natsorted, ns

from jointmc.core.errors import UserError

# Of a chain such as 12.30.59.25, only the last dot can be a decimal point.
_NUMBER = re.compile(r"(-?[0-9]+(?:\.[0-9]+(?!\.?[0-9]))?)")
_YEAR_LAST = re.compile(r"(?<![0-9])([0-9]{1,2})([-_. ])([0-9]{1,2})\2((?:19|20)[0-9]{2})(?![0-9])")
_TIME_WORD = re.compile(
    r"(?<=[0-9])[\s_-]?[ap]m(?![a-z])|(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_RENAME = "Rename the frames with a plain counter, such as 000001, 000002."

Value = tuple[Decimal | int, ...]


def in_order(paths: Sequence[Path]) -> list[Path]:
    """Natural order (`img2` before `img10`), in which decimals, signs and dates count as such."""
    # The full name breaks ties such as 1.png and 01.png, so that the file system's order never shows.
    ordered = natsorted(paths, key=lambda path: (path.stem, path.name.encode(errors="replace")), alg=ns.IGNORECASE)
    for places in _places_by_pattern(ordered):
        series = [ordered[place] for place in places]
        for place, path in zip(places, _possible_orders(series)[0], strict=True):
            ordered[place] = path
    return ordered


def require_one_order(paths: Sequence[Path]) -> None:
    """Refuses names whose order in time depends on how they are read."""
    words = {tuple(_TIME_WORD.findall(path.stem.casefold())): path for path in paths}
    if len(words) > 1 and () not in words:
        first, second, *_ = words.values()
        raise UserError(f"{first} and {second.name} give their time in words, which do not sort. {_RENAME}")
    for places in _places_by_pattern(paths):
        likeliest, *others = _possible_orders([paths[place] for place in places])
        for order in others:
            for first, second in zip(likeliest, order, strict=True):
                if first != second:
                    raise UserError(
                        f"{first.parent}: the order of the frames is ambiguous, since {first.name} may come before "
                        f"or after {second.name}, depending on how the numbers are read. {_RENAME}"
                    )


def _places_by_pattern(paths: Sequence[Path]) -> list[list[int]]:
    """Groups the names that differ only in their numbers."""
    places = defaultdict(list)
    for place, path in enumerate(paths):
        words = _NUMBER.split(path.stem.casefold().replace("+", ""))[::2]
        places[tuple(words)].append(place)
    return list(places.values())


def _possible_orders(series: list[Path]) -> list[list[Path]]:
    orders = []
    for stems in _with_year_first([path.stem for path in series]):
        parts = [_NUMBER.split(stem) for stem in stems]
        if len(set(map(len, parts))) > 1:
            return [series]
        columns = list(zip(*parts, strict=True))
        readings = [_readings(columns[place], columns[place - 1][0]) for place in range(1, len(columns), 2)]
        for choice in (0, -1):
            keys = {path: [reading[choice][row] for reading in readings] for row, path in enumerate(series)}
            orders.append(sorted(series, key=keys.__getitem__))
    return orders


def _with_year_first(stems: list[str]) -> list[list[str]]:
    """A date such as 05-01-2024 has its day or its month first."""
    dates = [date for stem in stems if (date := _YEAR_LAST.search(stem))]
    if len(dates) < len(stems):
        return [stems]
    rewritten = [
        [_YEAR_LAST.sub(rf"\4y\{month}m\{day}d", stem, count=1) for stem in stems]
        for day, month in ((1, 3), (3, 1))
        if all(1 <= int(date[month]) <= 12 and 1 <= int(date[day]) <= 31 for date in dates)
    ]
    return rewritten or [stems]


def _readings(numbers: Sequence[str], text_before: str) -> list[list[Value]]:
    """The values that one number of the names may stand for, the likeliest reading first."""
    bare = [number.removeprefix("-") for number in numbers]
    signed: list[Value] = [(Decimal(number),) for number in numbers]
    dashes = {number.startswith("-") for number in numbers}
    if len(dashes) > 1:
        return [signed]
    unsigned = _decimals_or_counters(bare)
    # A dash in every name is a separator after a word or a digit (`img-1`), or before a padded counter.
    follows_separator = text_before.endswith(("_", "=", " ", "("))
    is_padded = any(re.match("0[0-9]", number) for number in bare)
    return [*unsigned, signed] if dashes == {True} and follows_separator and not is_padded else unsigned


def _decimals_or_counters(numbers: list[str]) -> list[list[Value]]:
    """1.15 comes before 1.4 as a time, and after it as frame 15 of part 1."""
    decimals: list[Value] = [(Decimal(number),) for number in numbers]
    counters: list[Value] = [tuple(map(int, number.split("."))) for number in numbers]
    fractions = [number.partition(".")[2] for number in numbers]
    shortest = min(len(fraction) or 1 for fraction in fractions)
    longer = [fraction for fraction in fractions if len(fraction) > shortest]
    # Beside 1.4, a counter would not be written 1.05, nor a decimal 1.10.
    has_leading_zero = any(fraction.startswith("0") for fraction in longer)
    has_trailing_zero = any(fraction.endswith("0") for fraction in longer)
    if has_leading_zero or has_trailing_zero:
        return [decimals if has_leading_zero else counters]
    steps = {later - earlier for (earlier,), (later,) in pairwise(sorted(decimals))}
    return [decimals] if len(numbers) > 2 and len(steps) == 1 else [decimals, counters]
