"""Laying mines at the first reveal, uniformly among the layouts that the start allows."""

from enum import StrEnum
from random import Random

from games.engine.grid import Grid
from games.engine.layout import Layout


class Start(StrEnum):
    RANDOM = "random"
    SAFE = "safe"
    OPENING = "opening"
    NO_GUESS = "no-guess"  # needs the solver: see games.solver.generation
    # These two begin with an opening, and may move unseen mines: see games.solver.fairness.
    FAIR = "fair"
    STRICT = "strict"


FAIR_STARTS = (Start.FAIR, Start.STRICT)
OPENING_STARTS = (Start.OPENING, Start.NO_GUESS, *FAIR_STARTS)


class Logic(StrEnum):
    """The hardest reasoning that a no-guess board needs."""

    ANY = "any"
    SIMPLE = "simple"  # single numbers clear it
    PATTERNS = "patterns"  # they do not, but pairs of overlapping numbers do
    DEEP = "deep"  # pairs stop while a tenth or more of the safe cells are covered


class Ruling(StrEnum):
    """What a fair board did about a guess."""

    RESCUED = "rescued"  # it was forced and would have hit, so the mines moved away
    PUNISHED = "punished"  # it was needless, on a strict board, so a mine moved under it
    TANGLED = "tangled"  # it hit where the position was too tangled to count, so nothing moved


def has_room_for_opening(grid: Grid, mine_count: int, first: int) -> bool:
    return mine_count <= grid.area - 1 - len(grid.neighbours(first))


def most_mines_with_opening(grid: Grid) -> int:
    """The most mines that leave room for an opening, wherever the first cell is."""
    return grid.area - min(grid.width, 3) * min(grid.height, 3)


def lay_mines(grid: Grid, mine_count: int, first: int, start: Start, random: Random) -> Layout:
    grid.check_mine_count(mine_count)
    if start is Start.NO_GUESS:
        raise ValueError("Chance alone cannot lay a no-guess board.")
    kept_clear = set() if start is Start.RANDOM else {first}
    if start in OPENING_STARTS and has_room_for_opening(grid, mine_count, first):
        kept_clear.update(grid.neighbours(first))
    candidates = [index for index in range(grid.area) if index not in kept_clear]
    return Layout.of(grid, random.sample(candidates, mine_count))
