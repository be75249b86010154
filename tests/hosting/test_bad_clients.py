"""No client, however slow or careless, holds up the others."""

import asyncio
import json
import multiprocessing.connection
import socket
from collections import Counter
from contextlib import ExitStack, suppress
from urllib.parse import urlencode

import pytest
from django.http import HttpResponse

from minesweeper_site.common.lanes import HEAVY_LANE, HEAVY_RESPONSES, Client
from minesweeper_site.common.refusals import TimedOutError, TooManyError
from minesweeper_site.common.threads import THREADS_FOR_REQUESTS
from minesweeper_site.hosting import bodies
from minesweeper_site.hosting.handler import Handler
from minesweeper_site.hosting.server import allow_many_sockets
from tests.boards import A, layout, winning_moves
from tests.hosting.databases import query
from tests.hosting.playing import WIDE, SlowPost, eventually, score, send, signed_up
from tests.hosting.test_solver_process import CALLS, needs_linux, solvers_of, stopped
from tests.servers import Caller
from tests.visitors import JSON

CROWD = 200


def deaf_connection(caller, path, headers):
    """It asks for something, and never reads the answer."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    connection.connect((caller.server.host, caller.server.port))
    host = caller.server.url.removeprefix("http://")
    lines = [f"GET {path} HTTP/1.1", f"Host: {host}", f"Cookie: {caller.cookie_header}", *headers]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def deaf_socket(caller, messages):
    headers = [
        f"Origin: {caller.server.url}",
        "Upgrade: websocket",
        "Connection: Upgrade",
        "Sec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
    ]
    connection = deaf_connection(caller, "/live/", headers)
    assert connection.recv(12) == b"HTTP/1.1 101"
    for text in map(json.dumps, messages):
        connection.sendall(bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text.encode())
    return connection


def test_200_stalled_uploads_and_200_sockets_that_never_read_trouble_nobody(sites):
    allow_many_sockets()
    server = sites.prepared().start()
    rude, player = Caller(server), signed_up(server, "ada")
    large, game = rude.imported(WIDE), player.imported(A)
    every_cell = {"game": large.split("/")[2]}
    with ExitStack() as stack:
        posts = [SlowPost(rude, large + "moves/", (99, 9999)[n % 2]) for n in range(CROWD)]
        for post in posts:
            stack.enter_context(post.socket).sendall(b"moves=1+1+m")
        for number in range(CROWD):
            # The first few ask for more than the system will hold for them.
            stack.enter_context(deaf_socket(rude, [every_cell] * (60 if number < 3 else 1)))

        with player.socket() as line, rude.socket() as sharing_their_game:
            for number, move in enumerate(winning_moves(layout(A))):
                if number % 2:
                    assert line.ask(game, moves=move)["ack"] == "1"
                else:
                    assert send(player, game, move).status == 200
                assert sharing_their_game.ask(large, moves=f"{number + 1} 2 m")["ack"] == "1"
                assert player.get(game).status == 200
        assert score(player, game)["status"] == "won"

        assert {post.reply().status for post in posts} == {408}
    assert "m" not in rude.get(large + "map.txt").text.split()[1]
    assert server.log.read_text().splitlines()[1:] == []


def unfinished_upload(caller, address, megabytes):
    """All of it but the last byte."""
    headers = {"Content-Type": "multipart/form-data; boundary=edge", "X-Forwarded-For": address}
    post = SlowPost(caller, "/replays/", megabytes << 20, **headers)
    with suppress(ConnectionError):
        post.socket.sendall(bytes((megabytes << 20) - 1))
    return post


def test_bodies_take_only_so_much_of_the_temporary_folder(sites):
    server = sites.prepared(MINESWEEPER_TRUSTED_PROXY="127.0.0.1").start()
    caller, quota = Caller(server), bodies.TEMPORARY_BYTES
    game, size = caller.imported(A), quota.for_an_address >> 21

    def status_of_another(address):
        headers = {"X-Forwarded-For": address, "Expect": "100-continue", "Accept": "text/html"}
        post = SlowPost(caller, "/games/import/", 1 << 20, **headers)
        with post.socket:
            return int(post.socket.recv(12)[-3:])

    with ExitStack() as stack:

        def fill_share(address):
            for _ in range(2):
                stack.enter_context(unfinished_upload(caller, address, size).socket)
            eventually(lambda: status_of_another(address) == 429)

        fill_share("192.0.2.0")
        assert status_of_another("192.0.2.99") == 100
        for number in range(1, quota.in_all // quota.for_an_address):
            fill_share(f"192.0.2.{number}")
        eventually(lambda: status_of_another("192.0.2.99") == 503)
        assert (
            caller.post(game + "moves/", {"X-Forwarded-For": "192.0.2.0"}, moves="1 1 m")[0] == 302
        )
    eventually(lambda: status_of_another("192.0.2.0") == 100)


async def taking_in(rf, pieces):
    """The body that is read, if its pieces come 10 ms apart."""
    request = rf.post("/games/import/", b"", "text/plain")
    pieces = iter(pieces)

    async def receive():
        await asyncio.sleep(0.01)
        piece = next(pieces, b"")
        return {"type": "http.request", "body": piece, "more_body": bool(piece)}

    with ExitStack() as cleanup:
        await bodies.receive_from_asgi(request, receive, cleanup)
        return request.read()


def test_a_fast_start_does_not_pay_for_trickling(rf, monkeypatch):
    monkeypatch.setattr(bodies, "SECONDS_FOR_LEAST_BYTES", 0.2)
    with pytest.raises(TimedOutError):
        asyncio.run(taking_in(rf, [bytes(1 << 20), *[b"x"] * 1000]))


def test_a_body_of_no_declared_length_is_counted_as_it_comes(rf, monkeypatch):
    monkeypatch.setattr(bodies.TEMPORARY_BYTES, "for_an_address", 1 << 20)
    with pytest.raises(TooManyError):
        asyncio.run(taking_in(rf, [bytes(300_000)] * 4))
    assert asyncio.run(taking_in(rf, [bytes(300_000)] * 3)) == bytes(900_000)


def test_of_bodies_that_do_not_fit_together_those_that_do_are_taken(rf, monkeypatch):
    monkeypatch.setattr(bodies.TEMPORARY_BYTES, "for_an_address", 2 << 20)
    monkeypatch.setattr(bodies, "_next_piece", asyncio.Lock())  # a lock keeps to one event loop

    async def three_at_once():
        sending = (taking_in(rf, [bytes(1 << 16)] * 16) for _ in range(3))
        return await asyncio.gather(*sending, return_exceptions=True)

    assert Counter(map(type, asyncio.run(three_at_once()))) == {bytes: 2, TooManyError: 1}


@pytest.mark.parametrize("browsers", [1, 40])
def test_only_so_many_heavy_responses_are_begun_while_none_is_read(monkeypatch, browsers):
    begun, handler = [], Handler()
    most = min(browsers * HEAVY_RESPONSES.for_a_browser, HEAVY_RESPONSES.for_an_address)
    monkeypatch.setattr(handler, "_respond", lambda request: HttpResponse())

    async def ask(number, reading):
        async def send(event):
            if "status" in event:
                begun.append(event["status"])
            await reading.wait()

        events = asyncio.Queue()
        events.put_nowait({"type": "http.request"})
        headers = [(b"cookie", b"guest=%d" % (number % browsers))]
        scope = {"type": "http", "scheme": "http", "path": "/analyse/", "headers": headers}
        await handler(scope, events.get, send)

    async def run():
        reading = asyncio.Event()
        asking = asyncio.gather(*(ask(number, reading) for number in range(40)))
        await asyncio.to_thread(eventually, lambda: len(begun) >= most)
        await HEAVY_LANE.run(Client("", ""), int)  # behind any other that was let in
        begun_unread = len(begun)
        reading.set()
        await asking
        return begun_unread

    assert asyncio.run(run()) == most
    assert begun == [200] * 40


@needs_linux
def test_heavy_requests_wait_in_a_bounded_line_and_one_whose_client_left_is_dropped(sites):
    allow_many_sockets()
    server = sites.prepared().start()
    caller, most = Caller(server), HEAVY_LANE.requests.for_an_address
    game = caller.imported(A)
    send(caller, game, "8 1 r")
    caller.post(game + "hint/", JSON)
    analysis = "/analyse/?" + urlencode({"text": caller.get(game + "map.txt").text})
    with ExitStack() as stack, stopped(solvers_of(server)[1]):
        before = query(server, CALLS)
        stuck = stack.enter_context(deaf_connection(caller, analysis, []))
        eventually(lambda: query(server, CALLS) > before)
        waiting = [stack.enter_context(deaf_connection(caller, analysis, [])) for _ in range(most)]
        (refused,) = multiprocessing.connection.wait(waiting, timeout=60)
        assert refused.recv(12) == b"HTTP/1.1 429"
        assert send(caller, game, "3 3 m").status == 200
        for connection in (stuck, *waiting):
            connection.close()
        assert caller.get("/healthz").status == 200  # by now the server has seen them go
    eventually(lambda: caller.get(game + "print/").status == 200)
    assert query(server, CALLS) < [(before[0][0] + most // 2,)]
    assert server.log.read_text().splitlines()[1:] == []


def test_downloads_that_are_never_read_hold_no_thread(sites):
    server = sites.prepared(MINESWEEPER_RATE_LIMITS="off").start()
    big = server.folder / "data/static/big.bin"
    big.write_bytes(bytes(20_000_000))
    server.stop()
    caller = Caller(server.start())
    with ExitStack() as stack:
        for _ in range(THREADS_FOR_REQUESTS + 4):
            connection = stack.enter_context(deaf_connection(caller, "/static/big.bin", []))
            assert connection.recv(12) == b"HTTP/1.1 200"
        assert caller.get("/healthz").status == 200
    assert len(caller.get("/static/big.bin").body) == 20_000_000
    assert server.stop() == 0
    assert "ERROR" not in server.log.read_text()


def test_headers_have_a_limit_on_their_size_and_their_time(sites, tmp_path):
    (tmp_path / "hasty.py").write_text(
        "from minesweeper_site.settings import *\n"
        "from minesweeper_site.hosting import server\n"
        "server.SECONDS_FOR_HEADERS = 0.5\n"
    )
    server = sites.prepared(DJANGO_SETTINGS_MODULE="hasty", PYTHONPATH=str(tmp_path)).start()
    for sent, answer in [
        (b"", b""),
        (b"GET / HTTP/1.1\r\nHo", b""),
        (b"G" * 70_000, b"HTTP/1.1 400"),
    ]:
        with socket.create_connection((server.host, server.port), timeout=20) as connection:
            connection.sendall(sent)
            assert connection.recv(12) == answer


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_another_programs_cookie_has_no_effect(server, encoding):
    caller = Caller(server)
    game = caller.imported(A)
    caller.cookies = {"town": "Zürich".encode(encoding).decode("latin-1"), **caller.cookies}
    assert send(caller, game, "1 1 m").status == 200
    message = {"game": game.split("/")[2], "moves": "2 1 m"}
    with caller.socket() as line:
        line.connection.send(json.dumps(message))
        assert line.hear()["ack"] == "1"
    assert score(caller, game)["marks"] == 2
