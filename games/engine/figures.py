"""Percentages, and 3BV: the fewest reveals that clear a board without a chord."""

import math
from typing import NamedTuple

from games.engine.layout import Layout
from games.engine.position import UNREVEALED


class Bbbv(NamedTuple):
    total: int
    solved: int


def bbbv(layout: Layout, cells: str | None = None) -> Bbbv:
    """The board's 3BV, and how much of it a position's `cells` have solved.

    An opening is solved once all its blank cells are revealed.
    """
    units = _units(layout)
    if cells is None:
        return Bbbv(len(units), 0)
    solved = sum(all(cells[index] not in UNREVEALED for index in unit) for unit in units)
    return Bbbv(len(units), solved)


def _units(layout: Layout) -> list[list[int]]:
    """Each opening's blank cells, then each number that touches no blank."""
    grid = layout.grid
    not_blank = bytearray(layout.mined)
    for mine in layout.mines:
        for cell in grid.neighbours(mine):
            not_blank[cell] = 1
    counted = bytearray(layout.mined)
    units = []
    for seed in range(grid.area):
        if not_blank[seed] or counted[seed]:
            continue
        counted[seed] = 1
        opening = [seed]
        for blank in opening:
            for cell in grid.neighbours(blank):
                if not counted[cell]:
                    counted[cell] = 1
                    if not not_blank[cell]:
                        opening.append(cell)
        units.append(opening)
    return units + [[index] for index in range(grid.area) if not counted[index]]


def percentage(share: float, places: int = 0) -> float:
    """The site's one rounding: a half goes up, so one in eight is 13%."""
    scale: int = 10**places
    return math.floor(round(100 * scale * share, 6) + 0.5) / scale
