"""The file of an SQLite store: finding it, and having MLflow make or upgrade its tables."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import mlflow.db
from filelock import FileLock
from mlflow.exceptions import MlflowException
from platformdirs import user_cache_path
from sqlalchemy import URL, make_url

from jointmc.core.files import atomic
from jointmc.experiment.store.location import SQLITE, artifact_root
from jointmc.experiment.store.plugin import open_store


def escaped(uri: str) -> str:
    """SQLAlchemy reads `%20` as a space, which is wrong where the URI spells the path of an existing file."""
    path, mark, query = uri.removeprefix(SQLITE).partition("?")
    return uri_of(Path(path)) + mark + query if uri.startswith(SQLITE) and Path(path).is_file() else uri


def uri_of(database: Path) -> str:
    return URL.create("sqlite", database=str(database)).render_as_string()


def database_of(uri: str) -> Path | None:
    """None for a server or another database."""
    return Path(make_url(uri).database or "").absolute() if uri.startswith(SQLITE) else None


def prepare(uri: str, database: Path) -> None:
    """Makes the database if it is missing, and upgrades an older MLflow's. The lock lets one job do so."""
    with FileLock(database.with_name(f".{database.name}.lock")):
        if not database.exists() or not database.stat().st_size:
            create(database)
        try:
            # The first opening adds the experiment "Default", whose artifacts would go to ./mlruns.
            open_store(uri, artifact_root(database).as_uri())
        except MlflowException as error:
            if "out-of-date database schema" not in error.message:
                raise
            upgrade(database)


def create(database: Path) -> None:
    with atomic(database) as partial:
        # A cache that cannot be written only costs time.
        with suppress(OSError):
            partial.write_bytes(empty_database().read_bytes())
            return
        partial.unlink(missing_ok=True)
        migrate(partial)


def empty_database() -> Path:
    """A database that has been through MLflow's migrations, which take seconds; made once per version."""
    cache = Path(os.environ.get("JOINTMC_CACHE") or user_cache_path("jointmc")).expanduser()
    path = cache / f"mlflow-{mlflow.__version__}-empty.db"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with atomic(path) as partial:
                migrate(partial)
    return path


def upgrade(database: Path) -> None:
    """A migration is not a transaction and cannot be undone, so a copy of the database stays beside it."""
    backup = database.with_name(f"{database.stem}.before-{mlflow.__version__}{database.suffix}")
    if not backup.exists():
        with atomic(backup) as partial:
            shutil.copyfile(database, partial)
    migrate(database)


def migrate(database: Path) -> None:
    """The command `mlflow db upgrade`, without a second import of MLflow."""
    mlflow.db.commands(["upgrade", uri_of(database)], standalone_mode=False)
