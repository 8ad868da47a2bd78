"""The folder of one run or sweep. An earlier run's results stay until the new ones are complete."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from filelock import FileLock, Timeout

from jointmc.core.errors import UserError
from jointmc.core.journal import Journal

FORMAT = 2
"""Raised when a file of the run folder changes its meaning; stored in run.json."""

LOCK = ".jointmc-lock"
STAGING = ".jointmc-staging-"
INCOMPLETE = Path("incomplete")
"""Where a run writes while its folder still holds an earlier run's results."""
RECORDS = ("run.json", "metrics.json", ".hydra/*.yaml")
"""What even a failed run writes."""
STEM_BYTES = 200


class RunFolder:
    def __init__(self, root: Path, inputs: Iterable[Path] = ()) -> None:
        """`inputs` are the files and folders that the run reads."""
        self.root = root
        self.files: set[Path] = set()
        """What this run has written, relative to `path`."""
        self._subfolder = Path()
        self._inputs = [path for path in map(Path.resolve, inputs) if root.resolve() in path.parents]
        self._lock = FileLock(root / LOCK, blocking=False, thread_local=False)

    @property
    def path(self) -> Path:
        """Where this run's files are now."""
        return self.root / self._subfolder

    @property
    def is_taken(self) -> bool:
        return self._lock.is_locked

    def take(self, planned: Iterable[str] = ()) -> None:
        """Makes the folder this run's. Refuses at once if a file that matches a `planned` glob must stay."""
        if self.is_taken:
            return
        try:
            self._lock.acquire()
        except Timeout as error:
            raise UserError(f"Another run is writing to {self.root}. Choose another hydra.run.dir.") from error
        try:
            self._journal = Journal(self.root)
            self._require_room(path.relative_to(self.root) for glob in planned for path in self.root.glob(glob))
        except BaseException:
            self.release()
            raise
        for stage in self.root.glob(f"{STAGING}*"):
            shutil.rmtree(stage)
        self._remove(name for name in self._journal.digests if INCOMPLETE in name.parents)
        if any(not any(map(name.match, RECORDS)) for name in self._journal.digests) or self._holds_figures():
            self._subfolder = INCOMPLETE
        else:
            self._remove(self._journal.digests)

    def complete(self, keep: Iterable[str] = ()) -> None:
        """The run has succeeded, so its files take the place of the earlier run's, but for those to `keep`."""
        if self._subfolder == INCOMPLETE:
            self._require_room(self.files)
            earlier = self._journal.digests.keys() - self.files - set(map(Path, keep))
            self._move(self.path, self.files, Path())
            self._subfolder = Path()
            self._remove(earlier)

    def release(self) -> None:
        self._lock.release()

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """Yields a hidden folder. If the block succeeds, its files move to the same places under `path`."""
        stage = Path(mkdtemp(dir=self.root, prefix=STAGING))
        try:
            yield stage
            names = [path.relative_to(stage) for path in stage.rglob("*") if path.is_file()]
            self._require_room(self._subfolder / name for name in names)
            self._move(stage, names, self._subfolder)
            self.files.update(names)
        finally:
            shutil.rmtree(stage, ignore_errors=True)

    def write_json(self, name: str, content: dict[str, Any]) -> None:
        with self.staged() as stage:
            (stage / name).write_text(json.dumps(content, indent=2, allow_nan=False) + "\n")

    def adopt(self, names: Iterable[str]) -> None:
        """Notes files that Hydra wrote at the root for this run; `take` has made sure that it could."""
        self._journal.add(map(Path, names))

    def _holds_figures(self) -> bool:
        """`jointmc score` has no other results."""
        metrics = Path("metrics.json")
        return self._journal.is_ours(metrics) and bool(json.loads((self.root / metrics).read_bytes())["sequences"])

    def _move(self, source: Path, names: Iterable[Path], subfolder: Path) -> None:
        names = sorted(names)
        for name in names:
            (self.root / subfolder / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).replace(self.root / subfolder / name)
        self._journal.add(subfolder / name for name in names)

    def _remove(self, names: Iterable[Path]) -> None:
        self._journal.remove([name for name in names if not self._is_read(name)])

    def _is_read(self, name: Path) -> bool:
        return any((self.root / name).resolve().is_relative_to(path) for path in self._inputs)

    def _require_room(self, names: Iterable[Path]) -> None:
        for name in names:
            if not (self.root / name).exists():
                continue
            if self._is_read(name):
                reason = "this run reads it"
            elif not self._journal.is_ours(name):
                reason = "it was changed after a run wrote it" if name in self._journal.digests else "no run wrote it"
            else:
                continue
            raise UserError(
                f"{self.root / name} is in the way, and {reason}. It is kept. Move it, or choose another "
                "hydra.run.dir (for a sweep, hydra.sweep.dir)."
            )


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A distinct file name for each sequence: its own, unless that would hide the file or leave the folder."""
    stems: dict[str, str] = {}
    for name in names:
        safe = re.sub(r"^\.|[/\\\x00-\x1f]|^$", "_", name)
        stem = safe.encode(errors="replace")[:STEM_BYTES].decode(errors="ignore")
        # The table of `a.objects` would take the place of the objects of `a`.
        while stem in stems.values() or stem.endswith(".objects"):
            stem += "_"
        stems[name] = stem
    return stems
