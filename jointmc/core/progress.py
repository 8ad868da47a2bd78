"""Progress bars for long stages."""

from collections.abc import Iterable

from tqdm import tqdm


def progress[T](items: Iterable[T], description: str, total: int, unit: str = "frame") -> Iterable[T]:
    """Shows a bar on standard error once the stage has taken a second."""
    return tqdm(items, desc=description, total=total, unit=unit, delay=1, mininterval=0.5, leave=False)
