"""A school plays and starts games, while one client at another address asks for all that it can."""

import asyncio
import json
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.position import NUMBERS, Position
from games.formats.maps import write_position
from games.formats.positions import read_positions
from games.formats.replays.reading import READER
from tests.benchmarks.load.players import SCHOOL, Player, gather_players
from tests.benchmarks.load.processes import cpu_seconds
from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.table import Row
from tests.benchmarks.load.traffic import _steadily, crowd_p99
from tests.benchmarks.load.uploads import expert_replays
from tests.hosting.databases import query
from tests.hosting.playing import eventually
from tests.replays.largest import LARGEST
from tests.servers import Caller

HUGE, HUGE_MINES = Grid(100, 100), 2000
HUGE_FIELDS = {"size": "square", "side": 100, "mines": HUGE_MINES}
RACERS, RACERS_MOVES = 4, 2000  # a longer game would count against the limit on moves read
TEMPORARY_MEGABYTES = 64  # for an address, in each worker
FORM = "application/x-www-form-urlencoded"
FILES = "multipart/form-data; boundary=edge"

_addresses = (f"198.51.100.{number}" for number in count(1))


class Greedy(Player):
    """Each has an address of its own, and opens a connection for each request."""

    def __init__(self, server):
        super().__init__(server)
        self.address, self.statuses = next(_addresses), Counter()

    async def start(self, path, length, content_type, method="POST", accept="text/html"):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        more = (
            f"X-CSRFToken: {self.cookies.get('csrftoken', '')}\r\nAccept: {accept}\r\n"
            f"Content-Type: {content_type}\r\nContent-Length: {length}\r\nConnection: close\r\n"
        )
        writer.write(self._head(method, path, more, self.server).encode())
        return reader, writer

    async def fetch(self, path, body=b"", content_type=FORM, accept="text/html"):
        method = "POST" if body else "GET"
        reader, writer = await self.start(path, len(body), content_type, method, accept)
        try:
            writer.write(body)
            reply = await reader.read()
        finally:
            writer.close()
        self.statuses[status := int(reply[9:12])] += 1
        assert status in (200, 302, 409, 429, 503), reply[:500]
        if status in (429, 503):
            await asyncio.sleep(1)
        return reply

    async def upload(self, *contents):
        part = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n%b\r\n'
        body = b"".join(part % content for content in contents) + b"--edge--\r\n"
        return await self.fetch("/replays/", body, FILES, "application/json")

    async def play_huge_game(self):
        game = script(0, 100, 100, HUGE_MINES)
        await self.take_up(game, skip=len(game.moves))
        return self


async def _again_and_again(times_at_once, action):
    async def repeat():
        while True:
            await action()

    await asyncio.gather(*(repeat() for _ in range(times_at_once)))


def _huge_position():
    """Scattered clues, which give the solver far more work than a game's openings do."""
    random = Random(0)
    layout = Layout.of(HUGE, random.sample(range(HUGE.area), HUGE_MINES))
    cells = "".join(
        "#" if mined or random.random() < 0.7 else NUMBERS[layout.number(cell)]
        for cell, mined in enumerate(layout.mined)
    )
    return write_position(Position(HUGE, HUGE_MINES, cells))


# Each of these prepares a greedy client, and returns it with what it then does until it is stopped.


async def analyses_and_uploads(server):
    client, form = await Greedy(server).arrive(), urlencode({"text": _huge_position()}).encode()
    largest_evf = LARGEST["EVF of movements"]()
    replays = [data for data, _video in expert_replays(10)] + [largest_evf]
    return client, lambda: asyncio.gather(
        _again_and_again(24, lambda: client.fetch("/analyse/", form)),
        _again_and_again(16, lambda: client.upload(*replays)),
    )


async def replays(server):
    client = await (await Greedy(server).arrive()).play_huge_game()
    await client.fetch(client.url + "replay/")  # which stores the review
    return client, lambda: _again_and_again(32, lambda: client.fetch(client.url + "replay/"))


async def game_pages(server):
    client = await (await Greedy(server).arrive()).play_huge_game()
    return client, lambda: _again_and_again(32, lambda: client.fetch(client.url))


async def round_pages(server):
    """It makes up a cookie for each request, so as to pass for many browsers."""
    client = await Greedy(server).arrive()
    room = await client.open_room(kind="race", start="safe", **HUGE_FIELDS)
    racers = [await Greedy(server).arrive() for _ in range(RACERS)]
    for number, racer in enumerate(racers):
        await racer.request("POST", room + "join/", {"nickname": f"Racer {number}"})
    await client.request("POST", room + "start/")
    state = partial(Caller(server).get, room + "state.json")
    await asyncio.to_thread(eventually, lambda: state().json()["status"] == "playing")
    for racer in racers:
        racer.url = await racer.redirect("GET", room + "board/")
        ((bitmap, racer.version),) = query(
            server,
            "SELECT bitmap, version FROM games_game JOIN games_board ON games_board.id = board_id "
            f"WHERE games_game.public_id = '{racer.url.split('/')[2]}'",
        )
        mined, racer.number = Layout.unpack(HUGE, bytes(bitmap)).mined, 1
        safe = [f"{HUGE.point(cell)} r" for cell in range(HUGE.area) if not mined[cell]]
        for start in range(1, RACERS_MOVES, 500):
            await racer.send(safe[start : min(start + 500, RACERS_MOVES)])
    await client.request("POST", room + "end/")

    def ask():
        client.cookies["sessionid"] = str(client.random.random())
        return client.fetch(room + "rounds/1/")

    return client, lambda: _again_and_again(32, ask)


async def downloads(server):
    client = await (await Greedy(server).arrive(with_account=True)).play_huge_game()
    await client.upload(*(data for data, _video in expert_replays(20)))
    return client, lambda: _again_and_again(16, lambda: client.fetch("/accounts/data.json"))


async def no_guess_starts(server):
    client = await Greedy(server).arrive()
    form = urlencode({**HUGE_FIELDS, "mines": 4000, "start": "no-guess"}).encode()

    async def start():
        game = re.search(rb"location: (\S+)", await client.fetch("/games/new/", form))[1].decode()
        await client.fetch(game + "moves/", b"moves=50+50+r", accept="*/*")

    return client, lambda: _again_and_again(16, start)


async def starts_over_sockets(server):
    client = await Greedy(server).arrive()
    message = json.dumps({"new": {"size": "expert", "start": "no-guess", "cell": "15 8"}})

    async def start_games():
        socket = await client.open_socket(path="/live/?format=json")
        try:
            while True:
                socket.send(message)
                client.statuses[json.loads(await socket.receive()).get("refused", 201)] += 1
        finally:
            socket.close()

    return client, lambda: _again_and_again(100, start_games)


async def slow_bodies(server):
    client, body = Greedy(server), bytes(30_000_000)

    async def trickle():
        reader, writer = await client.start("/replays/", len(body) + 1000, FILES)
        answer = asyncio.ensure_future(reader.read(12))
        try:
            for start in range(0, len(body), 100_000):
                if not (answer.done() or writer.is_closing()):
                    writer.write(body[start : start + 100_000])
                    await writer.drain()
            while not (await asyncio.wait([answer], timeout=5))[0]:
                writer.write(b".")
            client.statuses[answer.result()[9:].decode() or "cut off"] += 1
        except ConnectionError:
            client.statuses["cut off"] += 1
        finally:
            if not answer.cancel():
                answer.exception()  # or asyncio would log it
            writer.close()

    return client, lambda: asyncio.gather(*(trickle() for _ in range(30)))


GREEDY_CLIENTS = {
    "24 analyses of 100 × 100 and 16 uploads": analyses_and_uploads,
    "32 replays of 100 × 100": replays,
    "32 round pages of 100 × 100": round_pages,
    "32 game pages of 100 × 100": game_pages,
    "16 data downloads": downloads,
    "16 no-guess starts of 100 × 100": no_guess_starts,
    "100 sockets that start no-guess games": starts_over_sockets,
    "30 slow bodies of 30 MB": slow_bodies,
}


async def play_and_start_games(players, starters, seconds):
    """The p99 of moves, and the slowest New game with its page, socket and first reveal."""

    def starting(player, start, offset):
        async def new_game():
            await player.begin("/games/new/", size="expert", start=start)
            await player.send(["15 8 r"])

        return _steadily(new_game, 1, seconds, offset)

    (moves, _bare), *starts = await asyncio.gather(
        crowd_p99(players, seconds),
        starting(starters[0], "safe", 0),
        starting(starters[1], "no-guess", 0.5),
    )
    return moves, max(map(max, starts))


def _temporary_megabytes(server):
    """Of open files that have no name."""
    total = 0
    for file in (f for pid in server.process_ids() for f in Path(f"/proc/{pid}/fd").iterdir()):
        with suppress(OSError):
            total += (status := file.stat()).st_size * (status.st_nlink == 0)
    return total / 2**20


async def _puzzle_answers(server):
    pupils = [await Greedy(server).arrive() for _ in range(40)]
    for pupil in pupils:
        pupil.address, pupil.statuses = pupils[0].address, pupils[0].statuses
        pupil.url = await pupil.redirect("POST", "/puzzles/next/")
        (position,) = read_positions(Caller(server).get(pupil.url + "map.txt").text)
        pupil.answer = urlencode({"moves": f"{position.grid.point(position.cells.index('#'))} r"})
    await asyncio.gather(
        *(p.fetch(p.url + "answer/", p.answer.encode(), accept="application/json") for p in pupils)
    )
    answered = pupils[0].statuses[200]
    name = "40 puzzle answers at once from one address"
    return Row(name, f"{answered} answered", "", "40", answered == 40)


def _largest_files(server):
    results = Caller(server).upload(*(write() for write in LARGEST.values())).json()["results"]
    peak = max(
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
        for pid in server.process_ids()
        if f"{READER.megabytes})" in Path(f"/proc/{pid}/cmdline").read_text()
    )
    name = "The reader's peak memory, for valid files of 3.9 MB"
    read = sum(bool(result["game"]) for result in results)
    met = read == len(LARGEST) and peak < READER.megabytes
    beside = f"{read} of {len(LARGEST)} were read"
    return Row(name, f"{peak:.0f} MB", beside, f"< {READER.megabytes} MB", met)


async def greedy(stage):
    server, seconds = stage.server(), max(stage.seconds // 5, 2)
    clients = {name: await prepare(server) for name, prepare in GREEDY_CLIENTS.items()}
    yield await _puzzle_answers(server)
    yield _largest_files(server)
    players = await gather_players(server, SCHOOL, uses_socket=True)
    starters = [await Player(server, seed, uses_socket=True).arrive() for seed in range(2)]
    quiet = await play_and_start_games(players, starters, seconds)
    for name, (client, act) in clients.items():
        client.statuses.clear()
        acting = asyncio.ensure_future(act())
        moves, new_game = await play_and_start_games(players, starters, seconds)
        on_disk = _temporary_megabytes(server)
        acting.cancel()
        with suppress(asyncio.CancelledError):
            await acting
        answers = ", ".join(f"{times} × {status}" for status, times in client.statuses.items())
        yield Row(
            f"p99 of {SCHOOL} players' moves, and the slowest New game, beside {name}",
            f"{moves:.0f} ms; {new_game:.0f} ms",
            f"Alone: {quiet[0]:.0f} ms; {quiet[1]:.0f} ms. It got {answers or 'no answer yet'}",
            "< 100 ms; < 500 ms",
            moves < 100 and new_game < 500,
        )
        await _until_idle(server)
    most = stage.workers * TEMPORARY_MEGABYTES
    name = "Those bodies in the temporary folder"
    yield Row(name, f"{on_disk:.0f} MB", "", f"≤ {most:.0f} MB", on_disk <= most)


async def _until_idle(server):
    """What a client has posted is still done after it has left, and must not fall on the next."""
    for _ in range(60):
        before = cpu_seconds(server)
        await asyncio.sleep(0.5)
        if cpu_seconds(server) - before < 0.1:
            return
