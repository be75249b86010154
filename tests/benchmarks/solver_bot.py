"""A bot that only follows hints."""

from math import sqrt
from random import Random

from tqdm import tqdm

from games.engine.laying import Start
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.solver.generation import lay
from games.solver.hints import hint
from games.solver.luck import luck_of
from games.solver.probabilities import analyse
from tests.solver.positions import follow_hints, opened, reveal

EXPERT = PRESETS["expert"]


def no_guess_games(games=300):
    for name, (grid, mine_count, _) in PRESETS.items():
        random = Random(1)
        wins = guesses = 0
        for _ in tqdm(range(games), name, leave=False, disable=None):
            first = random.randrange(grid.area)
            field = opened(lay(grid, mine_count, first, Start.NO_GUESS, random), first)
            guesses += sum(advice.risk > 0 for _, advice in follow_hints(field))
            wins += field.won
        yield f"Hint bot, no-guess {name}", f"{wins} of {games} won, {guesses} guesses"


def ordinary_games(games=10_000):
    random = Random(1)
    wins = 0
    for _ in tqdm(range(games), "expert", leave=False, disable=None):
        wins += bool(wins_by_hints(lay(EXPERT.grid, EXPERT.mine_count, 0, Start.SAFE, random), 0))
    low, high = wilson_interval(wins, games)
    yield (
        "Hint bot, expert from a safe corner, classic",
        f"{wins / games:.2%} of {games:,} (95% interval {low:.1%} to {high:.1%})",
    )


def held_wins(wanted=10_000):
    for name, (grid, mine_count, _) in PRESETS.items():
        random, lucks = Random(2), []
        while len(lucks) < wanted:
            layout = lay(grid, mine_count, 0, Start.SAFE, random)
            if moves := wins_by_hints(layout, 0):
                lucks.append(luck_of(layout, Rules(1), moves))
        held, least = sum(luck.is_implausible for luck in lucks), min(luck.chance for luck in lucks)
        yield (
            f"Hint bot's {name} wins held as too lucky",
            f"{held} of {wanted:,} (the luckiest had a chance of {least:.2g})",
        )


def wins_by_hints(layout, first):
    """The moves, if they win."""
    field, moves = opened(layout, first), [reveal(layout.grid, first)]
    while not field.ended:
        for cell in next_by_hints(field.position):
            if not field.ended and field.apply(move := reveal(layout.grid, cell)):
                moves.append(move)
    return moves if field.won else None


def next_by_hints(position):
    """Every safe cell, or else the hint's guess: the outcome of following hints, reached sooner.

    Hints name a safe cell for as long as there is one, and the order in which safe cells are
    revealed does not change where they run out.
    """
    analysis = analyse(position)
    safe = [cell for cell, risk in analysis.risk.items() if risk == 0]
    return safe or [hint(position, analysis).cell]


def wilson_interval(wins, games, z=1.96):
    centre = (wins + z * z / 2) / (games + z * z)
    spread = z * sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return centre - spread, centre + spread
