"""One full room that plays one expert board together."""

import asyncio
import json

from games.engine.layout import Layout
from tests.benchmarks.load.players import SCHOOL
from tests.benchmarks.load.processes import cpu_seconds
from tests.benchmarks.load.race import EXPERT, Racer, attribute, full_room
from tests.benchmarks.load.table import Row
from tests.benchmarks.load.traffic import crowd_p99
from tests.hosting.databases import query


class Partner(Racer):
    """Marks and unmarks mines, so that every move changes the board and none ends the game."""

    def begin_marking(self, mines):
        self.mines, self.last_patch, set_aside = mines, b"", self.socket.set_aside

        def is_news(message):
            if message.startswith(b'<div id="game"'):
                self.last_patch = message
                return b"data-ack" not in message
            return set_aside(message)

        self.socket.set_aside = is_news

    async def move(self):
        fields = {"game": self.game, "moves": f"{self.random.choice(self.mines)} m", "ages": "0"}
        fields |= {"tab": "bench", "number": self.number, "version": self.version}
        if self.last_patch:
            fields |= {name: attribute(name, self.last_patch) for name in ("version", "stamp")}
        self.socket.send(json.dumps(fields))
        assert attribute("ack", await self.socket.receive()) == str(self.number)
        self.number += 1

    async def carry_on(self):
        pass


async def co_op(stage):
    server, seconds = stage.server(), min(stage.seconds, 60)  # a game holds only so many moves
    host, room, partners = await full_room(server, "co-op", Partner)
    openings = asyncio.gather(*(partner.await_opening() for partner in partners))
    await host.request("POST", room + "start/")
    await openings
    ((bitmap,),) = query(server, "SELECT bitmap FROM games_board")
    for partner in partners:
        partner.begin_marking(list(map(EXPERT.point, Layout.unpack(EXPERT, bytes(bitmap)).mines)))
    before = cpu_seconds(server)
    waited, bare = await crowd_p99(partners, seconds)
    cores = (cpu_seconds(server) - before) / seconds
    yield Row.timed(f"p99 of moves, co-op of {SCHOOL}", waited, "a bare request's", bare, 100)
    yield Row("Cores in use for that", f"{cores:.2f}", "", "", True)
