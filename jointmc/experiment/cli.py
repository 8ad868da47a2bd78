"""The `jointmc` program: chooses the subcommand, and ends a user's mistake with a message."""

import gc
import importlib
import logging
import os
import signal
import sys

from jointmc.core.errors import UserError
from jointmc.experiment.jobs.failures import describe

HYDRA_COMMANDS = ("run", "score", "fit")
PLAIN_COMMANDS = {
    "dashboard": "jointmc.experiment.store.dashboard",
    "download": "jointmc.experiment.commands.download",
    "preset": "jointmc.experiment.presets.command",
}


def main() -> None:
    # The stages run threads of their own, and an idle BLAS pool spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make most of this process's objects; the default setting scans them again and again.
    gc.set_threshold(100_000)
    # On a full disk the log file fails too.
    logging.raiseExceptions = False
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        dispatch(sys.argv[1:])
    except (UserError, OSError) as error:
        sys.exit(describe(error))
    except KeyboardInterrupt:
        print("Interrupted. Finished results are kept, and the same command resumes.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    finally:
        # Spares the interpreter's last scan.
        gc.freeze()


def dispatch(arguments: list[str]) -> None:
    """Takes the words after `jointmc`."""
    named = bool(arguments) and "=" not in arguments[0] and not arguments[0].startswith(("-", "~"))
    command, *rest = arguments if named else ["run", *arguments]
    if command in HYDRA_COMMANDS and {"-h", "--help"} & set(rest):
        print(importlib.import_module("jointmc.experiment.launching.usage").usage())
    elif command in PLAIN_COMMANDS:
        importlib.import_module(PLAIN_COMMANDS[command]).main(rest)
    elif command in HYDRA_COMMANDS:
        importlib.import_module("jointmc.experiment.launching.launch").main(command, rest)
    else:
        raise UserError(
            f"Unknown command {command}. Choose from {', '.join([*HYDRA_COMMANDS, *PLAIN_COMMANDS])}, "
            "or give settings as key=value, such as dataset=video dataset.path=clip.mp4."
        )
