"""A bot that only follows hints."""

from math import sqrt
from random import Random

from tqdm import tqdm

from games.engine.laying import Start
from games.engine.sizes import PRESETS
from games.solver.generation import lay
from games.solver.hints import hint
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
        wins += wins_by_hints(lay(EXPERT.grid, EXPERT.mine_count, 0, Start.SAFE, random), 0)
    low, high = wilson_interval(wins, games)
    yield (
        "Hint bot, expert from a safe corner, classic",
        f"{wins / games:.2%} of {games:,} (95% interval {low:.1%} to {high:.1%})",
    )


def wins_by_hints(layout, first):
    field = opened(layout, first)
    while not field.ended:
        for cell in next_by_hints(field.position):
            if not field.ended:
                field.apply(reveal(layout.grid, cell))
    return field.won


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
