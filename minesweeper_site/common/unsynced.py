"""Transactions that do not wait for the disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def unsynced_transaction() -> Iterator[None]:
    """For writes that a power cut may take back. The next ordinary commit syncs them too.

    Within another transaction, it is a part of that one and just as durable.
    """
    if connection.in_atomic_block:
        with transaction.atomic():
            yield
    elif connection.vendor == "sqlite":
        with _sqlite_not_waiting(), transaction.atomic():
            yield
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL synchronous_commit = off")
            yield


@contextmanager
def one_sync() -> Iterator[None]:
    """On SQLite, the block's commits wait for the disk only once, at its end."""
    if connection.vendor != "sqlite":
        yield
        return
    with _sqlite_not_waiting():
        yield
    connection.sync_log()  # type: ignore[attr-defined]


@contextmanager
def _sqlite_not_waiting() -> Iterator[None]:
    """The site's SQLite backend syncs after each commit, unless it is told not to."""
    database: Any = connection
    before, database.skips_sync = database.skips_sync, True
    try:
        yield
    finally:
        database.skips_sync = before
