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


CLASSIC_PRESETS = {
    "small": Preset(Grid(8, 8), 10, 2),
    "medium": Preset(Grid(16, 16), 40, 30),
    "expert": Preset(Grid(30, 16), 99, 100),
}
# Evil is more than a shape: it is always a no-guess board of deep logic.
PRESETS = CLASSIC_PRESETS | {"evil": Preset(Grid(30, 20), 130, 130)}

CUSTOM_WIDTH = Bounds(8, 30)
CUSTOM_HEIGHT = Bounds(8, 24)
CUSTOM_MINES = Bounds(10, 668)
SQUARE_SIDE = Bounds(MIN_SIDE, MAX_SIDE)


def preset_of(grid: Grid, mine_count: int) -> str | None:
    """The preset that any board of this shape has."""
    names = (name for name, each in CLASSIC_PRESETS.items() if each[:2] == (grid, mine_count))
    return next(names, None)


def custom_mines(grid: Grid) -> Bounds:
    return Bounds(CUSTOM_MINES.low, min(CUSTOM_MINES.high, grid.area - 1))


def square_mines(grid: Grid) -> Bounds:
    return Bounds(1, grid.area - 1)
