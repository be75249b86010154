"""What the tests of real servers do to them again and again."""

import socket
import time
from http.client import HTTPResponse

from games.formats.positions import read_positions
from tests.boards import layout
from tests.hosting.databases import connect
from tests.servers import Caller, Reply
from tests.solver.checker import settled_cells
from tests.visitors import HTMX, JSON, PASSWORD

WIDE = " ".join(["." * 99 + "*"] * 30)  # room for thousands of marks


def eventually(condition, seconds=60, every=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(every)
    return result


def is_listening(port):
    try:
        socket.create_connection(("127.0.0.1", port), timeout=5).close()
    except ConnectionError:
        return False
    return True


def error_line(result):
    """What a command that failed said, which must be one line and on standard error."""
    assert result.returncode != 0
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


def signed_up(server, name):
    caller = Caller(server)
    caller.begin("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)
    return caller


def score(caller, game):
    reply = caller.get(game + "score.json")
    assert reply.status == 200, reply.text
    return reply.json()


def send(caller, game, moves, **fields):
    return caller.post(game + "moves/", HTMX, moves=moves, **fields)


def lay_by_hand(server, game, drawing):
    """Replace the mines of a game, which the caller has not revealed anything of."""
    where = f"WHERE id = (SELECT board_id FROM games_game WHERE public_id = '{game[7:-1]}')"
    mark = "%s" if "DATABASE_URL" in server.env else "?"
    with connect(server) as database:
        database.execute(
            f"UPDATE games_board SET bitmap = {mark} {where}", [layout(drawing).pack()]
        )


def fair_game(caller, drawing, start="fair"):
    """On a fair board of 8 × 8 whose mines lie as drawn, after `1 8 r`."""
    mines = drawing.count("*")
    game = caller.begin("/games/new/", size="square", side=8, mines=mines, start=start)
    lay_by_hand(caller.server, game, drawing)
    assert send(caller, game, "1 8 r").status == 200
    return game


class Marker:
    """Marks one cell after another, three to a request, numbering its moves as a tab does."""

    BATCH = 3

    def __init__(self, caller):
        self.caller, self.game, self.acknowledged = caller, caller.imported(WIDE), 0

    def send(self):
        cells = range(self.acknowledged, self.acknowledged + self.BATCH)
        moves = ";".join(f"{cell % 100 + 1} {cell // 100 % 30 + 1} m" for cell in cells)
        reply = send(self.caller, self.game, moves, tab="tab", number=self.acknowledged + 1)
        if reply.status == 200:
            self.acknowledged += self.BATCH
        return reply


class SlowPost:
    """A request whose headers are sent, and whose body is up to the test."""

    def __init__(self, caller, path, length, **headers):
        self.socket = socket.create_connection((caller.server.host, caller.server.port), timeout=60)
        headers = {
            "Host": "localhost",
            "Cookie": "; ".join(f"{name}={value}" for name, value in caller.cookies.items()),
            "X-CSRFToken": caller.cookies["csrftoken"],
            "Content-Type": "application/x-www-form-urlencoded",
            "Content-Length": length,
            **headers,
        }
        lines = [
            f"POST {path} HTTP/1.1",
            *(f"{name}: {value}" for name, value in headers.items() if value),
        ]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode())

    def wait_until_site_reads_body(self):
        """For a request with `Expect: 100-continue`."""
        assert self.socket.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"

    def reply(self):
        with self.socket, HTTPResponse(self.socket) as response:
            response.begin()
            return Reply(response.status, response.headers, response.read())


def answer(caller, puzzle):
    """Rightly."""
    (position,) = read_positions(caller.get(puzzle + "map.txt").text)
    safe, _mines = settled_cells(position)
    return caller.post(puzzle + "answer/", JSON, moves=f"{position.grid.point(min(safe))} r").json()
