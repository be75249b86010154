"""A crash, or a database that is locked, down or full, costs the player no move."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.core.files import locks
from django.db import OperationalError, connection

from minesweeper_site.common.threads import THREADS_FOR_REQUESTS
from minesweeper_site.environment import CONNECTIONS_IN_POOL, SECONDS_TO_WAIT_FOR_DATABASE
from tests.boards import A
from tests.hosting.crashing import crash_under_load
from tests.hosting.databases import (
    administer,
    connect,
    name_in,
    needs_postgresql,
    needs_sqlite,
    query,
    sqlite_file,
)
from tests.hosting.playing import WIDE, Marker, eventually, is_listening, score, send, signed_up
from tests.relays import Relay
from tests.servers import Caller, free_port
from tests.visitors import BROWSER, JSON, PASSWORD, Visitor, at_once

MESSAGE = "cannot use its database just now"
MANY_MARKS = ";".join(f"{x} {y} m" for x in range(1, 101) for y in range(1, 6))


def assert_asks_to_retry(reply):
    assert (getattr(reply, "status", None) or reply.status_code) == 503
    assert int(reply.headers["Retry-After"]) > 0
    assert MESSAGE in reply.text


def test_kill_9_under_load_loses_no_acknowledged_move_and_leaves_none_half_applied(sites):
    server = sites.prepared(workers=2).start()
    markers = [Marker(Caller(server)) for _ in range(6)]

    def play_until_cut_off(marker):
        with suppress(OSError, HTTPException):
            while marker.acknowledged < 2900:
                marker.send()

    with ThreadPoolExecutor(len(markers)) as pool:
        players = [pool.submit(play_until_cut_off, marker) for marker in markers]
        try:
            eventually(lambda: all(marker.acknowledged >= 60 for marker in markers))
        finally:
            server.kill()
    for player in players:
        player.result()
    server.start()

    counts = "SELECT public_id, count(*) FROM games_game g JOIN games_move ON game_id = g.id"
    stored = dict(query(server, f"{counts} GROUP BY public_id"))
    for marker in markers:
        moves = stored[marker.game.split("/")[2]]
        assert moves in (marker.acknowledged, marker.acknowledged + Marker.BATCH)
        assert score(marker.caller, marker.game)["clicks"] == moves
        cells = "".join(marker.caller.get(marker.game + "map.txt").text.split()[1:])
        assert cells == ("m" * moves).ljust(len(cells), "#")
        assert marker.send().status == 200  # the batch that was cut off, stored or not
        assert score(marker.caller, marker.game)["marks"] == marker.acknowledged


def test_kill_9_under_socket_load_loses_no_acknowledged_move_and_leaves_none_half_applied(sites):
    server = sites.prepared(workers=2, MINESWEEPER_RATE_LIMITS="off").start()
    assert crash_under_load(server, kills=3) > 0


def everything_that_waits(server):
    """More requests than there are threads, and moves on sockets. Each gives its status."""
    caller = Caller(server)
    games = [caller.imported(WIDE) for _ in range(3)]
    lines = [caller.socket() for _ in games]
    for line, game in zip(lines, games, strict=True):
        line.ask(game, moves="1 1 m")
    posts = [lambda: send(caller, games[0], "2 1 m").status] * (5 * THREADS_FOR_REQUESTS)
    moves = [
        lambda line=line, game=game: int(line.ask(game, moves="3 1 m")["refused"] or 200)
        for line, game in zip(lines, games, strict=True)
    ]
    return posts + moves


def test_a_crowd_at_a_locked_database_is_refused_before_the_lock_is_let_go(sites):
    server = sites.prepared().start()
    requests = everything_that_waits(server)
    with connect(server) as other, ThreadPoolExecutor(1) as pool:
        is_postgresql = "DATABASE_URL" in server.env
        other.execute("BEGIN; LOCK TABLE games_game" if is_postgresql else "BEGIN IMMEDIATE")
        # Met by one round of threads after another, the lock would take five time-outs.
        answers = pool.submit(at_once, requests)
        assert set(answers.result(timeout=4 * SECONDS_TO_WAIT_FOR_DATABASE)) == {503}
    assert set(at_once(requests)) == {200}


@needs_sqlite
def test_a_process_that_is_stuck_in_its_turn_makes_nobody_wait_for_ever(server):
    marker = Marker(Caller(server))
    with Path(f"{sqlite_file(server)}.lock").open("a") as turn, connect(server) as other:
        locks.lock(turn, locks.LOCK_EX)
        other.execute("BEGIN IMMEDIATE")
        assert_asks_to_retry(marker.send())
    assert marker.send().status == 200


@needs_postgresql
def test_a_suspended_postgresql_is_a_503_and_a_slow_query_is_not(sites):
    server = sites.prepared()
    url = urlsplit(direct := server.env["DATABASE_URL"])
    with Relay(url.hostname, url.port) as relay:
        server.env["DATABASE_URL"] = direct.replace(f":{url.port}/", f":{relay.port}/")
        requests = everything_that_waits(server.start())
        requests.append(lambda: Caller(server).get("/healthz").status)
        relay.flowing.clear()
        assert set(at_once(requests)) == {503}
        relay.flowing.set()
        eventually(lambda: {request() for request in requests} == {200})

        with connect(server) as other, ThreadPoolExecutor(1) as pool:
            other.execute("BEGIN; LOCK TABLE django_migrations")
            slow = pool.submit(Caller(server).get, "/healthz")
            other.execute("SELECT pg_sleep(1.6); COMMIT")
            assert slow.result().status == 200


@needs_postgresql
def test_a_workers_connections_to_postgresql_have_a_fixed_bound(sites):
    server = sites.prepared().start()
    requests = everything_that_waits(server)
    for _ in range(3):
        assert set(at_once(requests)) == {200}
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    ((connections,),) = query(server, f"SELECT count(*) FROM pg_stat_activity WHERE {others}")
    assert connections <= CONNECTIONS_IN_POOL


@needs_postgresql
@pytest.mark.skipif(not shutil.which("pgbouncer"), reason="needs PgBouncer")
def test_the_site_is_served_through_pgbouncer(sites, tmp_path):
    server, port = sites.empty(), free_port()
    url = urlsplit(direct := server.env["DATABASE_URL"])
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={url.hostname} port={url.port} user={url.username} "
        f"password={url.password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
        "unix_socket_dir =\nauth_type = any\n"
    )
    as_root = ["--user", "nobody"] if os.geteuid() == 0 else []
    with subprocess.Popen(["pgbouncer", "-q", *as_root, tmp_path / "pgbouncer.ini"]) as bouncer:
        try:
            eventually(lambda: is_listening(port))
            server.env["DATABASE_URL"] = direct.replace(f":{url.port}/", f":{port}/")
            assert {request() for request in everything_that_waits(server.start())} == {200}
        finally:
            bouncer.kill()


def test_a_locked_database_asks_for_a_retry_which_then_succeeds(server):
    marker = Marker(Caller(server))
    is_postgresql = "DATABASE_URL" in server.env
    with connect(server) as other:
        other.execute("BEGIN; LOCK TABLE games_game" if is_postgresql else "BEGIN IMMEDIATE")
        assert_asks_to_retry(marker.send())
    assert marker.send().status == 200
    assert score(marker.caller, marker.game)["marks"] == Marker.BATCH


@needs_postgresql
def test_workers_reconnect_by_themselves_after_postgresql_was_down(server):
    marker, name = Marker(signed_up(server, "ada")), name_in(server.env["DATABASE_URL"])

    def use_every_thread():
        with ThreadPoolExecutor(16) as pool:
            return set(pool.map(lambda _: Caller(server).get("/healthz").status, range(64)))

    assert use_every_thread() == {200}
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    try:
        clients = f"pg_stat_activity WHERE datname = '{name}'"
        administer(f"SELECT pg_terminate_backend(pid, 10000) FROM {clients}")
        assert_asks_to_retry(marker.send())
        assert_asks_to_retry(marker.caller.get("/healthz"))
    finally:
        administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert marker.send().status == 200
    assert use_every_thread() == {200}
    assert score(marker.caller, marker.game)["marks"] == Marker.BATCH


@contextmanager
def database_down():
    sqlite = connection.vendor == "sqlite"
    change = {"NAME": "/dev/null/gone"} if sqlite else {"HOST": "127.0.0.1", "PORT": free_port()}
    connection.close()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in change.items():
            patch.setitem(connection.settings_dict, name, value)
        yield


@contextmanager
def database_full():
    if connection.vendor == "sqlite":
        fill = ["VACUUM", "PRAGMA max_page_count = 1"]  # which SQLite raises to the present size
        free = "PRAGMA max_page_count = 1000000000"
    else:
        fill = [
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql "
            "AS 'BEGIN RAISE disk_full; END'",
            "CREATE TRIGGER no_room BEFORE UPDATE ON games_game EXECUTE FUNCTION no_room()",
        ]
        free = "DROP FUNCTION no_room CASCADE"
    with connection.cursor() as cursor:
        for statement in fill:
            cursor.execute(statement)
        try:
            yield
        finally:
            cursor.execute(free)


@pytest.mark.parametrize("fault", [database_down, database_full])
@pytest.mark.parametrize("is_member", [False, True])
def test_moves_are_refused_whole_and_taken_afterwards(transactional_db, fault, is_member):
    game = (Visitor.signed_in("ada") if is_member else Visitor()).imported(WIDE)
    with fault():
        assert_asks_to_retry(game.send(MANY_MARKS, tab="tab", number=1))
    assert (game.score["marks"], game.stored.moves.count()) == (0, 0)
    assert game.send(MANY_MARKS, tab="tab", number=1).status_code == 200
    assert (game.score["marks"], game.stored.moves.count()) == (500, 500)


@pytest.mark.parametrize("path", ["/", "/help/", "/accounts/", "/admin/", "/nowhere", "/healthz"])
def test_a_page_says_so_when_even_the_session_cannot_be_read(transactional_db, path):
    member = Visitor.signed_in("ada", is_staff=True)
    member.raise_request_exception = False
    with database_down():
        page = member.get(path, headers=BROWSER)
    assert_asks_to_retry(page)
    assert "Back in a moment" in page.text
    assert member.get("/accounts/").status_code == 200


def test_a_program_is_told_in_json(transactional_db):
    game = Visitor().imported()
    with database_down():
        assert MESSAGE in game.post("hint/", JSON).json()["error"]


def test_a_session_that_cannot_be_saved_asks_for_a_retry(transactional_db):
    Visitor.signed_in("ada")
    visitor = Visitor(raise_request_exception=False)

    def lock_sessions(execute, sql, *arguments):
        if sql.startswith('UPDATE "django_session"'):
            raise OperationalError("database is locked")
        return execute(sql, *arguments)

    with connection.execute_wrapper(lock_sessions):
        assert_asks_to_retry(visitor.sign_in("ada", PASSWORD))
    assert visitor.sign_in("ada", PASSWORD).status_code == 302


def test_a_fault_in_the_site_is_not_blamed_on_the_database(db, monkeypatch):
    monkeypatch.setattr("games.views.menu.player_of", lambda *_: 1 / 0)
    response = Visitor(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "Retry-After" not in response


def test_healthz_says_ok_and_sets_no_cookie(guest):
    response = guest.get("/healthz")
    assert (response.status_code, response.text, dict(response.cookies)) == (200, "ok\n", {})


def test_serve_finishes_a_deletion_that_was_cut_off(sites):
    server = sites.prepared().start()
    signed_up(server, "leaving").imported(A)
    server.stop()
    query(server, "INSERT INTO accounts_pendingdeletion SELECT id FROM accounts_user RETURNING 1")
    server.start()
    left = "SELECT id FROM accounts_user UNION ALL SELECT id FROM games_game"
    assert query(server, left) == []
