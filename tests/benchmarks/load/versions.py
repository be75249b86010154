"""The cost of a move here and in another checkout, measured in turns."""

from pathlib import Path
from statistics import median
from time import perf_counter

from tests.benchmarks.load.players import Player
from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.table import Row

GAMES = 40


def _cpu_ms(server):
    """What the server's processes have used so far. Needs Linux."""
    tasks = (task for pid in server.process_ids() for task in Path(f"/proc/{pid}/task").iterdir())
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6


async def _play(players, game, waits, spent):
    """One whole game on each server, a move at a time, so that a noisy moment falls on both."""
    for player in players:
        await player.take_up(game)
    before = {player: _cpu_ms(player.server) for player in players}
    for turn in range(len(game.moves)):
        for player in players[:: 1 if turn % 2 else -1]:
            started = perf_counter()
            await player.move()
            waits[player].append(1000 * (perf_counter() - started))
    for player in players:
        spent[player].append((_cpu_ms(player.server) - before[player]) / len(game.moves))


async def beside_other_version(server, other):
    for who in ("guests", "accounts"):
        players = [await Player(each).arrive(who == "accounts") for each in (server, other)]
        waits, spent = ({player: [] for player in players} for _ in range(2))
        for seed in range(GAMES):
            await _play(players, script(seed), waits, spent)
        for name, found in (("A move's wait", waits), ("A move's CPU time", spent)):
            ours, theirs = (median(found[player]) for player in players)
            ratio = f"{ours / theirs:.2f}× the other version ({theirs:.3f} ms)"
            yield Row(f"{name}, {who}", f"{ours:.3f} ms", ratio, "≤ 1×", ours <= theirs)
