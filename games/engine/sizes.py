"""The sizes on offer, and the bounds of those that the player chooses."""

from typing import NamedTuple

from games.engine.grid import MAX_SIDE, MIN_SIDE, Grid


class Preset(NamedTuple):
    grid: Grid
    mine_count: int
    min_ranked_bbbv: int  # a board with a lower 3BV is too easy to rank


class Bounds(NamedTuple):
    low: int
    high: int


PRESETS = {
    "small": Preset(Grid(8, 8), 10, 2),
    "medium": Preset(Grid(16, 16), 40, 30),
    "expert": Preset(Grid(30, 16), 99, 100),
}

CUSTOM_WIDTH = Bounds(8, 30)
CUSTOM_HEIGHT = Bounds(8, 24)
CUSTOM_MINES = Bounds(10, 668)
SQUARE_SIDE = Bounds(MIN_SIDE, MAX_SIDE)


def preset_of(grid: Grid, mine_count: int) -> str | None:
    return next((name for name, each in PRESETS.items() if each[:2] == (grid, mine_count)), None)


def custom_mines(grid: Grid) -> Bounds:
    return Bounds(CUSTOM_MINES.low, min(CUSTOM_MINES.high, grid.area - 1))


def square_mines(grid: Grid) -> Bounds:
    return Bounds(1, grid.area - 1)
