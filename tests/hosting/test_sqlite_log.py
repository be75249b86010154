"""SQLite's write-ahead log is folded in only while nobody can write, and stays small."""

import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest
from django.db import close_old_connections, connection, transaction

from minesweeper_site import environment
from minesweeper_site.hosting.sqlite import base
from tests.hosting.databases import needs_sqlite
from tests.visitors import at_once

pytestmark = [needs_sqlite, pytest.mark.slow]
LIMIT = 256 * 1024
ROW_BYTES = 20_000


@pytest.fixture
def small_log(transactional_db, monkeypatch):
    monkeypatch.setattr(base, "WAL_LIMIT_BYTES", LIMIT)
    monkeypatch.setattr(base, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    connection.close()
    run("CREATE TABLE ballast (weight BLOB)")
    run("PRAGMA wal_checkpoint(TRUNCATE)")
    base.DatabaseWrapper._next_checkpoint = 0
    yield Path(f"{connection.settings_dict['NAME']}-wal")
    monkeypatch.undo()
    run("DROP TABLE ballast")
    connection.close()


def run(statement):
    with connection.cursor() as cursor:
        return cursor.execute(statement).fetchall()


def insert():
    run(f"INSERT INTO ballast VALUES (randomblob({ROW_BYTES}))")


def insert_in_transaction():
    with transaction.atomic():
        insert()


def insert_in_request():
    insert()
    close_old_connections()


def test_sqlite_never_checkpoints_by_itself(db):
    assert run("PRAGMA journal_mode") == [("wal",)]
    assert run("PRAGMA wal_autocheckpoint") == [(0,)]


@pytest.mark.parametrize("write", [insert_in_transaction, insert_in_request])
def test_the_log_stays_bounded(small_log, write):
    for _ in range(100):
        write()
        assert small_log.stat().st_size < LIMIT + 3 * ROW_BYTES


def test_nobody_can_write_during_a_checkpoint(small_log, monkeypatch):
    copy_log, checkpoints = base._copy_log, []

    def copy_log_watched(other):
        rival = sqlite3.connect(connection.settings_dict["NAME"], timeout=0)
        with closing(rival), pytest.raises(sqlite3.OperationalError, match="locked"):
            rival.execute("INSERT INTO ballast VALUES (0)")
        checkpoints.append(copy_log(other))

    monkeypatch.setattr(base, "_copy_log", copy_log_watched)
    for _ in range(30):
        insert_in_transaction()
    assert checkpoints


def test_the_log_shrinks_again_after_a_long_read(small_log):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM ballast").fetchall()
        for _ in range(20):
            insert_in_transaction()
        assert small_log.stat().st_size > LIMIT
    insert_in_transaction()
    insert_in_transaction()
    assert small_log.stat().st_size <= LIMIT


def test_no_commit_is_lost_among_writers_readers_and_checkpoints(small_log):
    done = Event()

    def write():
        try:
            for _ in range(50):
                insert_in_transaction()
                insert_in_request()
                connection.close()
        finally:
            done.set()

    def read():
        while not done.wait(0.001):
            run("SELECT count(*) FROM ballast")

    at_once([write, write, write, read])
    assert run("SELECT count(*) FROM ballast") == [(300,)]
    assert run("PRAGMA integrity_check") == [("ok",)]


def test_a_failed_transaction_gives_up_its_turn(small_log):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        _ = 1 / 0
    at_once([insert_in_transaction])
    assert run("SELECT count(*) FROM ballast") == [(1,)]


@pytest.mark.parametrize(("durability", "synchronous"), [("", 2), ("full", 2), ("normal", 1)])
def test_the_durability_setting_reaches_sqlite(db, tmp_path, monkeypatch, durability, synchronous):
    monkeypatch.setenv("MINESWEEPER_DURABILITY", durability)
    site = base.DatabaseWrapper({**connection.settings_dict, **environment.database(tmp_path)})
    site.create_file()
    with closing(site), site.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (synchronous,)


def test_the_log_of_a_linked_database_is_folded_too(transactional_db, tmp_path, monkeypatch):
    monkeypatch.setattr(base, "WAL_LIMIT_BYTES", LIMIT)
    monkeypatch.setattr(base.DatabaseWrapper, "_next_checkpoint", 0)
    site = base.DatabaseWrapper({**connection.settings_dict, **environment.database(tmp_path)})
    (real := tmp_path / "elsewhere").touch()
    site.settings_dict["NAME"].symlink_to(real)
    with closing(site), site.cursor() as cursor:
        cursor.execute(f"CREATE TABLE ballast AS SELECT randomblob({LIMIT})")
        site.close_if_unusable_or_obsolete()
        assert real.stat().st_size > LIMIT
