"""Makes a preset's runs. Each is an ordinary run, with its own folder and MLflow record."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jointmc.core.errors import UserError
from jointmc.experiment.config import compose
from jointmc.experiment.launching.launch import run_once
from jointmc.experiment.overrides import override, values_of, words_of
from jointmc.experiment.presets.spec import Preset
from jointmc.experiment.results.notes import NOTES, STAND_INS, notes_on
from jointmc.experiment.results.summary import Summary


@dataclass
class Runner:
    preset: Preset
    overrides: list[str]
    """The user's, which win."""
    folder: Path
    sequences: dict[str, dict[str, None]] = field(default_factory=dict)
    stand_ins: dict[str, None] = field(default_factory=dict)
    failures: dict[str, list[str]] = field(default_factory=dict)
    """The runs that each reason stopped."""

    def words(self, block: str, *settings: str) -> list[str]:
        lines = (self.preset.settings, self.preset.blocks[block].settings, *settings)
        words = [word for line in lines for word in words_of(line)] + self.overrides
        return list({word.partition("=")[0]: word for word in words}.values())

    def config(self, block: str, *settings: str) -> dict[str, Any]:
        return compose({key: value for word in self.words(block, *settings) for key, value in values_of(word).items()})

    def run(self, block: str, row: str, *more: str) -> Summary | None:
        print(f"\n== {block}: {row} {' '.join(more)}", flush=True)
        folder = self.folder / "-".join(re.findall(r"[\w.]+", " ".join([block, row.replace("+", " plus "), *more])))
        words = [*self.words(block, self.preset.rows[row], *more), override("hydra.run.dir", folder)]
        with TemporaryDirectory() as empty:
            summary = run_once("run", words + [override("cache_dir", empty)] * self.preset.cold)
        if summary.error:
            self.fail(block, row, UserError(next(iter(summary.failed.values()), summary.error)), summary.config)
            return None
        self.note(block, list(summary.sequences), summary.config)
        return summary

    def note(self, block: str, sequences: list[str], config: dict[str, Any]) -> None:
        self.sequences.setdefault(block, {}).update(dict.fromkeys(sequences))
        self.stand_ins.update(dict.fromkeys(notes_on(config, NOTES | STAND_INS)))

    def fail(self, block: str, row: str, error: UserError, config: dict[str, Any]) -> None:
        # The result is meant to be shared, so it names no folder of this machine.
        reason = str(error).replace(str(Path(config["data_root"]).absolute()), "DATA").partition(". ")[0]
        runs = self.failures.setdefault(reason.replace(str(Path.home()), "~"), [])
        runs += [f"{block}: {row}"] * (f"{block}: {row}" not in runs)

    def footer(self) -> list[str]:
        lines = [f"- Sequences of {block}: {', '.join(names)}." for block, names in self.sequences.items()]
        lines += [f"- {note}" for note in (*self.preset.notes, *self.stand_ins)]
        lines += [f"- Not run ({'; '.join(runs)}): {reason}." for reason, runs in self.failures.items()]
        return ["## What ran", "", *lines]
