"""Ending a full round, 200 members opening one page, the disk that rounds take, and idle rooms."""

import asyncio
import json
import struct
from pathlib import Path
from statistics import median
from time import perf_counter

from tests.benchmarks.load.greedy import HUGE_FIELDS, play_and_start_games
from tests.benchmarks.load.players import SCHOOL, Player, gather_players
from tests.benchmarks.load.processes import cpu_seconds
from tests.benchmarks.load.table import Row
from tests.hosting.databases import POSTGRESQL_URL, query, sqlite_file

HUGE = {**HUGE_FIELDS, "start": "safe"}
ROUNDS = 3
COUNTDOWN_SECONDS = 3
LIMIT_SECONDS = 600  # after which the limit on new games starts again
BYSTANDERS = 50
IDLE_ROOMS = 100
WAL_HEADER, FRAME_HEADER = 32, 24  # in bytes


class FullRoom:
    """A race of 200 behind one address, half of them signed in."""

    async def fill(self, server):
        self.server, self.host = server, await Player(server).arrive()
        self.url = await self.host.open_room(kind="race", size="expert", start="opening")
        self.members = [Player(server, seed) for seed in range(SCHOOL)]

        async def come_in(numbers):
            for number in numbers:
                member = await self.members[number].arrive(with_account=number % 2 == 0)
                await member.request("POST", self.url + "join/", {"nickname": f"Guest {number}"})

        await asyncio.gather(*(come_in(range(door, SCHOOL, 4)) for door in range(4)))
        return self

    async def play(self):
        """Start a round, in which each member marks a few cells and so is still playing."""
        await self.host.request("POST", self.url + "start/")
        await asyncio.sleep(COUNTDOWN_SECONDS)
        for member in self.members:
            member.url = await member.redirect("GET", self.url + "board/")
            member.number = member.version = 1
            await member.send([f"{x} 1 m" for x in range(1, 31)])

    async def end(self):
        """The ms that it took, and the number of commits."""
        before, started = _commits(self.server), perf_counter()
        await self.host.request("POST", self.url + "end/")
        ms = 1000 * (perf_counter() - started)
        assert query(self.server, "SELECT id FROM games_game WHERE due_at IS NOT NULL") == []
        after = _commits(self.server)
        return ms, after - before - 1 if POSTGRESQL_URL else len(after - before)


def _commits(server):
    """PostgreSQL's next transaction number, which this uses up, or the commits in SQLite's log."""
    if POSTGRESQL_URL:
        return query(server, "SELECT txid_current()")[0][0]
    with Path(f"{sqlite_file(server)}-wal").open("rb") as log:
        (page_size,) = struct.unpack(">8xI20x", log.read(WAL_HEADER))
        found = set()
        while len(frame := log.read(FRAME_HEADER + page_size)) > FRAME_HEADER:
            if any(frame[4:8]):  # only the last frame of a commit holds the database's size
                found.add(frame[:FRAME_HEADER])
        return found


def _database_bytes(server):
    if POSTGRESQL_URL:
        return query(server, "SELECT pg_database_size(current_database())")[0][0]
    return query(server, "PRAGMA page_count")[0][0] * query(server, "PRAGMA page_size")[0][0]


async def _ending(rooms):
    """Each version's rounds end in turn, so that a noisy moment falls on both."""
    ends = []
    for _ in range(ROUNDS):
        await asyncio.gather(*(room.play() for room in rooms))
        ends.append([await room.end() for room in rooms])
    ms, *other_ms = (median(ms for ms, _ in each) for each in zip(*ends, strict=True))
    commits, *other_commits = (max(n for _, n in each) for each in zip(*ends, strict=True))
    name = f"Ending a round of {SCHOOL}"
    if other_ms:
        beside = f"{ms / other_ms[0]:.2f}× the other version ({other_ms[0]:.0f} ms)"
        yield Row(name, f"{ms:.0f} ms", beside, "≤ 0.2×", ms <= 0.2 * other_ms[0])
    else:
        yield Row(name, f"{ms:.0f} ms", "", "< 150 ms", ms < 150)
    beside = f"The other version: {other_commits[0]}" if other_commits else ""
    yield Row("Its commits", str(commits), beside, "≤ 10", commits <= 10)


async def _all_at_once(room, seconds):
    """Another school plays and starts games, while every member opens the same page."""
    server = room.server
    players = await gather_players(server, BYSTANDERS, uses_socket=True, first=SCHOOL)
    starters = [await Player(server, SCHOOL + n, uses_socket=True).arrive() for n in range(2)]
    for name, route in (("the room's page", ""), ("the round's replay", f"rounds/{ROUNDS}/")):
        playing = asyncio.ensure_future(play_and_start_games(players, starters, seconds))
        await asyncio.sleep(0.5)
        started = perf_counter()
        await asyncio.gather(*(member.request("GET", room.url + route) for member in room.members))
        all_served = perf_counter() - started
        moves, new_game = await playing
        yield Row(
            f"p99 of others' moves, and their slowest New game, as {SCHOOL} members open {name}",
            f"{moves:.0f} ms; {new_game:.0f} ms",
            f"The last member had it after {all_served:.1f} s",
            "< 100 ms; < 500 ms",
            moves < 100 and new_game < 500 and all_served < seconds,
        )


async def _disk(room):
    """A host with a limit of its own starts and ends the largest rounds until it is refused."""
    server, host, rounds = room.server, room.members[0], 0
    ((number,),) = query(
        server, f"SELECT number FROM rooms_member WHERE name = '{host.name}' AND role = 'player'"
    )
    await room.host.request("POST", f"{room.url}players/{number}/host/")
    await host.request("POST", room.url + "terms/", HUGE)
    before = _database_bytes(server)
    try:
        while rounds < 100:
            await host.request("POST", room.url + "start/")
            await host.request("POST", room.url + "end/")
            rounds += 1
    except ConnectionError as refusal:
        if ": 429" not in str(refusal):
            raise
    an_hour = (_database_bytes(server) - before) / 1e6 * 3600 / LIMIT_SECONDS
    name = f"Disk that one host can fill with rounds of {SCHOOL} on 100 × 100"
    beside = f"Refused after {rounds} rounds"
    return Row(name, f"{an_hour:.0f} MB an hour", beside, "< 200 MB", an_hour < 200)


async def _idle(server, seconds):
    host, codes = await Player(server).arrive(), []
    for _ in range(IDLE_ROOMS):
        room = await host.open_room(kind="co-op", **HUGE)
        await host.request("POST", room + "join/", {"nickname": "Host"})
        await host.request("POST", room + "start/")
        codes.append(room.split("/")[2])
    sockets = [await Player(server).open_socket() for _ in codes]
    for code, socket in zip(codes, sockets, strict=True):
        socket.send(json.dumps({"room": code, "page": "screen"}))
    for socket in sockets:
        while b'data-status="playing"' not in await socket.receive():
            pass
    await asyncio.sleep(2)
    before = cpu_seconds(server)
    await asyncio.sleep(seconds)
    cores = (cpu_seconds(server) - before) / seconds
    assert not any(socket.is_lost for socket in sockets)
    name = f"Cores in use for {IDLE_ROOMS} idle co-op rooms of 100 × 100, each with a watcher"
    return Row(name, f"{cores:.3f}", "", "< 0.05", cores < 0.05)


async def rooms(stage):
    servers = [stage.server(), *([stage.other_server()] if stage.other else [])]
    full_rooms = [await FullRoom().fill(server) for server in servers]
    async for row in _ending(full_rooms):
        yield row
    async for row in _all_at_once(full_rooms[0], seconds=5):
        yield row
    yield await _disk(full_rooms[0])
    yield await _idle(stage.server(), seconds=10)
