"""Django's SQLite backend in WAL mode, made safe and fair for several busy workers."""

import os
import sqlite3
import threading
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import locks
from django.db import DatabaseError, OperationalError
from django.db.backends.sqlite3 import base

from minesweeper_site import environment

WAL_LIMIT_BYTES = 8 * 1024 * 1024
_SECONDS_BETWEEN_CHECKPOINTS = 0.5
_SECONDS_TO_WAIT_FOR_READERS = 0.05

# SQLite makes a waiting writer sleep ever longer, so under load some wait for seconds. Instead the
# threads of a process queue here, and processes at a file lock, which wakes the next at once.
_turn = threading.Lock()


@cache
def _turn_file(database: str) -> IO[str]:
    return Path(f"{database}.lock").open("a")


class DatabaseWrapper(base.DatabaseWrapper):
    _has_turn = False
    _next_checkpoint = 0.0

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        environment.prepare_data_dir(settings.DATA_DIR)
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA wal_autocheckpoint=0")  # see _checkpoint
        connection.execute(f"PRAGMA journal_size_limit={WAL_LIMIT_BYTES}")
        return connection

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this around each request: our chance after writes outside a transaction."""
        super().close_if_unusable_or_obsolete()
        if self.connection is not None and not self.connection.in_transaction:
            self._checkpoint()

    def _start_transaction_under_autocommit(self) -> None:
        if not _turn.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._has_turn = True
        try:
            self._hold_turn_file(True)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]  # on failure Django rolls back, ending the turn
        self._end_turn()
        self._checkpoint()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._hold_turn_file(False)
            _turn.release()

    def _hold_turn_file(self, held: bool) -> None:
        with suppress(OSError):  # it only keeps order: SQLite's own lock keeps the data safe
            file = _turn_file(self.settings_dict["NAME"])
            if held:
                locks.lock(file, locks.LOCK_EX)
            else:
                locks.unlock(file)

    def _checkpoint(self) -> None:
        """Fold a full write-ahead log into the database, while nobody can write.

        Most SQLite releases before 3.51.3 can lose commits when one connection checkpoints as
        another writes. So automatic checkpoints are off, and ours run on a second connection
        while this one holds SQLite's own write lock, which binds every process. The only
        other checkpoint is that of the last connection to close, which locks the whole file.
        """
        if time.monotonic() < DatabaseWrapper._next_checkpoint:
            return
        DatabaseWrapper._next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
        path = self.settings_dict["NAME"]
        log = Path(f"{path}-wal")
        # The commit has succeeded whatever happens here, and a later one will try again.
        with suppress(OSError, sqlite3.Error, DatabaseError):
            if log.stat().st_size <= WAL_LIMIT_BYTES:
                return
            with log.open("r+b") as file:  # SQLite holds no lock on it that closing would drop
                os.fsync(file.fileno())  # the slow part, done while others can still write
            self._start_transaction_under_autocommit()
            try:
                with closing(sqlite3.connect(path)) as other:
                    _copy_log(other)
            finally:
                self._rollback()


def _copy_log(connection: sqlite3.Connection) -> None:
    """The log starts again only once all of it is copied, which a read under way holds up."""
    connection.execute("PRAGMA fullfsync=on")
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_READERS
    while True:
        _, written, copied = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if copied == written or time.monotonic() > deadline:
            return
        time.sleep(0.002)
