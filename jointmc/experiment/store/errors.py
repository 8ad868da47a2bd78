"""Trouble with the store, in a form that fits a short message."""

import textwrap

CAUSE_LENGTH = 300


class StoreError(Exception):
    """Stands for whatever MLflow, a database driver or a file store raised in the writer's process."""


def root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return textwrap.shorten(str(error), CAUSE_LENGTH).rstrip(".")
