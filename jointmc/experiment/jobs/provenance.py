"""Which code a run used."""

import shutil
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

CHECKOUT = Path(__file__).parents[3]


@cache
def git_commit() -> str | None:
    """With `-dirty` after uncommitted changes; None for an installed wheel."""
    if not (CHECKOUT / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True).stdout.strip() or None


def code_version() -> str:
    return "+".join(filter(None, [version("jointmc"), git_commit()]))
