"""The measurements that need no browser. Each yields rows of the table."""

import asyncio
import re
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from tests.benchmarks.load.players import Player, gather_players
from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.table import Row

CLUB = 200
SECONDS_BETWEEN_MOVES = 0.5


async def _timed(awaitable):
    started = perf_counter()
    await awaitable
    return 1000 * (perf_counter() - started)


async def _moves_a_second(players, route, seconds):
    for player in players:
        await player.prepare_next_game()  # so that only moves are timed, winning ones too
    started, made = perf_counter(), 0

    async def flat_out(player):
        nonlocal made
        while perf_counter() < started + seconds:
            await player.move(route)
            await player.carry_on()
            made += 1

    await asyncio.gather(*map(flat_out, players))
    return made / (perf_counter() - started)


async def throughput(server, seconds):
    for who in ("guests", "accounts"):
        # A crowd for each view, because each leaves its games in a state of its own.
        crowds = {
            route: await gather_players(server, 16, lambda _, who=who: who == "accounts")
            for route in ("floor", "moves", "baseline")
        }
        rounds = [  # in turns, so that a noisy moment falls on all three
            [await _moves_a_second(crowd, route, seconds / 30) for route, crowd in crowds.items()]
            for _ in range(10)
        ]
        floor, ours, baseline = map(median, zip(*rounds, strict=True))
        for name, other, least in (("floor", floor, 0.6), ("baseline", baseline, 5)):
            ratio, met = f"{ours / other:.2f}× the {name} ({other:.0f})", ours >= least * other
            yield Row(f"Moves a second, {who}", f"{ours:.0f}", ratio, f"≥ {least}×", met)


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


async def _club_p99(players, route, seconds):
    every = SECONDS_BETWEEN_MOVES
    runs = (
        _steadily(lambda p=p: p.move(route), every, seconds, p.random.random() * every, p.carry_on)
        for p in players
    )
    waits = [wait for run in await asyncio.gather(*runs) for wait in run]
    return quantiles(waits, n=100)[98]


async def _heavy_visitors(server, name, seconds):
    """Each second one person signs in, one asks for a hint and one starts a no-guess game."""
    signer, learner, purist = [await Player(server, seed).arrive() for seed in range(3)]

    async def ask():
        await learner.join_midway()
        await learner.request("POST", learner.url + "hint/", header="HX-Request: true\r\n")

    async def start():
        await purist.begin("/games/new/", size="expert", start="no-guess")
        await purist.request("GET", purist.url)
        await purist.send(["15 8 r"])

    actions = (lambda: signer.sign_in(name), ask, start)
    await asyncio.gather(*(_steadily(act, 1, seconds, n / 3) for n, act in enumerate(actions)))


def _club(server):
    return gather_players(server, CLUB, lambda place: place % 2 == 0)


async def latency(server, seconds):
    floor = await _club_p99(await _club(server), "floor", seconds)
    players = await _club(server)
    plain = await _club_p99(players, "moves", seconds)
    mixed, _ = await asyncio.gather(
        _club_p99(players, "moves", seconds), _heavy_visitors(server, players[0].name, seconds)
    )
    for name, p99, most in [
        (f"p99, {CLUB} players at 2 moves a second", plain, 100),
        ("The same, with sign-ins, hints and no-guess starts", mixed, 250),
    ]:
        yield Row.timed(name, p99, "the floor", floor, most)


async def growth(server, _seconds):
    """One request at a time, on pairs of games in turn."""
    huge = script(0, 100, 100, 2062)  # as dense as expert
    players = [await Player(server).arrive() for _ in range(2)]

    async def medians(games, skips, rounds, length):
        times = ([], [])
        for turn in range(rounds):
            # Each player's connection keeps to one worker, so they swap games, and who goes first.
            sides = list(zip(games, skips, times, strict=True))[:: 1 if turn % 2 else -1]
            for player, (game, skip, _) in zip(players, sides, strict=True):
                await player.take_up(game, skip)
            for _ in range(length):
                for player, (_, _, found) in zip(players, sides, strict=True):
                    found.append(await _timed(player.move()))
        return map(median, times)

    large, expert = await medians((huge, None), (1, 1), rounds=6, length=150)
    ratio = f"{large / expert:.2f}× expert ({expert:.2f} ms)"
    yield Row("A move on 100 × 100", f"{large:.2f} ms", ratio, "≤ 2×", large <= 2 * expert)

    # The same marks on the same position, so that only the number of the move differs.
    long_game = script(0)._replace(moves=[script(0).moves[0], *["1 1 m"] * 1010])
    late, early = await medians((long_game, long_game), (994, 4), rounds=100, length=10)
    ratio = f"{late / early:.2f}× move 10 ({early:.2f} ms)"
    yield Row("Move 1,000", f"{late:.2f} ms", ratio, "≤ 1.00×", round(late / early, 2) <= 1)


def _peak_megabytes(server):
    """The most that any of the server's processes has held. Needs Linux."""
    statuses = (Path(f"/proc/{each}/status").read_text() for each in server.process_ids())
    return max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6


async def soak(server, seconds):
    before, seconds = _peak_megabytes(server), 10 * seconds
    players = await _club(server)
    await asyncio.gather(
        _club_p99(players, "moves", seconds), _heavy_visitors(server, players[0].name, seconds)
    )
    peak = _peak_megabytes(server)
    ratio = f"{peak / before:.2f}× at the start ({before:.0f} MB)"
    yield Row(f"A worker's peak in {seconds} s", f"{peak:.0f} MB", ratio, "< 100 MB", peak < 100)
