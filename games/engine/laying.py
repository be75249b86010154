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


def has_room_for_opening(grid: Grid, mine_count: int, first: int) -> bool:
    return mine_count <= grid.area - 1 - len(grid.neighbours(first))


def lay_mines(grid: Grid, mine_count: int, first: int, start: Start, random: Random) -> Layout:
    grid.check_mine_count(mine_count)
    if start is Start.NO_GUESS:
        raise ValueError("Chance alone cannot lay a no-guess board.")
    kept_clear = set() if start is Start.RANDOM else {first}
    if start is Start.OPENING and has_room_for_opening(grid, mine_count, first):
        kept_clear.update(grid.neighbours(first))
    candidates = [index for index in range(grid.area) if index not in kept_clear]
    return Layout.of(grid, random.sample(candidates, mine_count))
