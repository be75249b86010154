"""Locks between processes. The system or the database frees them when their holder dies."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.db import connection

from minesweeper_site import environment

_MIGRATION_LOCK = int.from_bytes(b"mines")  # any number that other programs do not use


@contextmanager
def _file_lock(name: str, flags: int) -> Iterator[None]:
    environment.prepare_data_dir(settings.DATA_DIR)
    with (settings.DATA_DIR / name).open("a") as file:
        if not locks.lock(file, flags) and flags & locks.LOCK_NB:
            raise CommandError("The site is being served. Stop the server, then try again.")
        yield


def serving() -> AbstractContextManager[None]:
    """Shared by every server of this data folder. Waits for a restore to finish."""
    return _file_lock("serving.lock", locks.LOCK_SH)


def nobody_serving() -> AbstractContextManager[None]:
    return _file_lock("serving.lock", locks.LOCK_EX | locks.LOCK_NB)


def preparing_data_folder() -> AbstractContextManager[None]:
    return _file_lock("preparing.lock", locks.LOCK_EX)


@contextmanager
def changing_schema() -> Iterator[None]:
    """Servers on PostgreSQL may share nothing but the database, so their lock lives there."""
    if connection.vendor != "postgresql":
        with preparing_data_folder():
            yield
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield
    finally:
        connection.close()
