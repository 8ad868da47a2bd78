"""Tells the owner of a file with roles that no longer exist how to fit it again."""

import json
import shlex
from pathlib import Path

_NOT_REPEATED = ("fit.only", "fit.roles", "fit.noisy_copies", "potentials.path", "hydra.")
"""These name the old roles, the old training or the old folder."""


def refit_message(path: Path, gone: list[str]) -> str:
    try:
        recorded = json.loads(path.with_name("run.json").read_bytes())["overrides"]
        words = [word for word in recorded if not word.lstrip("+~").startswith(_NOT_REPEATED)]
        settings = "with the settings that it was fitted with"
    except OSError, ValueError, KeyError, TypeError:
        words, settings = ["dataset=NAME"], "with your dataset for NAME (its run.json is missing)"
    folder = path.parent.with_name(f"{path.absolute().parent.name}-refit") if path.parent.name else Path("refit")
    return (
        f"{path} holds scorers that this jointmc has replaced ({', '.join(gone)}). Fit it again, {settings}:\n"
        f"  {shlex.join(['jointmc', 'fit', *words, f'hydra.run.dir={folder}'])}\n"
        f"Then set potentials.path={folder / path.name}."
    )
