"""Counting with a subset of the clues, and finding a minimal subset."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from games.solver.budget import Budget, OutOfBudgetError
from games.solver.counting import Tally, components
from games.solver.frontier import Clue

_Item = TypeVar("_Item")


def possible_totals(clues: list[Clue], budget: Budget) -> set[int]:
    """How many mines there can be around the clues. Empty if nothing fits."""
    budget.spend(15 * len(clues) + 1)
    if not all(0 <= clue.need <= len(clue.cells) for clue in clues):
        return set()
    totals = {0}
    for part in components(clues):
        more = Tally(part, budget).totals
        budget.spend(len(totals) * len(more) // 10)
        totals = {so_far + total for so_far in totals for total in more}
    return totals


def minimal_subset(items: list[_Item], suffice: Callable[[list[_Item]], bool]) -> list[_Item]:
    """Drop each item that is not needed, last first. Stops early if the budget runs out."""
    with suppress(OutOfBudgetError):
        for place in reversed(range(len(items))):
            fewer = items[:place] + items[place + 1 :]
            if suffice(fewer):
                items = fewer
    return items
