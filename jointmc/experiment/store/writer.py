"""The child process that talks to MLflow for all jobs of this process.

MLflow's import costs as much as a short run. In a child it overlaps with the work, which on a thread it could
not: it holds the interpreter's lock, and two threads that import SciPy at once can see it half made.
"""

import atexit
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, ClassVar, Self, cast

from jointmc.experiment.store.errors import StoreError
from jointmc.experiment.store.location import store_uri
from jointmc.experiment.store.records import RunEnd, RunStart


class Writer:
    current: ClassVar[Self | None] = None

    @classmethod
    def shared(cls) -> Self:
        """Starts the child unless it runs. Starting touches no store, so a command may do it before anything else."""
        if cls.current and not cls.current.serves(store_uri(), Path.cwd()):
            cls.current.close()
            cls.current = None
        if not cls.current:
            cls.current = cls(store_uri(), Path.cwd())
        return cls.current

    def __init__(self, uri: str, folder: Path) -> None:
        self.uri, self.folder = uri, folder
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "jointmc.experiment.store.writer_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=os.environ | {"MLFLOW_TRACKING_URI": uri, "PYTHONPATH": os.pathsep.join(sys.path)},
            # Out of reach of Ctrl-C, which would otherwise stop it before it can mark the run.
            start_new_session=True,
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)
        # One thread keeps the answers in order, and an interrupt cannot cut a message in two.
        self.thread = ThreadPoolExecutor(1)
        self.was_used = False
        atexit.register(self.close)

    def serves(self, uri: str, folder: Path) -> bool:
        return (uri, folder) == (self.uri, self.folder) and self.process.poll() is None

    def send(self, record: RunStart | RunEnd) -> Future[str]:
        """The future holds the run's id, or a `StoreError`."""
        self.was_used = True
        return self.thread.submit(self.exchange, record)

    def exchange(self, record: RunStart | RunEnd) -> str:
        try:
            pickle.dump(record, self.requests)
            self.requests.flush()
            answer = pickle.load(self.answers)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise StoreError(f"the process that runs MLflow stopped with status {self.process.wait()}") from error
        if isinstance(answer, StoreError):
            raise answer
        return answer

    def close(self) -> None:
        atexit.unregister(self.close)
        self.thread.shutdown()
        if not self.was_used:
            self.process.kill()
        with suppress(BrokenPipeError):
            self.requests.close()
        self.process.wait()
        self.answers.close()
