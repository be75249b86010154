"""A crash, or a database that is locked, down or full, costs the player no move."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException

import pytest
from django.db import OperationalError, connection

from tests.hosting.databases import administer, connect, name_in, needs_postgresql, query
from tests.hosting.playing import WIDE, Marker, eventually, score, signed_up
from tests.servers import Caller, free_port
from tests.visitors import BROWSER, JSON, PASSWORD, Visitor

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
    monkeypatch.setattr("games.views.menu.render", lambda *_: 1 / 0)
    response = Visitor(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "Retry-After" not in response


def test_healthz_says_ok_and_sets_no_cookie(guest):
    response = guest.get("/healthz")
    assert (response.status_code, response.text, dict(response.cookies)) == (200, "ok\n", {})
