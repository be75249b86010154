"""The solver on the worst inputs that we know how to make."""

import tracemalloc
from contextlib import suppress
from random import Random
from time import process_time

from games.engine.grid import Grid
from games.engine.laying import Start
from games.engine.minefield import Minefield
from games.engine.rules import Rules
from games.solver.errors import NoBoardError, NothingToRevealError
from games.solver.generation import lay, lay_no_guess, most_no_guess_mines
from games.solver.hints import hint
from games.solver.probabilities import analyse
from games.solver.review import Verdict, review
from tests.solver.positions import random_layout, reveal, scattered, showing, without_easy_cells

LARGEST = Grid(100, 100)


def cpu_seconds(function, *arguments):
    started = process_time()
    with suppress(NoBoardError, NothingToRevealError):
        function(*arguments)
    return process_time() - started


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    cpu_seconds(function, *arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def tangled_positions():
    random = Random(1)
    for mine_count in (1000, 2000, 3500, 5000):
        layout = random_layout(LARGEST, mine_count, random)
        for share in (0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9):
            yield layout, scattered(layout, share, random)
        for across, down in ((2, 2), (1, 2), (1, 3), (2, 3), (2, 4), (1, 100), (2, 100)):
            lattice = (y * 100 + x for y in range(1, 100, down) for x in range(0, 100, across))
            yield layout, showing(layout, [cell for cell in lattice if not layout.mined[cell]])


def worst_positions():
    positions = []
    for layout, position in tangled_positions():
        positions += [position, without_easy_cells(layout, position)]
    for function in (analyse, hint):
        seconds = {position: cpu_seconds(function, position) for position in positions}
        # Tracing memory is slow, and the most work leaves the most behind.
        slowest = sorted(positions, key=seconds.get)[-5:]
        memory = max(peak_megabytes(function, position) for position in slowest)
        yield (
            f"`{function.__name__}`, worst of {len(positions)} tangled 100 × 100 positions",
            f"{max(seconds.values()):.2f} s, {memory:.0f} MB",
        )


def worst_boards():
    cases = [(Grid(30, 24), count) for count in (200, 300, 400, 500, 668)]
    cases += [(LARGEST, count) for count in (1, 1200, 2000, 3000, 4000, 6000, 9000, 9991)]
    cases += [(Grid(8, 8), 40), (Grid(8, 8), 54), (Grid(2, 100), 61), (Grid(50, 50), 1500)]
    seconds = {
        (grid, count): max(
            cpu_seconds(lay_no_guess, grid, count, grid.area // 2 + grid.width // 2, Random(seed))
            for seed in range(3)
        )
        for grid, count in cases
    }
    for grid, count in ((Grid(30, 24), 200), (Grid(30, 24), 668), (LARGEST, 2000)):
        name = f"{grid.width} × {grid.height} / {count}"
        yield f"No-guess board or refusal, {name}", f"{seconds[grid, count] * 1000:.0f} ms"
    yield (
        f"No-guess board or refusal, worst of {len(cases)} sizes",
        f"{max(seconds.values()):.2f} s",
    )


def densest_boards():
    random = Random(1)
    grids = [(Grid(side, side), 100) for side in (4, 5, 6, 8, 12, 16, 24)]
    grids += [(Grid(30, 8), 100), (Grid(8, 24), 100), (Grid(30, 16), 100), (Grid(30, 24), 100)]
    grids += [(Grid(side, side), 30) for side in (40, 60, 80, 100)]
    tries = refusals = 0
    for grid, count in grids:
        for _ in range(count):
            tries += 1
            try:
                lay_no_guess(grid, most_no_guess_mines(grid), random.randrange(grid.area), random)
            except NoBoardError:
                refusals += 1
    yield "No-guess refusals at the most mines offered", f"{refusals} of {tries:,}"


def largest_reviews():
    random = Random(1)
    layout = lay(LARGEST, 2000, 5050, Start.NO_GUESS, random)
    safe = [cell for cell, mined in enumerate(layout.mined) if not mined]
    games = {"played by logic": _by_logic(layout, 5050)}
    games["of lucky guesses"] = random.sample(safe, len(safe))
    for name, cells in games.items():
        started = process_time()
        moves = review(layout, Rules(), [reveal(LARGEST, cell) for cell in cells], True).moves
        seconds = process_time() - started
        unknown = sum(move.verdict is Verdict.UNKNOWN for move in moves)
        yield (
            f"Review of a 100 × 100 game {name}",
            f"{seconds:.2f} s for {len(moves):,} moves, {unknown:,} unknown",
        )


def _by_logic(layout, first):
    field = Minefield.on(layout, Rules())
    played, safe = [], [first]
    while safe:
        played += [c for c in safe if not field.ended and field.apply(reveal(layout.grid, c))]
        safe = [cell for cell, risk in analyse(field.position).risk.items() if risk == 0]
    return played
