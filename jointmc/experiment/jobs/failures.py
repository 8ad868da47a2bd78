"""Turns an exception into the short message that a user sees."""

import errno
from typing import NoReturn

from jointmc.core.errors import UserError


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def describe(error: BaseException) -> str:
    if isinstance(error, UserError):
        return str(error)
    if is_disk_full(error):
        return (
            f"The disk is full ({error}). Free some space, or move hydra.run.dir= and cache_dir= to another "
            "disk. Finished results are kept."
        )
    if isinstance(error, OSError):
        return f"{error}. Check the path and its permissions."
    if isinstance(error, MemoryError):
        return "Out of memory. Raise sampling=, or run fewer jobs at once."
    return f"A fault in jointmc: {error!r}. The run's log file has the details."


def refuse(error: Exception, *_: object) -> NoReturn:
    """Stands in for work that failed to start, so that the error takes the path of any other."""
    raise error
