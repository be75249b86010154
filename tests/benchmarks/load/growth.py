"""Whether a move costs more on a larger board, or later in a game."""

from statistics import median
from time import perf_counter

from tests.benchmarks.load.players import Player
from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.table import Row


async def _timed(awaitable):
    started = perf_counter()
    await awaitable
    return 1000 * (perf_counter() - started)


async def growth(stage):
    """One move at a time, on pairs of games in turn."""
    huge = script(0, 100, 100, 2062)  # as dense as expert
    server = stage.server(MINESWEEPER_RATE_LIMITS="off")
    players = [await Player(server, uses_socket=True).arrive() for _ in range(2)]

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
