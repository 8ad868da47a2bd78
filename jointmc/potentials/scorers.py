"""The scorers that answer for one video: the shipped ones, or a user's in their place."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.features.table import Table
from jointmc.potentials.file import Fits, format_fits, parse_fits
from jointmc.potentials.network import Network
from jointmc.potentials.recognition import Content
from jointmc.potentials.refit import refit_message
from jointmc.potentials.scorer import Scorer

SHIPPED = Path(__file__).with_name("parameters")


@dataclass(frozen=True)
class Library:
    files: Sequence[Fits]
    """A later file's roles replace an earlier one's."""
    identity: str

    @staticmethod
    def load(path: Path | None) -> Library:
        shipped = _shipped()
        if path is None:
            return shipped
        if not path.is_file():
            raise UserError(f"potentials.path: {path} does not exist. `jointmc fit` writes such a file.")
        content = path.read_bytes()
        own = _parsed(content, path)
        if gone := [role for role in own.all_roles if not any(role in fits.all_roles for fits in shipped.files)]:
            raise UserError(refit_message(path, gone))
        return shipped.with_fits(own)

    def with_fits(self, fits: Fits) -> Library:
        return Library([*self.files, fits], self.identity + hashlib.sha256(format_fits(fits)).hexdigest())

    def fold_of(self, content: Content) -> int | None:
        """In the latest file that knows the video."""
        for fits in reversed(self.files):
            for name in sorted(content.among(fits.videos)):
                return next((fit.fold_of[name] for fit in fits.all_roles.values() if name in fit.fold_of), None)
        return None

    def scorers_for(self, content: Content | None, leave_out: bool) -> Scorers:
        """With `leave_out`, each role's latest scorer that never saw the video."""
        scorers, saw, names = dict[str, Scorer | Network | None](), set[str](), []
        for fits in self.files:
            names.append(sorted(content.among(fits.videos)) if content else [])
            for role, fit in fits.all_roles.items():
                fold = next((fit.fold_of[name] for name in names[-1] if name in fit.fold_of), None)
                if fold is not None:
                    saw.add(role)
                if fold is not None and leave_out:
                    scorers[role] = fit.folds.get(fold)
                # A user's fit starts from the shipped one, and so has seen all that the shipped one saw.
                elif not (leave_out and role in saw):
                    scorers[role] = fit.whole
        return Scorers(scorers, repr((self.identity, leave_out and names)), set() if leave_out else saw)


@dataclass
class Scorers:
    by_role: dict[str, Scorer | Network | None]
    identity: str
    saw_the_video: set[str]
    asked: set[str] = field(default_factory=set)

    def ask(self, role: str, subjects: object, table: Table) -> Array:
        """`subjects` are the nodes or pairs that the rows describe; fitting looks up their labels."""
        self.asked.add(role)
        scorer = self.by_role[role]
        if scorer is None:
            raise UserError(f"{role!r} was fitted to this video alone, so it cannot be left out.")
        return scorer(table)

    def identity_of(self, roles: Sequence[str]) -> str:
        """Stays the same while only other roles are refitted."""
        return hashlib.sha256(msgspec.msgpack.encode([self.by_role.get(role) for role in roles])).hexdigest()

    @property
    def fitted_on_this(self) -> bool:
        """Whether an answer so far came from a fit to this very video."""
        return bool(self.asked & self.saw_the_video)


@cache
def _shipped() -> Library:
    contents = {path: path.read_bytes() for path in sorted(SHIPPED.glob("*.json"))}
    digest = hashlib.sha256(b"".join(contents.values())).hexdigest()
    return Library([parse_fits(content, path) for path, content in contents.items()], digest)


_parsed = lru_cache(4)(parse_fits)
