"""Which numbers make a position impossible."""

from contextlib import suppress
from typing import NamedTuple

from games.engine.position import HIT, NUMBERS, UNREVEALED, Position
from games.solver.budget import Budget, OutOfBudgetError
from games.solver.counting import components
from games.solver.frontier import Clue
from games.solver.subsets import minimal_subset, possible_totals

STEPS = 300_000


class Conflict(NamedTuple):
    """Numbers that no layout fits. The list is minimal unless the budget ran out."""

    clues: list[int]
    needs_total: bool = False  # they can be met, but not with the board's total of mines


def conflict_in(position: Position) -> Conflict | None:
    """The conflict in an impossible position, or None if it is too complex to locate."""
    clues, budget = _all_clues(position), Budget(STEPS)
    for clue in clues:
        if not 0 <= clue.need <= len(clue.cells):
            return Conflict([clue.cell])
    clues = [clue for clue in clues if clue.cells]
    covered = sum(map(position.cells.count, UNREVEALED))
    hidden = position.mine_count - position.cells.count(HIT)

    def cannot_be_met(some: list[Clue]) -> bool:
        return not possible_totals(some, budget)

    def miss_the_total(some: list[Clue]) -> bool:
        interior = covered - len({cell for clue in some for cell in clue.cells})
        return not any(0 <= hidden - total <= interior for total in possible_totals(some, budget))

    with suppress(OutOfBudgetError):
        for part in sorted(components(clues), key=lambda part: len(part.clues)):
            if cannot_be_met(part.clues):
                return Conflict(
                    sorted(clue.cell for clue in minimal_subset(part.clues, cannot_be_met))
                )
        return Conflict(
            [clue.cell for clue in minimal_subset(clues, miss_the_total)], needs_total=True
        )
    return None


def _all_clues(position: Position) -> list[Clue]:
    """Unlike `read_clues`, this also reads the numbers that cannot be met."""
    cells, clues = position.cells, []
    for cell, shown in enumerate(cells):
        if shown in NUMBERS:
            around = position.grid.neighbours(cell)
            need = NUMBERS.index(shown) - sum(cells[other] == HIT for other in around)
            clues.append(Clue(cell, need, tuple(c for c in around if cells[c] in UNREVEALED)))
    return clues
