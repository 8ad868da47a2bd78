"""Turns a node of the configuration into the frozen dataclass that it describes."""

import pkgutil
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from jointmc.core.errors import UserError

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=1)]
"""The limits that many settings share."""


def convert[T](node: Mapping[str, Any], kind: type[T], path: str) -> T:
    """Checks the values against the field annotations, `msgspec.Meta` limits included."""
    try:
        return msgspec.convert(node, kind, strict=False)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$")
        where = (path + field.rstrip("`")).lstrip(".")
        raise UserError(f"Bad setting {where}: {problem}. See docs/configuration.md.") from error


def build(node: Mapping[str, Any], path: str) -> Any:
    """Makes the dataclass that the node's `_target_` names."""
    return convert(node, pkgutil.resolve_name(node["_target_"]), path)
