"""One full room: a race of 200 on an expert board, with watchers on its screen page."""

import asyncio
import json
import re
from collections import defaultdict
from time import perf_counter

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.rules import Rules
from tests.benchmarks.load.players import SCHOOL, Player
from tests.benchmarks.load.processes import cpu_seconds
from tests.benchmarks.load.table import Row
from tests.benchmarks.load.traffic import crowd_p99, p99
from tests.hosting.databases import query

WATCHERS = 500
LEADERS = 20  # they get a head start, so that every screen shows them
HEAD_START = 30
CHECKERS = 25  # watchers who read their messages, to see how old the standings are

EXPERT, SAFE_CELLS = Grid(30, 16), 30 * 16 - 99


def attribute(name, message):
    return re.search(rb' data-%s="([^"]*)"' % name.encode(), message)[1].decode()


class Racer(Player):
    async def join(self, room, place):
        self.place, self.called_at = place, None
        await self.request("GET", room)
        if place % 2 == 0:
            await self.arrive(with_account=True)
        await self.request("POST", room + "join/", {"nickname": f"Guest number {place}"})
        await self.request("GET", room + "board/")
        self.socket = await self.open_socket()
        self.socket.send(json.dumps({"room": room.split("/")[2], "page": "game"}))
        self.member = int(attribute("you", await self.socket.receive()))
        self.socket.set_aside = self._hear_call
        self.socket.send(json.dumps({"call": "mine"}))

    def _hear_call(self, message):
        if b"<dialog" in message and self.called_at is None:
            self.called_at = perf_counter()
        return message.startswith(b"<div data-call")

    async def await_opening(self):
        """As the page does it: hear of the round, and follow its game."""
        while not attribute("play", message := await self.socket.receive()):
            pass
        self.game, self.number = attribute("play", message).split("/")[2], 1
        self.socket.set_aside = lambda message: (
            message.startswith(b"<div data-room") or self._hear_call(message)
        )
        self.socket.arrived.clear()
        self.socket.send(json.dumps({"game": self.game, "version": 0}))
        while attribute("status", patch := await self.socket.receive()) != "playing":
            pass
        self.version = int(attribute("version", patch))
        return perf_counter()

    async def move(self):
        """Each reveals one cell."""
        self.revealed += 1
        if self.place < LEADERS:
            self.reached.setdefault(100 * self.revealed // self.to_reveal, perf_counter())
        await super().move()


class Watcher(Player):
    async def watch(self, room, is_checker):
        self.bytes, self.seen = 0, defaultdict(dict) if is_checker else None
        self.socket = await self.open_socket()
        self.socket.set_aside = self._hear
        self.socket.send(json.dumps({"room": room.split("/")[2], "page": "screen"}))
        return self

    def _hear(self, message):
        self.bytes += len(message) + 4  # with the frame's header
        if self.seen is not None:
            rows = json.loads(re.search(rb"<i>(.*?)</i>", message)[1])["rows"]
            for member, _place, _name, _is_guest, _status, percent, *_ in rows:
                self.seen[member].setdefault(percent, perf_counter())
        return True


async def full_room(server, kind, member_class):
    """The host, the path and the members of an expert room, all waiting at the board."""
    host = await Player(server).arrive()
    room = await host.open_room(kind=kind, size="expert")
    members = [member_class(server, place) for place in range(SCHOOL)]
    for place, member in enumerate(members):
        await member.join(room, place)
    return host, room, members


async def _deal_moves(server, racers):
    ((bitmap, first),) = query(server, "SELECT bitmap, start_cell FROM games_board")
    layout = Layout.unpack(EXPERT, bytes(bitmap))
    field = Minefield.on(layout, Rules())
    opened = set(field.apply(Move(EXPERT.point(first), Action.REVEAL)))
    safe = [cell for cell in range(EXPERT.area) if not layout.mined[cell] and cell not in opened]
    moves = [f"{EXPERT.point(cell)} r" for cell in safe if layout.number(cell)]
    for racer in racers:
        racer.moves, racer.reached = racer.random.sample(moves, len(moves)), {}
        ahead = [racer.moves.pop() for _ in range(HEAD_START if racer.place < LEADERS else 1)]
        await racer.send(ahead)
        racer.revealed, racer.to_reveal = len(ahead), SAFE_CELLS - len(opened)


def _ages(leaders, checkers):
    """The ms from sending a move that changes a leader's figure to a watcher's seeing it."""
    return [
        1000
        * (min(at for shown, at in watcher.seen[racer.member].items() if shown >= percent) - sent)
        for racer in leaders
        for percent, sent in list(racer.reached.items())[1:]  # the first was reached before
        for watcher in checkers
    ]


async def race(stage):
    server, seconds = stage.server(), min(stage.seconds, 40)  # after which the moves run out
    host, room, racers = await full_room(server, "race", Racer)
    watchers = [await Watcher(server, n).watch(room, n < CHECKERS) for n in range(WATCHERS)]
    await asyncio.sleep(5)
    for watcher in watchers:
        watcher.bytes = 0

    openings = asyncio.gather(*(racer.await_opening() for racer in racers))
    await host.request("POST", room + "start/")
    started, arrivals = perf_counter(), await openings
    await _deal_moves(server, racers)

    async def measure():
        before = cpu_seconds(server)
        waits = await crowd_p99(racers, seconds)
        return *waits, (cpu_seconds(server) - before) / seconds

    waited, bare, cpu_with_many = await measure()
    received = max(watcher.bytes for watcher in watchers) / (perf_counter() - started) / 1000
    await asyncio.sleep(1)
    ages = _ages(racers[:LEADERS], watchers[:CHECKERS])
    for watcher in watchers[WATCHERS // 10 :]:
        watcher.socket.close()
    *_, cpu_with_few = await measure()

    name = f"p99 of moves, a race of {SCHOOL} with {WATCHERS} watchers"
    yield Row.timed(name, waited, "a bare request's", bare, 100)
    yield Row.timed(
        "The oldest standings that a watcher had", max(ages), "their p99", p99(ages), 500
    )
    spread = 1000 * (max(arrivals) - min(arrivals))
    yield Row.timed("From the first opening to the last", spread, "a bare request's p99", bare, 300)
    called = 1000 * (max(racer.called_at for racer in racers) - started)
    yield Row.timed("From the start to the last call", called, "a bare request's p99", bare, 500)
    ratio = cpu_with_many / cpu_with_few
    beside = f"{ratio:.2f}× with {WATCHERS // 10} ({cpu_with_few:.2f})"
    yield Row(
        f"Cores in use with {WATCHERS} watchers",
        f"{cpu_with_many:.2f}",
        beside,
        "≤ 10×",
        ratio <= 10,
    )
    yield Row("Sent to a watcher", f"{received:.1f} kB/s", "", "< 10 kB/s", received < 10)
