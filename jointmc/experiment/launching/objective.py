"""The figure that a sweep plots and tunes."""

from collections.abc import Mapping

from jointmc.core.errors import UserError
from jointmc.report.figures import MEANINGS, MEASURES

DEFAULTS = ("HOTA", "F", "VPR_F")


def check_objective(objective: object) -> None:
    if objective is not None and objective not in (known := [*MEANINGS, *MEASURES]):
        raise UserError(f"There is no objective={objective}. Choose from: {', '.join(known)}.")


def value_of(objective: str | None, totals: Mapping[str, float]) -> float:
    for key in [objective] if objective else DEFAULTS:
        if key in totals:
            return totals[key]
    wanted = objective or " or ".join(DEFAULTS)
    raise UserError(f"This run has no {wanted} to tune. Choose objective= from: {', '.join(totals)}.")
