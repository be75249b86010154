"""Players on kept-alive connections. Their HTTP is bare, as it shares the server's cores."""

import asyncio
import re
from itertools import count
from random import Random
from urllib.parse import urlencode

from tests.benchmarks.load.scripts import script
from tests.visitors import PASSWORD

SCRIPTS = 40
_names = count(1)


class Player:
    def __init__(self, server, seed=0):
        self.server, self.port, self.random = server, server.port, Random(seed)
        self.cookies, self.reader, self.next_game = {}, None, None

    async def request(self, method, path, fields=None, header=""):
        """The reply's head and body. Anything but a success or a redirect is an error."""
        if self.reader is None or self.reader.at_eof():
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        body = urlencode(fields or {})
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nCookie: {cookies}\r\n"
            f"X-CSRFToken: {self.cookies.get('csrftoken', '')}\r\n{header}"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        content = await self.reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        self.cookies.update(re.findall(r"set-cookie: *(\w+)=([^;]*)", head))
        if head[9:12] not in ("200", "302"):
            raise ConnectionError(f"{path}: {head[9:12]} {content[:200]}")
        return head, content

    async def arrive(self, with_account=False):
        await self.request("GET", "/")
        if with_account:
            self.name = f"player-{next(_names)}"
            fields = {"username": self.name, "password1": PASSWORD, "password2": PASSWORD}
            await self.request("POST", "/accounts/signup/", fields)
        return self

    async def sign_in(self, name):
        await self.request("POST", "/accounts/login/", {"username": name, "password": PASSWORD})

    async def begin(self, path, **fields):
        head, _ = await self.request("POST", path, fields)
        self.url, self.version, self.number = re.search(r"location: (\S+)", head)[1], 0, 1

    async def take_up(self, game=None, skip=0):
        """Begin a scripted game, with its first `skip` moves already made."""
        game = game or script(self.random.randrange(SCRIPTS))
        await self.begin("/games/import/", text=game.layout)
        for start in range(0, skip, 500):
            await self.send(game.moves[start : min(start + 500, skip)])
        self.moves = game.moves[skip:][::-1]

    async def join_midway(self):
        game = script(self.random.randrange(SCRIPTS))
        await self.take_up(game, skip=self.random.randrange(1, len(game.moves)))

    async def send(self, moves, route="moves"):
        """With the fields that the page's queue sends."""
        fields = {"moves": ";".join(moves), "ages": 0, "tab": "bench"}
        fields |= {"number": self.number, "version": self.version}
        await self.request("POST", f"{self.url}{route}/", fields, "HX-Request: true\r\n")
        self.number, self.version = self.number + len(moves), self.version + 1

    async def move(self, route="moves"):
        await self.send([self.moves[-1] if route == "floor" else self.moves.pop()], route)

    async def prepare_next_game(self):
        if self.next_game is None:
            current = (self.url, self.version, self.number, self.moves)
            await self.take_up()
            self.next_game = (self.url, self.version, self.number, self.moves)
            self.url, self.version, self.number, self.moves = current

    async def carry_on(self):
        """After a win, turn to the prepared game, or else begin one and load its page."""
        if not self.moves and self.next_game:
            (self.url, self.version, self.number, self.moves), self.next_game = self.next_game, None
        elif not self.moves:
            await self.take_up()
            await self.request("GET", self.url)


async def gather_players(server, number, with_account):
    """Each is somewhere in a game, so that games end all through a run."""
    players = [Player(server, seed) for seed in range(number)]
    for place, player in enumerate(players):
        await player.arrive(with_account(place))
        await player.join_midway()
    return players
