"""Percentages, and 3BV: the fewest reveals that clear a board without a chord."""

import math
from functools import lru_cache
from typing import NamedTuple

from games.engine.layout import Layout
from games.engine.position import UNREVEALED

_UNREVEALED_DIGITS = bytes(ord("1" if chr(code) in UNREVEALED else "0") for code in range(256))


class Bbbv(NamedTuple):
    total: int
    solved: int


def bbbv(layout: Layout, cells: str | None = None) -> Bbbv:
    """The board's 3BV, and how much of it a position's `cells` have solved.

    An opening is solved once all its blank cells are revealed.
    """
    openings, numbers = _units(layout)
    total = len(openings) + numbers.bit_count()
    if cells is None:
        return Bbbv(total, 0)
    unrevealed = int(cells.encode().translate(_UNREVEALED_DIGITS), 2)
    unsolved = sum(bool(opening & unrevealed) for opening in openings)
    return Bbbv(total, total - unsolved - (numbers & unrevealed).bit_count())


@lru_cache(maxsize=4)  # a round's games, and a replay's moves, all ask about one layout
def _units(layout: Layout) -> tuple[tuple[int, ...], int]:
    """Each opening's blank cells, and all the numbers that touch no blank.

    A set of cells is an integer with one bit for each cell, so a few shifts find its neighbours.
    """
    width, height = layout.grid.width, layout.grid.height
    board = (1 << layout.grid.area) - 1
    has_left = int(("0" + "1" * (width - 1)) * height, 2)
    has_right = has_left << 1

    def with_neighbours(cells: int) -> int:
        rows = cells | (cells & has_left) << 1 | (cells & has_right) >> 1
        return (rows | rows << width | rows >> width) & board

    mines = int.from_bytes(layout.pack()) >> -layout.grid.area % 8
    blanks = board & ~with_neighbours(mines)
    numbers = board & ~mines & ~with_neighbours(blanks)
    openings = []
    while blanks:
        opening = blanks & -blanks  # the lowest bit
        while (grown := with_neighbours(opening) & blanks) != opening:
            opening = grown
        openings.append(opening)
        blanks ^= opening
    return tuple(openings), numbers


def percentage(share: float, places: int = 0) -> float:
    """The site's one rounding: a half goes up, so one in eight is 13%."""
    scale: int = 10**places
    return math.floor(round(100 * scale * share, 6) + 0.5) / scale
