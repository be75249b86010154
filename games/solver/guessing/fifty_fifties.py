"""Mines that can swap places with safe cells, so that no number will ever tell which is which."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from games.solver.bitboard import Bitboard, places
from games.solver.budget import Budget
from games.solver.frontier import Clue
from games.solver.guessing.enumeration import layouts_by_cell
from games.solver.guessing.forecast import Forecast
from games.solver.guessing.undecided import Undecided
from games.solver.sealed import look_alike

# A swap that needs more mines than this, its own included, is too unlikely to matter.
MOST_MINES = 4


class Swap(NamedTuple):
    """Two cells side by side or four in a square, in one of their two arrangements."""

    mines: frozenset[int]
    safe: frozenset[int]
    witnesses: frozenset[int]  # could tell the arrangements apart, unless all of them are mines


def is_fifty_fifty(component: Undecided, whole: Undecided, budget: Budget) -> bool:
    """Whether the two placements of a component look the same from every cell outside it."""
    mined = layouts_by_cell(component, budget)
    one = {cell for cell in component.cells if mined[cell] == 1}
    # No cell is proven safe here, so any other cell is a mine or a number that both fit.
    return look_alike(whole.grid, one, component.cells - one, lambda cell: cell not in whole.cells)


def threats(
    undecided: Undecided, near: Set[int], forecast: Forecast, budget: Budget
) -> Iterator[tuple[Swap, float]]:
    """The swaps that involve a cell of `near`, each with the share of layouts that it will cost.

    Of two layouts that differ by a swap, only one can be won. A guess at one of the swap's cells
    takes that loss along with its own risk, and a safe witness removes the threat.
    """
    for swap in _swaps(undecided, near):
        budget.spend(15)
        involved = any(cells & near for cells in swap)
        if involved and _fits_the_clues(undecided, swap.mines, swap.safe):
            yield swap, forecast.chance(swap.mines | swap.witnesses, swap.safe)


def _fits_the_clues(undecided: Undecided, mines: Set[int], safe: Set[int]) -> bool:
    def clues_at(cells: Set[int]) -> list[Clue]:
        return sorted(clue for cell in cells for clue in undecided.clues_at.get(cell, ()))

    return clues_at(mines) == clues_at(safe)


def _swaps(undecided: Undecided, near: Set[int]) -> Iterator[Swap]:
    board = Bitboard(undecided.grid)
    open_cells, down = board.of(undecided.cells), board.stride
    within_reach = board.around(board.around(board.of(near)))
    # Each shape is the offsets of its mines, its safe cells and its witnesses.
    shapes = [
        ([0], [1], [-1 - down, -1, -1 + down, 2 - down, 2, 2 + down]),
        ([0], [down], [-down - 1, -down, -down + 1, 2 * down - 1, 2 * down, 2 * down + 1]),
        ([0, down + 1], [1, down], [-down - 1, -down + 2, 2 * down - 1, 2 * down + 2]),
    ]

    def open_at(offset: int) -> int:
        return open_cells >> offset if offset > 0 else open_cells << -offset

    def cells_at(place: int, offsets: list[int]) -> frozenset[int]:
        found = (place + offset for offset in offsets if open_at(offset) >> place & 1)
        return frozenset(at // down * board.grid.width + at % down for at in found)

    for mines, safe, witnesses in shapes:
        starts = within_reach
        for offset in mines + safe:
            starts &= open_at(offset)
        # The starts with at least 0, 1, 2… witnesses, up to one more than is allowed.
        at_least = [starts] + [0] * (MOST_MINES - len(mines) + 1)
        for offset in witnesses:
            for count in reversed(range(1, len(at_least))):
                at_least[count] |= at_least[count - 1] & open_at(offset)
        for place in places(starts ^ at_least[-1]):
            yield Swap(cells_at(place, mines), cells_at(place, safe), cells_at(place, witnesses))
