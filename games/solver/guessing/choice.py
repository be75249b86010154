"""Choosing the guess that is likeliest to win the game, which is not always the safest."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from math import prod

from games.engine.position import MARKED, Position
from games.solver.budget import Budget, OutOfBudgetError
from games.solver.guessing.endgame import Solution, solve
from games.solver.guessing.fifty_fifties import is_fifty_fifty
from games.solver.guessing.forecast import Forecast
from games.solver.guessing.lookahead import Lookahead, ScoredGuess
from games.solver.guessing.undecided import Undecided
from games.solver.probabilities import Analysis

MOST_LAYOUTS = 1_000
SEARCH_STEPS = 50_000
LOOKAHEAD_STEPS = 30_000
# A larger board has more components to join for each outcome.
LOOKAHEAD_STEPS_FOR_A_CELL = 10


class Reason(Enum):
    """Why a guess is better than the safest cell."""

    WINS_MORE = auto()  # by exact search
    FIFTY_FIFTY = auto()  # it is in a 50/50 that no number can ever settle
    POCKET = auto()  # it is the best first move in an isolated region
    SAFEST_TELLS_NOTHING = auto()
    PROGRESS = auto()  # it is likelier to lead to a safe cell
    THREAT = auto()  # it does more about the 50/50s that may be forming
    NEXT_MOVES = auto()  # it leaves better choices


@dataclass(frozen=True, slots=True)
class SaferCell:
    """The safest cell, when a riskier one is the better guess, and the reason why."""

    cell: int
    reason: Reason
    # For WINS_MORE and PROGRESS: the guess's chance of that, and this cell's.
    chances: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Guess:
    cell: int
    win_chance: float | None = None  # with best play from here, if the search was exact
    safer_cell: SaferCell | None = None


def best_guess(position: Position, analysis: Analysis) -> Guess:
    """The best that can be found within the bounds, and at worst a cell of the lowest risk."""
    if analysis.complete and 0 < min(analysis.risk.values()) < 1:
        with suppress(OutOfBudgetError):
            chooser = _Chooser(position, analysis)
            guess = chooser.by_search() or chooser.unavoidable() or chooser.by_looking_ahead()
            if guess:
                return guess
    return Guess(safest_cell(position, analysis))


def safest_cell(position: Position, analysis: Analysis) -> int:
    """Ties go to the cell with the fewest undecided neighbours, whose number says the most."""
    risk = analysis.risk
    lowest = min(risk.values())

    def tie_break(cell: int) -> tuple[int, bool, int]:
        undecided = sum(0 < risk.get(other, 0) < 1 for other in position.grid.neighbours(cell))
        return undecided, position.cells[cell] == MARKED, cell

    return min((cell for cell in risk if risk[cell] == lowest), key=tie_break)


class _Chooser:
    def __init__(self, position: Position, analysis: Analysis) -> None:
        self._shown, self._risk = position.cells, analysis.risk
        self._search_budget = Budget(SEARCH_STEPS)
        self._budget = Budget(LOOKAHEAD_STEPS + LOOKAHEAD_STEPS_FOR_A_CELL * position.grid.area)
        self._whole = whole = Undecided.of(position, analysis)
        self._forecast = Forecast(whole, self._budget)
        self._cells = sorted(whole.cells, key=self._preference)
        # A pocket has a known number of mines and touches no other cell: it is a game of its own.
        self._pockets: list[Undecided] = []
        self._pocket_layouts = 1
        self._two_way: list[Undecided] = []
        for cells, mines, placements in self._forecast.fixed_components():
            self._budget.spend(10 * len(cells) + len(whole.clues) // 10)
            if placements == 2:
                self._two_way.append(whole.part(cells, mines))
            if placements <= MOST_LAYOUTS and all(whole.neighbours(c) <= cells for c in cells):
                self._pockets.append(whole.part(cells, mines))
                self._pocket_layouts *= placements

    def by_search(self) -> Guess | None:
        if not self._forecast.has_at_most(MOST_LAYOUTS * self._pocket_layouts):
            return None
        games, whole, safest = [*self._pockets], self._whole, self._cells[0]
        if rest := whole.cells.difference(*(pocket.cells for pocket in games)):
            games.append(whole.part(rest, whole.mines - sum(pocket.mines for pocket in games)))
        # The order of the games does not matter, so start with the one that has the safest cell.
        games.sort(key=lambda game: safest not in game.cells)
        try:
            first, *others = [self._solve(game, self._search_budget) for game in games]
        except OutOfBudgetError:
            return None
        layouts = first.layouts * prod(other.layouts for other in others)
        elsewhere = prod(other.wins for other in others)
        chances = first.wins * elsewhere / layouts, first.wins_by_first * elsewhere / layouts
        safer_cell = self._if_safer(first.cell, SaferCell(safest, Reason.WINS_MORE, chances))
        return Guess(first.cell, chances[0], safer_cell)

    def unavoidable(self) -> Guess | None:
        """A guess that must be made at some point. Making it now may reveal a useful number."""
        for part in self._two_way:
            if is_fifty_fifty(part, self._whole, self._budget):
                cell = min(part.cells, key=self._preference)
                return Guess(
                    cell, None, self._if_safer(cell, SaferCell(self._cells[0], Reason.FIFTY_FIFTY))
                )
        with suppress(OutOfBudgetError):
            for pocket in self._pockets:
                cell = self._solve(pocket, self._search_budget).cell
                return Guess(
                    cell, None, self._if_safer(cell, SaferCell(self._cells[0], Reason.POCKET))
                )
        return None

    def by_looking_ahead(self) -> Guess | None:
        lookahead = Lookahead(self._whole, self._risk, self._forecast, self._budget)
        scored_guesses: list[ScoredGuess] = []
        with suppress(OutOfBudgetError):
            for scored in lookahead.scored_guesses(self._cells):
                scored_guesses.append(scored)  # those found before the bound still count
        if not scored_guesses:
            return None
        scored_guesses.sort(key=lambda scored: (-scored.score, self._preference(scored.cell)))
        best = scored_guesses[0]
        safest = min(scored_guesses, key=lambda scored: self._risk[scored.cell])
        if self._risk[safest.cell] > self._risk[self._cells[0]]:
            safer_cell = SaferCell(self._cells[0], Reason.SAFEST_TELLS_NOTHING)
        else:
            safer_cell = _compare(best, safest)
        return Guess(best.cell, None, self._if_safer(best.cell, safer_cell))

    def _preference(self, cell: int) -> tuple[float, bool, int]:
        return self._risk[cell], self._shown[cell] == MARKED, cell

    def _solve(self, game: Undecided, budget: Budget) -> Solution:
        return solve(game, sorted(game.cells, key=self._preference), budget)

    def _if_safer(self, cell: int, safer_cell: SaferCell) -> SaferCell | None:
        return safer_cell if self._risk[safer_cell.cell] < self._risk[cell] else None


def _compare(best: ScoredGuess, safest: ScoredGuess) -> SaferCell:
    from_threats = best.from_threats - safest.from_threats
    if from_threats > best.outlook - safest.outlook:
        return SaferCell(safest.cell, Reason.THREAT)
    if best.progress > safest.progress + 0.01:
        return SaferCell(safest.cell, Reason.PROGRESS, (best.progress, safest.progress))
    return SaferCell(safest.cell, Reason.NEXT_MOVES)
