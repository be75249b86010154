"""No client, however slow or careless, holds up the others."""

import json
import socket
from contextlib import ExitStack

import pytest

from minesweeper_site.common.threads import THREADS_FOR_REQUESTS
from minesweeper_site.hosting.server import allow_many_sockets
from tests.boards import A, layout, winning_moves
from tests.hosting.playing import WIDE, SlowPost, score, send, signed_up
from tests.servers import Caller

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
