"""Best play among few layouts, by trying every line of play that could matter.

A set of layouts is an integer with a bit for each. All are equally likely, so the worth of a way
of playing is the number of layouts in which it wins.
"""

from collections.abc import Sequence
from typing import NamedTuple

from games.solver.budget import Budget, OutOfBudgetError
from games.solver.guessing.enumeration import layouts_by_cell
from games.solver.guessing.undecided import Undecided

# The search goes at most one level deeper for each cell, so this bounds its recursion.
_MOST_CELLS = 150

# The layouts in which a cell is safe, and the same split by the number that it shows.
_Cell = tuple[int, list[int]]


class Solution(NamedTuple):
    cell: int
    layouts: int
    wins: int
    wins_by_first: int  # if the first of the cells offered is played instead


def solve(undecided: Undecided, cells: Sequence[int], budget: Budget) -> Solution:
    """The earliest of `cells` that wins most often. They are all the cells, safest first."""
    if len(cells) > _MOST_CELLS:
        raise OutOfBudgetError
    mined = layouts_by_cell(undecided, budget)
    everything = 0
    for layouts in mined.values():
        everything |= layouts
    count = everything.bit_count()
    budget.spend(len(cells) * (15 + count // 200))
    options = [
        _split(everything ^ mined[cell], [mined[other] for other in undecided.neighbours(cell)])
        for cell in cells
    ]
    search = _Search(budget, count)
    best_cell = cells[0]
    first = most = search.wins_after(options[0][1], options, 0)
    tried = [options[0][0]]
    for cell, (safe, numbers) in zip(cells[1:], options[1:], strict=True):
        budget.spend(1 + len(tried) // 8)
        if safe.bit_count() <= most or _is_dominated(safe, tried):
            continue
        tried.append(safe)
        if (wins := search.wins_after(numbers, options, most)) > most:
            best_cell, most = cell, wins
    return Solution(best_cell, count, most, first)


def _split(safe: int, neighbours: list[int]) -> _Cell:
    by_number = [safe]
    for mined in neighbours:
        fewer = 0
        for number, layouts in enumerate(by_number):
            raised = layouts & mined
            by_number[number], fewer = layouts ^ raised | fewer, raised
        by_number.append(fewer)
    return safe, [layouts for layouts in by_number if layouts]


def _is_dominated(safe: int, others: list[int]) -> bool:
    """Whether another cell is safe in every layout in which this one is, and so dominates it."""
    return safe in map(safe.__and__, others)


class _Search:
    """A count of wins is exact if it is above `to_beat`. Otherwise it is only an upper bound."""

    def __init__(self, budget: Budget, layouts: int) -> None:
        self._budget = budget
        self._price = 8 + layouts // 250  # in sixteenths of a step, for each cell looked at
        self._exact: dict[int, int] = {}
        self._at_most: dict[int, int] = {}

    def wins_after(self, outcomes: list[int], cells: list[_Cell], to_beat: int) -> int:
        """The wins over sets of layouts that the player will be able to tell apart."""
        self._budget.spend(1 + len(outcomes))
        bounds = [self._at_most.get(layouts) or layouts.bit_count() for layouts in outcomes]
        wins = sum(bounds)
        for bound, layouts in sorted(zip(bounds, outcomes, strict=True), reverse=True):
            if wins <= to_beat or bound == 1:
                break
            wins -= bound
            wins += self._exact.get(layouts) or self._wins(layouts, cells, to_beat - wins)
        return wins

    def _wins(self, layouts: int, cells: list[_Cell], to_beat: int) -> int:
        self._budget.spend(4 + len(cells) * self._price // 16)
        # Skip a cell that can show only one number, since revealing it gives no information.
        free, risky, guesses = [], [], []
        for cell in cells:
            if safe := layouts & cell[0]:
                for number in cell[1]:
                    if shown := safe & number:
                        break
                if shown == safe:
                    continue
                if safe == layouts:
                    free.append(cell[1])
                else:
                    risky.append(cell)
                    guesses.append(safe)

        if free:
            wins = self.wins_after(self._told_apart(layouts, free), risky, to_beat)
        else:
            wins = self._wins_by_guessing(guesses, risky, to_beat)
        self._at_most[layouts] = wins
        if wins > to_beat:
            self._exact[layouts] = wins
        return wins

    def _told_apart(self, layouts: int, free: list[list[int]]) -> list[int]:
        parts = [layouts]
        for numbers in free:
            self._budget.spend(1 + len(parts) * self._price // 16)
            parts = [shown for part in parts for number in numbers if (shown := part & number)]
        return parts

    def _wins_by_guessing(self, guesses: list[int], cells: list[_Cell], to_beat: int) -> int:
        self._budget.spend(len(cells) * self._price // 32)
        survivals = [safe.bit_count() for safe in guesses]
        most = 1
        tried: list[int] = []
        for at in sorted(range(len(cells)), key=survivals.__getitem__, reverse=True):
            if survivals[at] <= max(most, to_beat):
                return max(most, survivals[at])
            if _is_dominated(guesses[at], tried):
                continue
            tried.append(guesses[at])
            outcomes = [shown for number in cells[at][1] if (shown := guesses[at] & number)]
            most = max(most, self.wins_after(outcomes, cells, max(most, to_beat)))
        return most
