"""The part of a position that logic has left open, which is all that a guess depends on."""

from collections import defaultdict
from collections.abc import Iterable, Set
from typing import Self

from games.engine.grid import Grid
from games.engine.position import Position
from games.solver.counting import components
from games.solver.frontier import Clue, settle
from games.solver.probabilities import Analysis


class Undecided:
    """Cells that may or may not be mines, the mines among them, and the clues that touch them."""

    def __init__(self, grid: Grid, cells: Iterable[int], mines: int, clues: list[Clue]) -> None:
        self.grid = grid
        self.cells = frozenset(cells)
        self.mines = mines
        self.clues = clues
        self.components = components(clues)
        self.clues_at = _by_cell(clues)
        self.interior = self.cells.difference(self.clues_at)  # the cells that touch no clue
        self._neighbours: dict[int, frozenset[int]] = {}

    @classmethod
    def of(cls, position: Position, analysis: Analysis) -> Self:
        """The analysis must be complete and have found no safe cell."""
        frontier, risk = settle(position), analysis.risk
        cells = [cell for cell in frontier.unknown if risk[cell] < 1]
        clues = []
        for clue in frontier.clues:
            if own := tuple([cell for cell in clue.cells if risk[cell] < 1]):
                clues.append(Clue(clue.cell, clue.need - len(clue.cells) + len(own), own))
        mines = frontier.mines_left - len(frontier.unknown) + len(cells)
        return cls(position.grid, cells, mines, _simplified(clues))

    def part(self, cells: Set[int], mines: int) -> "Undecided":
        """A subset of the cells. No clue may touch both it and the other cells."""
        clues = [clue for clue in self.clues if clue.cells[0] in cells]
        return Undecided(self.grid, cells, mines, clues)

    def neighbours(self, cell: int) -> frozenset[int]:
        if cell not in self._neighbours:
            self._neighbours[cell] = self.cells.intersection(self.grid.neighbours(cell))
        return self._neighbours[cell]

    def tells_nothing(self, cell: int, settled: Set[int] = frozenset()) -> bool:
        """Whether its number is plainly known already, once the `settled` cells are known too."""
        around = self.neighbours(cell) - settled
        if not around:
            return True
        return any(
            around == set(clue.cells).difference(settled, (cell,))
            for clue in self.clues_at.get(min(around), ())
        )


def _by_cell(clues: Iterable[Clue]) -> dict[int, list[Clue]]:
    clues_at = defaultdict(list)
    for clue in clues:
        for cell in clue.cells:
            clues_at[cell].append(clue)
    return dict(clues_at)


def _simplified(clues: list[Clue]) -> list[Clue]:
    """The same facts in smaller components: a clue that contains another keeps only the rest."""
    kept: list[Clue] = []
    starting_at = defaultdict[int, list[Clue]](list)
    for clue in sorted(clues, key=lambda clue: len(clue.cells)):
        need, cells = clue.need, set(clue.cells)
        for cell in clue.cells:
            for smaller in starting_at[cell]:
                if cells.issuperset(smaller.cells):
                    need -= smaller.need
                    cells.difference_update(smaller.cells)
        if cells:
            kept.append(Clue(clue.cell, need, tuple(sorted(cells))))
            starting_at[min(cells)].append(kept[-1])
    return kept
