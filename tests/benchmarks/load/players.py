"""Players who replay whole games, with the requests and messages that the page would send."""

import asyncio
import re
from itertools import count
from random import Random

from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.wire import Browser
from tests.visitors import PASSWORD

SCRIPTS = 40
SCHOOL = 200  # players behind one address
_names = count(1)


class Player(Browser):
    def __init__(self, server, seed=0, *, uses_socket=False):
        super().__init__(server, f"192.0.2.{1 + seed // SCHOOL}")
        self.random, self.uses_socket, self.socket = Random(seed), uses_socket, None

    async def arrive(self, with_account=False):
        await self.request("GET", "/")
        if with_account:
            self.name = f"player-{next(_names)}"
            fields = {"username": self.name, "password1": PASSWORD, "password2": PASSWORD}
            await self.request("POST", "/accounts/signup/", fields)
        return self

    async def sign_in(self, name):
        await self.request("POST", "/accounts/login/", {"username": name, "password": PASSWORD})

    async def redirect(self, method, path, fields=None):
        """The path that the request leads to."""
        return re.search(r"location: (\S+)", await self.request(method, path, fields))[1]

    async def open_room(self, **terms):
        return await self.redirect("POST", "/rooms/new/", terms)

    async def begin(self, path, **fields):
        await self.open_game(await self.redirect("POST", path, fields))

    async def open_game(self, url):
        """Load a new game's page and, as that page does, open a socket and follow the game."""
        self.url, self.version, self.number = url, 0, 1
        self.game = self.url.split("/")[2]
        await self.request("GET", self.url)
        if self.uses_socket:
            await self.reconnect()

    async def reconnect(self):
        if self.socket:
            self.socket.close()
        self.socket = await self.follow()

    async def follow(self, server=None):
        socket = await self.open_socket(server)
        socket.send(f'{{"game":"{self.game}","version":{self.version}}}')
        await socket.receive()
        return socket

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

    async def send(self, moves):
        text, last = ";".join(moves), self.number + len(moves) - 1
        if self.socket:
            self.socket.send(
                f'{{"game":"{self.game}","moves":"{text}","ages":"0","tab":"bench",'
                f'"number":{self.number},"version":{self.version}}}'
            )
            assert b'data-ack="%d"' % last in await self.socket.receive()
        else:
            fields = {"moves": text, "ages": 0, "tab": "bench"}
            fields |= {"number": self.number, "version": self.version}
            await self.request("POST", f"{self.url}moves/", fields, "HX-Request: true\r\n")
        self.number, self.version = last + 1, self.version + 1

    async def move(self):
        await self.send([self.moves.pop()])

    async def carry_on(self):
        if not self.moves:
            await self.take_up()


async def gather_players(server, number, *, uses_socket, first=0):
    """Half are signed in. Each is somewhere in a game, so that games end all through a run."""
    players = [Player(server, first + place, uses_socket=uses_socket) for place in range(number)]

    async def come_in(places):
        for place in places:
            await players[place].arrive(with_account=place % 2 == 0)
            await players[place].join_midway()
            players[place].hang_up()

    await asyncio.gather(*(come_in(range(door, number, 5)) for door in range(5)))
    return players
