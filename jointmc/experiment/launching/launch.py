"""Starts Hydra for one run or a sweep, and turns its errors into short messages."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import hydra
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from jointmc.core.errors import UserError
from jointmc.experiment.config import CONF
from jointmc.experiment.launching.task import run_task
from jointmc.experiment.overrides import with_paths_quoted
from jointmc.experiment.results.summary import Summary


def main(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("jointmc", add_help=False, allow_abbrev=False)
    parser.add_argument("-m", "--multirun", action="store_true")
    parser.add_argument("-cn", "--config-name", default=command)
    parser.add_argument("-cd", "--config-dir")
    args, rest = parser.parse_known_args(arguments)
    words = [word for word in rest if word.startswith("~") or ("=" in word and not word.startswith("-"))]
    flags = [word for word in rest if word not in words]
    sweeping = args.multirun or "hydra.mode=MULTIRUN" in words
    overrides = with_paths_quoted(words, sweeping)
    options = [
        f"--config-name={args.config_name}",
        *[f"--config-dir={args.config_dir}"] * bool(args.config_dir),
        *flags,
    ]
    with _short_errors():
        if sweeping and not flags:
            from jointmc.experiment.launching.sweep import plan_sweep

            sweep = plan_sweep(command, args.config_name, args.config_dir, overrides)
            sweep.run(partial(_start_hydra, options=[*options, "--multirun"]))
        elif any(summary.error for summary in _runs(command, overrides, options)):
            sys.exit(1)


def run_once(command: str, overrides: list[str]) -> Summary:
    with _short_errors():
        return _runs(command, overrides, [f"--config-name={command}"])[0]


def _runs(command: str, overrides: list[str], options: list[str]) -> list[Summary]:
    """Empty where Hydra only prints something, as for `--cfg job`."""
    summaries: list[Summary] = []
    _start_hydra(lambda cfg: summaries.append(run_task(command, None, cfg)), overrides, options)
    return summaries


def _start_hydra(task: Callable[[DictConfig], object], overrides: list[str], options: list[str]) -> None:
    # Hydra reads its arguments from here, and with this variable passes its errors on instead of printing them.
    sys.argv[1:] = [*overrides, *options]
    os.environ["HYDRA_FULL_ERROR"] = "1"
    hydra.main(str(CONF), version_base="1.3")(lambda cfg: task(cfg))()


@contextmanager
def _short_errors() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        if isinstance(error, MissingConfigException) and error.options:
            group, _, choice = str(error.missing_cfg_file).partition("/")
            raise UserError(f"There is no {group}={choice}. Choose from: {', '.join(error.options)}.") from error
        message = str(error).partition("Config search path:")[0].strip()
        raise UserError(
            f"{message}\n`jointmc --help` lists the choices, and `jointmc --cfg job` every setting."
        ) from error
