"""The writer's process: answers each pickled record on its input with a run id or a `StoreError`."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType

from jointmc.experiment.store.errors import StoreError, root_cause
from jointmc.experiment.store.location import set_mlflow_environment
from jointmc.experiment.store.records import RunEnd, RunStart

# MLflow's client is made to work without these, but spends half of its import on them where it finds them.
UNUSED_PACKAGES = ("numpy", "pandas", "pyarrow", "scipy")


def main(uri: str) -> None:
    # A scheduler signals all of a job's processes, and the job still has to say that it was killed.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    # MLflow prints, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    client = import_client()
    store = cache(lambda: client.Store(uri))
    running: set[str] = set()
    for record in records():
        answer: str | StoreError
        try:
            if isinstance(record, RunStart):
                answer = store().start(record)
                running.add(answer)
            else:
                answer = record.run_id
                running.discard(answer)
                store().end(record)
        except Exception as error:
            answer = StoreError(root_cause(error))
        with suppress(BrokenPipeError):
            pickle.dump(answer, answers)
            answers.flush()
    # Their job died without a word.
    for run_id in running:
        store().client.set_terminated(run_id, "KILLED")
    # Everything is stored, and the job is waiting: taking MLflow's modules apart would only cost time.
    os._exit(0)


def import_client() -> ModuleType:
    set_mlflow_environment()
    sys.modules.update(dict.fromkeys(UNUSED_PACKAGES))  # type: ignore[arg-type]
    # The import makes many objects and no garbage.
    gc.disable()
    client = import_module("jointmc.experiment.store.client")
    gc.freeze()
    gc.enable()
    return client


def records() -> Iterator[RunStart | RunEnd]:
    """Ends with the job's process, however that ends."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(sys.stdin.buffer)


if __name__ == "__main__":
    main(os.environ["MLFLOW_TRACKING_URI"])
