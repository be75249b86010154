"""Copies a database into a private SQLite file, and checks the copy."""

import errno
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from minesweeper_site.hosting import copying

SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A private file that takes its real name only when whole. It holds password hashes."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".minesweeper-draft-") as drafts:
        draft = Path(drafts, "draft.sqlite3")
        draft.touch(mode=0o600)
        yield draft


@contextmanager
def writing(place: Path) -> Iterator[None]:
    """Say which disk is full, or the error would seem to come from the site's database."""
    try:
        yield
    except (OSError, sqlite3.Error, DatabaseError) as error:
        if not _is_failed_write(error):
            raise
        reason = getattr(error, "strerror", None) or error
        raise CommandError(f"Cannot write to {place}: {reason}.") from None


@contextmanager
def reading(source: Path | str) -> Iterator[None]:
    """Names the database that a faulty copy came from."""
    try:
        yield
    except DatabaseError as error:
        if _is_failed_write(error):
            raise
        raise CommandError(f"{source} is damaged: {error}") from None


def is_damage(error: Exception) -> bool:
    return _sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _is_failed_write(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return _sqlite_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def _sqlite_code(error: Exception) -> int:
    return getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF


def copy_file(source: Path, draft: Path) -> None:
    """One moment's state, with what is still in the write-ahead log. Writers are not held up."""
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(draft)) as copy,
    ):
        try:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.Error as error:
            if _is_failed_write(error):
                raise
            if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
                raise CommandError(f"Cannot copy {source}: {error}.") from None
            verdict = str(error)  # some damage stops the check itself
    if verdict != "ok":
        raise CommandError(f"{source} is damaged: {' '.join(verdict.split())}")


def export_rows(draft: Path) -> None:
    """Copy the site from PostgreSQL, within the caller's transaction."""
    with copying.sqlite_database(draft) as file:
        call_command("migrate", database=file.alias, interactive=False, verbosity=0)
        with transaction.atomic(using=file.alias):
            copying.replace_rows(connections[DEFAULT_DB_ALIAS], file)


def check_tables(file: BaseDatabaseWrapper) -> None:
    """Raises a DatabaseError for a broken reference, or for a table or column that is missing."""
    if has_current_schema(file):
        for model in copying.site_models():
            model._base_manager.using(file.alias).first()  # needs every column
    file.check_constraints()


def has_current_schema(database: BaseDatabaseWrapper) -> bool:
    executor = MigrationExecutor(database)
    is_behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return not (is_behind or is_from_newer_version(executor.loader))


def is_from_newer_version(loader: MigrationLoader) -> bool:
    replaced = {name for squashed in loader.replacements.values() for name in squashed.replaces}
    return bool(set(loader.applied_migrations) - set(loader.disk_migrations) - replaced)
