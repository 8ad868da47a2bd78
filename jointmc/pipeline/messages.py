"""Keeps what a stage logs, so that a cached run says what the first one said."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from jointmc.core.arrays import Array


class _Recorder(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.thread = threading.get_ident()
        self.messages: list[tuple[str, str, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.messages.append((record.name, str(record.levelno), record.getMessage()))
        # Python shows warnings by itself only while a program has no handler at all.
        if logging.lastResort and record.levelno >= logging.WARNING and not logging.getLogger().handlers:
            logging.lastResort.handle(record)


@contextmanager
def recording() -> Iterator[list[tuple[str, str, str]]]:
    """Yields a list that fills with the logger, level and text of this thread's messages."""
    recorder, logger = _Recorder(), logging.getLogger("jointmc")
    logger.addHandler(recorder)
    try:
        yield recorder.messages
    finally:
        logger.removeHandler(recorder)


def replay(messages: Array | None) -> None:
    for name, level, text in [] if messages is None else messages.tolist():
        logging.getLogger(name).log(int(level), "%s", text)
