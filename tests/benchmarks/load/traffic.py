"""Many players at once. Each measurement yields rows of the table."""

import asyncio
import re
import sys
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from tests.benchmarks.load.players import SCHOOL, Player, gather_players
from tests.benchmarks.load.processes import cpu_seconds, megabytes
from tests.benchmarks.load.table import Row

CROWD = 1000
SECONDS_BETWEEN_MOVES = 0.5
FOLLOWERS = 20
FEWEST, STEP = 1000, 250  # players at first and added at a time, in the search for the limit
SOCKETS = 64  # that send without a break
ROUTINE_MOVES = 150  # for each of them, which is fewer than any scripted game has


def p99(waits):
    return quantiles(waits, n=100)[98]


async def _moves_a_second(players, seconds):
    started, made = perf_counter(), 0

    async def flat_out(player):
        nonlocal made
        while perf_counter() < started + seconds:
            await player.move()
            await player.carry_on()
            made += 1

    await asyncio.gather(*map(flat_out, players))
    return made / (perf_counter() - started)


async def throughput(stage):
    ours = stage.server(MINESWEEPER_RATE_LIMITS="off")
    ways = [(ours, True), (ours, False)]
    if stage.other:
        theirs = stage.other_server(MINESWEEPER_RATE_LIMITS="off")
        ways += [(theirs, True), (theirs, False)]
    crowds = [await gather_players(server, SOCKETS, uses_socket=way) for server, way in ways]
    rounds = [  # in turns, so that a noisy moment falls on all
        [await _moves_a_second(crowd, stage.seconds / 10) for crowd in crowds] for _ in range(10)
    ]
    rates = list(map(median, zip(*rounds, strict=True)))
    for place, (way, least) in enumerate((("the socket", 1.5), ("HTTP", 0.6))):
        name, rate = f"Moves a second over {way}", rates[place]
        if stage.other:
            yield Row.at_least(name, rate, "the other version", rates[place + 2], least)
        else:
            yield Row(name, f"{rate:,.0f}", f"{rate / rates[1]:.2f}× HTTP", "", True)


async def cpu_ms_for_each(server, actions):
    """Each action is repeated without a break, all of them at once."""

    async def repeat(action):
        for _ in range(ROUTINE_MOVES):
            await action()

    before = cpu_seconds(server)
    await asyncio.gather(*map(repeat, actions))
    return 1000 * (cpu_seconds(server) - before) / ROUTINE_MOVES / len(actions)


async def _routine_move_ms(players):
    for player in players:
        await player.take_up(skip=1)
    return await cpu_ms_for_each(players[0].server, [player.move for player in players])


async def move_cost(stage):
    """The server's CPU time for a move that neither begins nor ends a game."""
    servers = [stage.server(), *([stage.other_server()] if stage.other else [])]
    crowds = [await gather_players(server, SOCKETS, uses_socket=True) for server in servers]
    echo = stage.server(program=(sys.executable, str(Path(__file__).with_name("echo.py"))))
    await asyncio.sleep(2)  # until all its workers listen

    async def echo_once(socket):
        socket.send('{"game":"k3v9x0q2m7c1ab","moves":"9 9 r","ages":"0","tab":"bench","number":9}')
        await socket.receive()

    echoes = [partial(echo_once, await Player(echo).open_socket()) for _ in range(SOCKETS)]
    rounds = [
        [await cpu_ms_for_each(echo, echoes), *[await _routine_move_ms(each) for each in crowds]]
        for _ in range(9)
    ]
    bare, ours, *other = map(median, zip(*rounds, strict=True))
    beside = f"{ours / bare:.2f}× an echo ({bare:.3f} ms)"
    beside += "".join(f", {ours / ms:.2f}× the other version ({ms:.3f} ms)" for ms in other)
    yield Row("CPU time of a routine move", f"{ours:.3f} ms", beside, "≤ 4×", ours <= 4 * bare)


async def _steadily(action, every, seconds, offset, after=None):
    """Waits in ms, counted from when each was due, so that a stall cannot hide behind itself."""
    started, waits = perf_counter() + offset, []
    for turn in range(int(seconds / every)):
        due = started + turn * every
        await asyncio.sleep(due - perf_counter())
        await action()
        waits.append(1000 * (perf_counter() - due))
        if after:
            await after()
    return waits


async def crowd_p99(players, seconds):
    """Of the moves, and of a bare request that is made meanwhile."""
    every, prober = SECONDS_BETWEEN_MOVES, Player(players[0].server)
    bare, *runs = await asyncio.gather(
        _steadily(lambda: prober.request("GET", "/healthz"), 0.1, seconds, 0),
        *(
            _steadily(p.move, every, seconds, p.random.random() * every, p.carry_on)
            for p in players
        ),
    )
    return p99([wait for run in runs for wait in run]), p99(bare)


async def _heavy_visitors(server, name, seconds):
    """Each second one person signs in, one asks for a hint and one starts a no-guess game."""
    signer, learner, purist = [
        await Player(server, seed, uses_socket=True).arrive() for seed in range(3)
    ]

    async def ask():
        await learner.join_midway()
        await learner.request("POST", learner.url + "hint/", header="HX-Request: true\r\n")

    async def start():
        await purist.begin("/games/new/", size="expert", start="no-guess")
        await purist.send(["15 8 r"])

    actions = (lambda: signer.sign_in(name), ask, start)
    await asyncio.gather(*(_steadily(act, 1, seconds, n / 3) for n, act in enumerate(actions)))


async def _followed_from(elsewhere, player, seconds):
    """The ms from sending each move to its arrival at a follower on another server's process."""
    socket, waits = await player.follow(elsewhere), []

    async def move():
        sent = perf_counter()
        await player.move()
        while int(re.search(rb'data-version="(\d+)"', await socket.receive())[1]) < player.version:
            pass
        waits.append(1000 * (perf_counter() - sent))

    async def carry_on():
        nonlocal socket
        if not player.moves:
            await player.take_up()
            socket.close()
            socket = await player.follow(elsewhere)

    every = SECONDS_BETWEEN_MOVES
    await _steadily(move, every, seconds, player.random.random() * every, carry_on)
    socket.close()
    return waits


async def latency(stage):
    server, seconds = stage.server(), stage.seconds
    at_rest = megabytes(server)
    players = await gather_players(server, CROWD, uses_socket=True)
    plain, bare = await crowd_p99(players, seconds)
    name = f"p99, {CROWD:,} players at 2 moves a second"
    yield Row.timed(name, plain, "a bare request's", bare, 100)

    (mixed, bare), _ = await asyncio.gather(
        crowd_p99(players, seconds), _heavy_visitors(server, players[0].name, seconds)
    )
    name = "The same, with sign-ins, hints and no-guess starts"
    yield Row.timed(name, mixed, "a bare request's", bare, 250)

    peak = megabytes(server, "VmHWM")
    beside = f"{peak / at_rest:.2f}× at rest ({at_rest:.0f} MB)"
    yield Row("The whole server's peak memory", f"{peak:.0f} MB", beside, "< 400 MB", peak < 400)

    elsewhere = await asyncio.to_thread(stage.beside, server)
    for playing in (SCHOOL, CROWD):
        (_, bare), *runs = await asyncio.gather(
            crowd_p99(players[FOLLOWERS:playing], seconds),
            *(_followed_from(elsewhere, player, seconds) for player in players[:FOLLOWERS]),
        )
        name = f"p99, a move reaches a follower on another process, while {playing:,} play"
        yield Row.timed(name, p99([w for run in runs for w in run]), "a bare request's", bare, 100)


async def _most_players(server, seconds):
    players, held = [], 0
    for number in count(FEWEST, STEP):
        missing = number - len(players)
        players += await gather_players(server, missing, uses_socket=True, first=len(players))
        waited, _ = await crowd_p99(players, seconds)
        print(f"{number:,} players: p99 {waited:.0f} ms", file=sys.stderr)
        if waited < 100:
            held = number
        elif number > held + STEP:  # one failure alone can be the machine's
            break
    for player in players:
        player.socket.close()
    return held


async def capacity(stage):
    name, seconds = "Most players with p99 under 100 ms", stage.seconds / 3
    ours = await _most_players(stage.server(), seconds)
    if stage.other:
        theirs = await _most_players(stage.other_server(), seconds)
        yield Row.at_least(name, ours, "the other version", max(theirs, FEWEST - STEP), 1.6)
    else:
        yield Row(name, f"{ours:,}", "", "", True)


async def reconnections(stage):
    server = stage.server()
    players = await gather_players(server, 50, uses_socket=True)

    async def again(player, times):
        for _ in range(times):
            await player.reconnect()

    await asyncio.gather(*(again(player, 200) for player in players))  # caches and threads fill
    before = megabytes(server)
    await asyncio.gather(*(again(player, 1000) for player in players))
    after = megabytes(server)
    beside = f"{after / before:.3f}× before them ({before:.0f} MB)"
    name = "Memory after 50,000 reconnections"
    yield Row(name, f"{after:.0f} MB", beside, "≤ 1.02×", after <= 1.02 * before)
