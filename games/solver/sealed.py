"""Sealed 50/50s: two placements of mines that nothing on the board can ever tell apart.

The cells of such a 50/50 each have a risk of exactly a half, and knowing one of them settles the
rest. So taking one to be safe gives the first placement, and its opposite is the second. They are
sealed if they hold the same number of mines, in all and around each cell that may show a number.
"""

from collections import Counter
from collections.abc import Callable, Set

from games.engine.grid import Grid
from games.engine.position import HIT, Position
from games.solver.budget import OutOfBudgetError
from games.solver.probabilities import Analysis, Reanalyse


def look_alike(
    grid: Grid, one: Set[int], other: Set[int], hides_number: Callable[[int], bool]
) -> bool:
    """Whether two placements give the same number on every other cell that can still show one."""
    seen = Counter(witness for mine in one for witness in grid.neighbours(mine))
    seen.subtract(witness for mine in other for witness in grid.neighbours(mine))
    return len(one) == len(other) and all(
        cell in one or cell in other or hides_number(cell) for cell in seen if seen[cell]
    )


def sealed_with(
    position: Position, cell: int, analysis: Analysis, reanalyse: Reanalyse
) -> frozenset[int]:
    """The cells of the sealed 50/50 that a cell is in, or none. The analysis must be complete.

    Raises `OutOfBudgetError` if a bound on work leaves that undecided.
    """
    grid, risk = position.grid, analysis.risk

    def is_mine(other: int) -> bool:
        return position.cells[other] == HIT or risk.get(other) == 1

    def is_even(other: int) -> bool:
        return risk.get(other) == 0.5

    def could_tell(witness: int) -> bool:
        """Whether this neighbour's number would tell the two placements apart."""
        is_outside = not (is_mine(witness) or is_even(witness))
        return is_outside and sum(map(is_even, grid.neighbours(witness))) == 1

    # Most cells fail here, which saves counting a second time.
    if not is_even(cell) or any(map(could_tell, grid.neighbours(cell))):
        return frozenset()
    after = reanalyse([cell])
    if not (after and after.complete):
        raise OutOfBudgetError
    even = list(filter(is_even, risk))
    mines, safe = ({other for other in even if after.risk[other] == sure} for sure in (1, 0))
    return frozenset(mines | safe) if look_alike(grid, mines, safe, is_mine) else frozenset()
