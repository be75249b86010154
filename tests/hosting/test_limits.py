import socket
import tracemalloc
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from itertools import count
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.test import override_settings

from games.formats.errors import MAX_FILE_BYTES
from games.formats.moves import MAX_MOVES
from games.models import Game
from games.services import step
from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits
from minesweeper_site.common.limits import Usage
from minesweeper_site.common.refusals import RefusedError, TooManyError
from minesweeper_site.hosting import bodies
from minesweeper_site.hosting.bodies import MAX_BODY_BYTES
from tests.boards import A, rows
from tests.hosting.databases import connect
from tests.hosting.playing import WIDE, SlowPost, score
from tests.servers import Caller
from tests.visitors import BROWSER, JSON, Visitor, at_once

FORM = "application/x-www-form-urlencoded"
SCHOOL = 200


def padded_board(size):
    return "\n".join(rows(A)).ljust(size, "\n")


def post_raw(caller, path, body):
    """An iterator for a body is sent in chunks."""
    headers = {"Content-Type": FORM, "X-CSRFToken": caller.cookies["csrftoken"]}
    return caller.request("POST", path, body, headers)


@pytest.fixture
def playing(server):
    caller = Caller(server)
    return caller, caller.imported(A)


# Bodies


@pytest.mark.parametrize(
    ("url", "status"), [("/replays/", 200), ("/replays/delete/", 413), ("/nowhere/", 413)]
)
def test_only_a_view_that_accepts_files_takes_large_ones(guest, url, status):
    file = SimpleUploadedFile("large.avf", bytes(MAX_BODY_BYTES))
    assert guest.post(url, {"file": file}).status_code == status


@pytest.mark.parametrize("framing", [bytes, lambda body: iter([body[:9], body[9:]])])
def test_a_body_is_taken_up_to_the_limit_whether_chunked_or_not(playing, framing):
    caller, game = playing
    fits = b"moves=1+1+m&padding=".ljust(MAX_BODY_BYTES, b"x")
    refused = post_raw(caller, game + "moves/", framing(fits + b"x"))
    assert (refused.status, refused.text) == (
        413,
        "That request is over 128 kB, which is too large.",
    )
    assert post_raw(caller, game + "moves/", framing(fits)).status == 302
    assert score(caller, game)["clicks"] == 1


@pytest.mark.parametrize("framing", [bytes, lambda body: iter([body])])
def test_someone_who_sends_too_large_a_file_gets_to_read_the_refusal(playing, framing):
    upload = framing(b"x" * (MAX_FILE_BYTES + 2 * MAX_BODY_BYTES))
    reply = playing[0].request("POST", "/games/import/", upload)
    assert (reply.status, reply.text) == (413, "That is over 4 MB, too large for a board.")


def test_a_declared_length_is_refused_without_waiting_for_the_body(playing):
    caller, game = playing
    assert SlowPost(caller, game + "moves/", 10**12).reply().status == 413


@pytest.mark.parametrize("length", [99, 9999])
def test_a_body_that_is_cut_short_changes_nothing(sites, length):
    server = sites.prepared().start()
    caller = Caller(server)
    game = caller.imported(A)
    post = SlowPost(caller, game + "moves/", length, Expect="100-continue")
    post.wait_until_site_reads_body()
    post.socket.sendall(b"moves=1+1+m")
    post.socket.shutdown(socket.SHUT_WR)
    with post.socket:
        post.socket.recv(1000)
    server.stop()  # which waits for the request, whatever became of its connection
    with connect(server) as database:
        assert database.execute("SELECT clicks FROM games_game").fetchall() == [(0,)]


def test_a_chunked_body_that_is_cut_short_changes_nothing(sites):
    server = sites.prepared().start()
    caller = Caller(server)
    post = SlowPost(caller, caller.imported(A) + "moves/", None, **{"Transfer-Encoding": "chunked"})
    post.socket.sendall(b"b\r\nmoves=1+1+m\r\n")
    post.socket.shutdown(socket.SHUT_WR)
    with post.socket:
        post.socket.recv(1000)
    server.stop()
    with connect(server) as database:
        assert database.execute("SELECT clicks FROM games_game").fetchall() == [(0,)]


@pytest.mark.slow
@pytest.mark.parametrize("start", ["", "%F0%9F%92%A3"])
@pytest.mark.parametrize("character", ["%2A", "%22"])
def test_four_megabytes_of_escapes_are_refused_within_50_mb(guest, rf, start, character):
    body = f"text={start}{character * (MAX_FILE_BYTES - 4)}".encode()
    guest.get("/games/import/")
    request = rf.post("/games/import/", body, FORM, headers=BROWSER)  # the sender's own copy
    tracemalloc.start()
    try:
        response = guest.handler(request.environ)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (response.status_code, "too much text" in response.text) == (400, True)
    assert peak < 50_000_000


@pytest.mark.slow
@pytest.mark.parametrize("way", ["file", "pasted", "urlencoded"])
@pytest.mark.parametrize(("extra", "status"), [(0, 302), (1, 413), (MAX_FILE_BYTES, 413)])
def test_an_import_takes_four_megabytes(guest, way, extra, status):
    text = padded_board(MAX_FILE_BYTES + extra)
    if way == "urlencoded":
        body = "text=" + text.replace("\n", "%0A")
        response = guest.post("/games/import/", body, FORM, headers=BROWSER)
    else:
        fields = (
            {"file": SimpleUploadedFile("b", text.encode())} if way == "file" else {"text": text}
        )
        response = guest.post("/games/import/", fields, headers=BROWSER)
    assert response.status_code == status
    assert Game.objects.count() == (status == 302)
    assert status == 302 or "over 4 MB" in response.text


def test_a_large_form_is_read_as_django_would_in_little_memory(rf):
    body = urlencode({"text": "é*\n +&=" * 40_000, "rules": "classic"}) + "&odd=%c3%a9=_ \n=\r\n"
    body += "&broken=%zz%%4%"
    with pytest.raises(RefusedError, match="could not read"), ExitStack() as cleanup:
        bodies.receive_body(rf.post("/games/import/", body + "&a" * 1000, FORM), cleanup)
    request = rf.post("/games/import/", body, FORM)
    tracemalloc.start()
    try:
        with ExitStack() as cleanup:
            bodies.receive_body(request, cleanup)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert QueryDict(body) == request.POST
    assert peak < 10 * len(body)


# Moves


def test_the_largest_batch_fits_in_a_body_and_one_more_move_is_refused(guest):
    game = guest.imported(WIDE)
    batch = ["flag (100, 30)"] * MAX_MOVES
    ages = ",".join(["999999999"] * MAX_MOVES)
    refused = game.send(";".join([*batch, "1 1 m"]))
    assert refused.status_code == 400
    assert f"at most {MAX_MOVES} moves" in refused.text
    assert game.send(";".join(batch), ages=ages).status_code == 200
    assert game.score["clicks"] == MAX_MOVES


def test_a_game_holds_only_so_many_moves(guest):
    game = guest.imported()
    Game.objects.update(move_count=step.MAX_MOVES_IN_A_GAME - 1)
    assert game.send("1 1 m").status_code == 200
    refused = game.send("2 1 m")
    assert (refused.status_code, refused.text) == (400, "A game holds at most 50,000 moves.")
    assert game.score["marks"] == 1


# Rates


def start_game(visitor, _):
    return visitor.post("/games/new/", {"size": "small"})


def import_game(visitor, _):
    return visitor.post("/games/import/", {"text": "\n".join(rows(A))})


def sign_up(visitor, attempt):
    return Visitor(**visitor.defaults).sign_up(f"player{attempt}")


def ask_for_hint(visitor, _):
    return visitor.imported(moves="1 1 r").post("hint/")


def sign_in(visitor, _):
    if not User.objects.filter(username="ada").exists():
        Visitor.signed_in("ada")
    return Visitor(**visitor.defaults).sign_in("ada")


def ask_for_reset(visitor, _):
    with override_settings(MAIL_IS_CONFIGURED=True):
        return visitor.post("/accounts/reset/", {"email": "nobody@example.org"})


@pytest.mark.parametrize(
    ("limit", "use"),
    [
        (limits.NEW_GAMES, start_game),
        (limits.IMPORTS, import_game),
        (limits.SIGN_UPS, sign_up),
        (limits.SOLVER_CALLS, ask_for_hint),
        (limits.RESET_EMAILS, ask_for_reset),
        (limits.PASSWORD_CHECKS, sign_in),
    ],
)
def test_a_rate_limit_binds_one_address_until_its_window_ends(db, time, limit, use):
    visitor, neighbour = Visitor(), Visitor(REMOTE_ADDR="127.0.0.9")
    limit.spend("127.0.0.1", limit.most - 1)
    assert use(visitor, 1).status_code == 302
    time.passes(seconds=20)

    refused = use(visitor, 2)

    wait = int(limit.window.total_seconds()) - 20
    assert (refused.status_code, refused["Retry-After"]) == (429, str(wait))
    assert refused.text.startswith(f"Too many {limit.name} in a short time. Try again in ")
    assert use(neighbour, 3).status_code == 302
    time.passes(seconds=wait)
    assert use(visitor, 4).status_code == 302


def test_wrong_passwords_under_fresh_names_are_limited_before_any_is_hashed(guest, monkeypatch):
    limits.PASSWORD_CHECKS.spend("127.0.0.1", limits.PASSWORD_CHECKS.most - 2)
    assert [guest.sign_in(name, "wrong").status_code for name in "ab"] == [400, 400]
    monkeypatch.setattr(User, "set_password", lambda *_: pytest.fail("It was hashed."))
    assert guest.sign_in("c", "wrong").status_code == 429


def test_moves_without_a_break_meet_a_limit_that_a_school_does_not(guest, time):
    game, batch = guest.imported(), ";".join(["1 1 m"] * MAX_MOVES)
    assert limits.MOVES.most > SCHOOL * 5 * limits.MOVES.window.total_seconds()  # 5 a second each
    limits.MOVES.spend("127.0.0.1", limits.MOVES.most - 1500)
    assert [game.send(batch).status_code for _ in range(7)] == [200] * 5 + [429] * 2
    assert game.score["clicks"] == 2500
    time.passes(hours=1)
    assert game.send(batch).status_code == 200


def test_a_refusal_says_how_long_to_wait_in_words(db, time):
    limit = limits.Limit("wishes", 1, timedelta(hours=1), "Too many wishes.")
    limit.spend("me")
    with pytest.raises(TooManyError, match=r"Try again in 60 minutes\."):
        limit.spend("me")
    time.passes(seconds=3600 - 45)
    with pytest.raises(TooManyError, match=r"Try again in 45 seconds\."):
        limit.spend("me")


def test_an_account_has_its_own_allowance(guest, member):
    limits.NEW_GAMES.spend("127.0.0.1", limits.NEW_GAMES.most)
    assert "Too many" in guest.post("/games/new/", {"size": "small"}, headers=JSON).json()["error"]
    assert start_game(member, 1).status_code == 302


def test_limits_can_be_turned_off(guest, settings):
    limits.NEW_GAMES.spend("127.0.0.1", limits.NEW_GAMES.most)
    settings.RATE_LIMITS = False
    assert start_game(guest, 1).status_code == 302


def test_simultaneous_first_uses_are_all_counted(transactional_db):
    limit = replace(limits.NEW_GAMES, most=5)

    def allowed():
        try:
            limit.spend("someone")
        except TooManyError:
            return False
        return True

    assert sum(at_once([allowed] * 8)) == 5


def test_a_limit_holds_across_workers(sites):
    server = sites.prepared(workers=2).start()
    callers = [Caller(server) for _ in range(12)]
    for caller in callers:
        caller.begin("/games/new/", size="small")
    with connect(server) as database:
        database.execute(f"UPDATE hosting_usage SET used = {limits.NEW_GAMES.most - 5}")

    replies = at_once([lambda c=caller: c.post("/games/new/", size="small") for caller in callers])

    assert sorted(reply.status for reply in replies) == [302] * 5 + [429] * 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "use", "seconds_between_uses"),
    [
        (limits.NEW_GAMES, start_game, 6),
        (limits.IMPORTS, import_game, 30),
        (limits.SOLVER_CALLS, ask_for_hint, 0.5),
        (limits.SIGN_UPS, sign_up, 15 * 60),
        (limits.RESET_EMAILS, ask_for_reset, 30 * 60),
        (limits.PASSWORD_CHECKS, sign_in, 60),
    ],
)
def test_the_last_pupil_of_a_tireless_school_behind_one_address_is_served(
    db, time, solver_takes, limit, use, seconds_between_uses
):
    solver_takes(seconds=0.01)  # a slow hint on an expert board
    attempts = count()

    def play_for_a_window(pupil):
        uses = int(limit.window.total_seconds() / seconds_between_uses)
        return {use(pupil, next(attempts)).status_code for _ in range(uses)}

    assert play_for_a_window(Visitor()) == {302}
    # What the first pupil was really charged, for each of those between the first and the last.
    charged = Usage.objects.get(key=f"{limit.name}:127.0.0.1").used
    limit.spend("127.0.0.1", (SCHOOL - 2) * charged)
    assert play_for_a_window(Visitor()) == {302}


def test_a_token_bucket_gives_a_burst_then_its_rate_and_carries_a_debt(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(limits, "time", clock)
    bucket = limits.TokenBucket(rate=2, burst=5)

    def tokens_at(seconds):
        clock.monotonic, taken = lambda: seconds, 0
        while bucket.has_token():
            bucket.spend()
            taken += 1
        return taken

    assert [tokens_at(seconds) for seconds in (0, 1, 100)] == [5, 2, 5]
    bucket.spend(4)
    assert [tokens_at(seconds) for seconds in (102, 103)] == [0, 2]


def test_a_large_game_counts_by_its_cells_however_it_is_started(guest):
    game = guest.new("square", side=100, mines=3000).play("1 1 r")
    game.then("start-over/")
    game.then("next/")
    assert Usage.objects.get(key__startswith=limits.NEW_GAMES.name).used == 3 * (1 + 10)
