"""Django's SQLite backend in WAL mode, made safe and fair for several busy workers."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from django.core.files import locks
from django.db import DatabaseError, OperationalError
from django.db.backends.sqlite3 import base, client, features

from minesweeper_site import environment
from minesweeper_site.common import disk

WAL_LIMIT_BYTES = 64 * 1024 * 1024
_CACHE_KILOBYTES = 512
_SECONDS_BETWEEN_CHECKPOINTS = 0.5
_SECONDS_TO_WAIT_FOR_READERS = 0.05
_SECONDS_BETWEEN_TRIES = 0.001
_AT_ONCE = locks.LOCK_EX | locks.LOCK_NB

# SQLite makes a waiting writer sleep ever longer, so under load some wait for seconds. Instead the
# threads of a process queue here, and processes at a file lock, which they try at short intervals.
_turn = threading.Lock()
_folding = threading.Lock()


@cache
def _turn_file(database: str) -> IO[str]:
    return Path(f"{database}.lock").open("a")


class _Features(features.DatabaseFeatures):
    minimum_database_version = (3, 33)  # for UPDATE FROM, which stores every move


class _Client(client.DatabaseClient):
    def runshell(self, parameters: Iterable[str]) -> None:
        """`dbshell` neither creates a database nor checkpoints by itself."""
        self.connection.ensure_connection()
        first = (f".output {os.devnull}", "PRAGMA wal_autocheckpoint=0", ".output stdout")
        super().runshell([*(word for line in first for word in ("-cmd", line)), *parameters])


class DatabaseWrapper(base.DatabaseWrapper):
    client_class = _Client
    features_class = _Features
    _has_turn = False
    _next_checkpoint = 0.0

    def create_file(self) -> None:
        """For commands that set a site up. With a mistaken folder, others must find no site."""
        self.check_database_version_supported()
        if self._is_missing():
            path = Path(self.settings_dict["NAME"])
            environment.prepare_data_dir(path.parent)
            path.touch(mode=0o600)  # it will hold password hashes
            disk.sync_folder(path.parent)

    def _is_missing(self) -> bool:
        return not (self.is_in_memory_db() or Path(self.settings_dict["NAME"]).exists())

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        if self._is_missing():
            raise sqlite3.OperationalError(
                "there is no such file. Use the same settings as `serve`, or run `migrate` first"
            )
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA wal_autocheckpoint=0")  # see _fold_log
        connection.execute(f"PRAGMA journal_size_limit={WAL_LIMIT_BYTES}")
        # Each thread has a cache, which any other's commit empties. The system keeps the pages too.
        connection.execute(f"PRAGMA cache_size=-{_CACHE_KILOBYTES}")
        return connection

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this around each request. It also checkpoints writes made in autocommit."""
        super().close_if_unusable_or_obsolete()
        if self.connection is not None and not self.connection.in_transaction:
            self._checkpoint()

    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        if not _turn.acquire(timeout=patience):
            raise OperationalError("database is locked")
        self._has_turn = True
        try:
            self._take_turn_file(deadline)
            left = deadline - time.monotonic()
            # Another program may hold SQLite's own lock. The time spent in the queue counts.
            with self._waiting_only(left, patience) if left < 0.9 * patience else nullcontext():
                super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    @contextmanager
    def _waiting_only(self, seconds: float, usual: float) -> Iterator[None]:
        self.connection.execute(f"PRAGMA busy_timeout={int(1000 * seconds)}")
        try:
            yield
        finally:
            self.connection.execute(f"PRAGMA busy_timeout={int(1000 * usual)}")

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
            with suppress(OSError):
                locks.unlock(_turn_file(self.settings_dict["NAME"]))
            _turn.release()

    def _take_turn_file(self, deadline: float) -> None:
        """Queue at the lock file. It only keeps writers in order, so failing to get it is safe."""
        with suppress(OSError):
            file = _turn_file(self.settings_dict["NAME"])
            while not locks.lock(file, _AT_ONCE) and time.monotonic() < deadline:
                time.sleep(_SECONDS_BETWEEN_TRIES)

    def _checkpoint(self) -> None:
        if time.monotonic() < DatabaseWrapper._next_checkpoint:
            return
        DatabaseWrapper._next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
        if not self._is_log_full():
            return
        if not environment.is_serving:
            self._fold_log()
        elif _folding.acquire(blocking=False):  # no player should wait for the disk
            threading.Thread(target=self._fold_log_aside, daemon=True).start()

    @property
    def _log(self) -> Path:
        """If the database is a link, SQLite keeps the log beside the real file."""
        return Path(f"{Path(self.settings_dict['NAME']).resolve()}-wal")

    def _is_log_full(self) -> bool:
        with suppress(OSError):
            return self._log.stat().st_size > WAL_LIMIT_BYTES
        return False

    def _fold_log_aside(self) -> None:
        try:
            with closing(type(self)(self.settings_dict)) as aside:
                aside._fold_log()
        finally:
            _folding.release()

    def _fold_log(self) -> None:
        """Copy the write-ahead log into the database, while nobody can write.

        Most SQLite releases before 3.51.3 can lose commits when one connection checkpoints as
        another writes. So automatic checkpoints are off, and ours run on a second connection
        while this one holds SQLite's own write lock, which binds every process. The only
        other checkpoint is that of the last connection to close, which locks the whole file.
        """
        # The commit has succeeded whatever happens here, and a later one will try again.
        with suppress(OSError, sqlite3.Error, DatabaseError):
            self.ensure_connection()
            with self._log.open("r+b") as file:  # SQLite has no lock on it for closing to drop
                os.fsync(file.fileno())  # the slow part, done while others can still write
                os.fsync(file.fileno())  # and what they wrote meanwhile
            if not self._is_log_full():  # another process has seen to it
                return
            self._copy_log_under_lock()

    def fold_whole_log(self) -> bool:
        """Leave every commit in the database's own file. False if a long read prevented it."""
        self.ensure_connection()
        deadline = time.monotonic() + self.settings_dict["OPTIONS"]["timeout"]
        while not self._copy_log_under_lock():
            if time.monotonic() > deadline:
                return False
        return True

    def _copy_log_under_lock(self) -> bool:
        self._start_transaction_under_autocommit()
        try:
            with closing(sqlite3.connect(self.settings_dict["NAME"])) as other:
                return _copy_log(other)
        finally:
            self._rollback()


def _copy_log(connection: sqlite3.Connection) -> bool:
    """The log starts again only once all of it is copied, which a read under way holds up."""
    connection.execute("PRAGMA fullfsync=on")
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_READERS
    while True:
        _, written, copied = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if copied == written or time.monotonic() > deadline:
            return bool(copied == written)
        time.sleep(0.002)
