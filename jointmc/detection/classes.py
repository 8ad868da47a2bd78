"""`detector.classes`: keeps the boxes of some classes, which the user gives by name or by number."""

from collections.abc import Iterable

import numpy as np

from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.formats.class_lists import ClassList

Wanted = tuple[str | int, ...] | str | int | None
"""None keeps every class."""


def keep_classes(
    detections: Detections, wanted: Wanted, listed: Iterable[tuple[str, str]] = (), source: str = "the detections"
) -> Detections:
    """The boxes of the wanted classes, in their order.

    `listed` holds the number and name of the classes that the source knows beyond what the boxes show.
    `source` names it in messages.
    """
    if wanted is None:
        return detections
    if detections.classes is None and len(detections):
        raise no_classes(source)
    known = with_classes_of(detections, listed)
    if not known and not len(detections):
        return detections
    names = names_of(wanted, known, source)
    if detections.classes is None:
        return detections
    return detections.select(np.isin(detections.classes, names))


def names_of(wanted: Wanted, known: ClassList, source: str) -> list[str]:
    """What the source calls the wanted classes. Refuses one that it does not know."""
    if not known:
        raise no_classes(source)
    if not _words(wanted):
        raise UserError(
            f"detector.classes is empty. Set it to null for every class, or choose from: {_listing(known)}."
        )
    if unknown := unknown_among(wanted, known):
        raise UserError(
            f"detector.classes: there is no class {', '.join(unknown)} in {source}. Choose from: {_listing(known)}."
        )
    return sorted({name for word in _words(wanted) for name in _matches(word, known)})


def unknown_among(wanted: Wanted, known: ClassList) -> list[str]:
    return [word for word in _words(wanted) if not _matches(word, known)]


def with_classes_of(detections: Detections, listed: Iterable[tuple[str, str]]) -> ClassList:
    present = [] if detections.classes is None else np.unique(detections.classes).tolist()
    return set(listed) | {("", name) for name in present if name}


def no_classes(source: str) -> UserError:
    return UserError(
        f"detector.classes is set, but there are no classes in {source}. "
        "Remove the option, or give boxes that have a class each."
    )


def _words(wanted: Wanted) -> list[str]:
    return [str(wanted)] if isinstance(wanted, str | int) else [str(one) for one in wanted or ()]


def _matches(word: str, known: ClassList) -> list[str]:
    """A name counts before a number, as classes may be named like numbers."""
    by_name = [name for _, name in known if _plain(name) == _plain(word)]
    return by_name or [name for number, name in known if number and number == word.strip()]


def _plain(name: str) -> str:
    """`traffic_light` needs no quotes on the command line."""
    return name.replace("_", " ").strip().casefold()


def _listing(known: ClassList) -> str:
    numbered = {name for number, name in known if number}
    distinct = [(number, name) for number, name in known if number or name not in numbered]

    def order(pair: tuple[str, str]) -> tuple[float, str]:
        number = pair[0] or pair[1]
        return int(number) if number.isdecimal() else np.inf, pair[1]

    return ", ".join(
        name if number in ("", name) else f"{name} ({number})" for number, name in sorted(distinct, key=order)
    )
