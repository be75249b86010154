"""The chance of a mine under each covered cell, every layout that fits being equally likely."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from sys import maxsize

from games.engine.position import Position
from games.phrases import ngettext
from games.solver.budget import Budget, OutOfBudgetError
from games.solver.counting import Component, Tally, components
from games.solver.errors import ContradictionError
from games.solver.frontier import Frontier, settle, unsatisfiable
from games.solver.pairs import settle_pairs
from games.solver.totals import combine_tallies

# These are limited by memory more than by time: each step can store a state of about 100 bytes.
EXACT_STEPS = 300_000
ESTIMATE_STEPS = 200_000

# Below this many clues, looking for pairs costs more than it saves.
_LONG_FRONTIER = 60
# An estimate stays this far from 0 and 1, so that it never looks like a proof.
_ESTIMATE_MARGIN = 0.01


@dataclass(frozen=True, slots=True)
class Analysis:
    """`risk` is exactly 0.0 or 1.0 only where proven. Unless `complete`, the rest are estimates."""

    risk: dict[int, float]
    complete: bool
    work: int = 0  # steps spent, for callers that bound a series of analyses

    @property
    def safe(self) -> list[int]:
        """The cells that are proven safe, in reader order."""
        return sorted(cell for cell, risk in self.risk.items() if risk == 0)


# Analyses a position again with some cells taken to be safe. None if no work is left for that.
Reanalyse = Callable[[Sequence[int]], Analysis | None]


def analyse(
    position: Position, assumed_safe: Collection[int] = (), steps: int = maxsize
) -> Analysis:
    """Each covered cell's risk. Marks are not trusted: a marked cell is just a covered one.

    `steps` can only tighten the bound on counting. Raises `ContradictionError` if no layout fits.
    """
    frontier, work = frontier_of(position, assumed_safe)
    parts = components(frontier.clues)
    budget = Budget(min(EXACT_STEPS, steps))
    try:
        risk = _exact_risks(position, frontier, parts, budget)
    except OutOfBudgetError:
        risk = None  # estimate after this block, so that the traceback releases the tallies
    complete = risk is not None
    if risk is None:
        work += budget.spent
        budget = Budget(min(ESTIMATE_STEPS, steps - budget.spent))
        risk = _estimated_risks(position, frontier, parts, budget)
    risk.update(dict.fromkeys(frontier.safe, 0.0))
    risk.update(dict.fromkeys(frontier.mines, 1.0))
    return Analysis(risk, complete, work + budget.spent)


def frontier_of(position: Position, assumed_safe: Collection[int]) -> tuple[Frontier, int]:
    """What is left to count once the quick rules have done their part, and the steps they took."""
    frontier = settle(position, assumed_safe)
    work = position.grid.area // 4 + 25 * len(frontier.clues)
    if len(frontier.clues) > _LONG_FRONTIER:
        frontier = settle_pairs(position.grid, frontier)
    if not 0 <= frontier.mines_left <= len(frontier.unknown):
        raise _wrong_total(position)
    return frontier, work


def _exact_risks(
    position: Position, frontier: Frontier, parts: list[Component], budget: Budget
) -> dict[int, float]:
    tallies = [_tally(position, part, budget) for part in parts]
    risks = combine_tallies(tallies, len(frontier.unknown), frontier.mines_left, budget)
    if risks is None:
        raise _wrong_total(position)
    risk = dict.fromkeys(frontier.unknown, risks.interior)
    risk.update(risks.beside_clues)
    return risk


def _estimated_risks(
    position: Position, frontier: Frontier, parts: list[Component], budget: Budget
) -> dict[int, float]:
    """Count each component alone, with the board's density standing in for its total."""
    density = frontier.mines_left / len(frontier.unknown)
    mine_odds = min(max(round(15 * density), 1), 14)
    counted: dict[int, float] = {}
    shares: dict[int, list[float]] = {}
    for part in sorted(parts, key=lambda part: len(part.groups)):
        try:
            _tally(position, part, budget, (mine_odds, 15 - mine_odds)).write_risks({0: 1}, counted)
        except OutOfBudgetError:
            for clue in part.clues:
                for cell in clue.cells:
                    shares.setdefault(cell, []).append(clue.need / len(clue.cells))
    risk = dict.fromkeys(frontier.unknown, _clamp_estimate(density))
    risk.update(counted)
    risk.update({cell: _clamp_estimate(sum(own) / len(own)) for cell, own in shares.items()})
    return risk


def _tally(
    position: Position, part: Component, budget: Budget, odds: tuple[int, int] | None = None
) -> Tally:
    tally = Tally(part, budget, odds)
    if not tally.totals:
        raise unsatisfiable(position.grid, part.clues[0].cell)
    return tally


def _clamp_estimate(estimate: float) -> float:
    return min(max(estimate, _ESTIMATE_MARGIN), 1 - _ESTIMATE_MARGIN)


def _wrong_total(position: Position) -> ContradictionError:
    return ContradictionError(
        ngettext(
            "This position is impossible: no layout with a total of %(count)s mine fits it.",
            "This position is impossible: no layout with a total of %(count)s mines fits it.",
            position.mine_count,
        )
    )
