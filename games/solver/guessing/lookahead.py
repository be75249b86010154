"""Scoring guesses by what each number that they could show would leave for the next moves."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from math import log
from typing import NamedTuple

from games.solver.bitboard import Bitboard
from games.solver.budget import Budget
from games.solver.guessing.fifty_fifties import MOST_MINES, threats
from games.solver.guessing.forecast import Forecast, Outcome
from games.solver.guessing.undecided import Undecided

# These were fitted to simulated expert games, as docs/guessing.md describes.
_NEXT_RISK_WEIGHTS = (0.6, 0.3, 0.15)  # for the safest cell that is left, the second, the third
_BONUS_BY_SAFE_CELLS = (0.0, 0.012, 0.014, 0.014, 0.022)
_ENTROPY_WEIGHT = 0.017
_NEIGHBOUR_COST = 0.003
_INTERIOR_COST = 0.01
_THREAT_WEIGHT = 0.9
_LARGEST_THREAT_WEIGHT = 1.5  # the largest swaps that are counted stand in for those that are not
_SAFE_OR_FIFTY_FIFTY_BONUS = 0.07

_LEAST_RELATIVE_SAFETY = 0.88
_MOST_INTERIOR = 8
_SURE = 1 - 1e-12


class ScoredGuess(NamedTuple):
    cell: int
    score: float
    progress: float  # the chance that the cell is safe and that another is then safe too
    # The score is the cell's safety times the sum of 1 and these two.
    outlook: float
    from_threats: float


class Lookahead:
    def __init__(
        self, undecided: Undecided, risk: Mapping[int, float], forecast: Forecast, budget: Budget
    ) -> None:
        self._undecided, self._risk = undecided, risk
        self._forecast, self._budget = forecast, budget
        budget.spend(4 * len(undecided.clues_at))
        self._uninformative = set(filter(undecided.tells_nothing, undecided.clues_at))
        self._from_threats = defaultdict[int, float](float)

    def scored_guesses(self, cells: Sequence[int]) -> Iterator[ScoredGuess]:
        """Score the safest informative cell, then every other that might score higher.

        `cells` are all the cells, safest first.
        """
        if not (candidates := self._candidates(cells)):
            return
        best = 0.0
        for cell in [candidates[0], *sorted(candidates[1:], key=self._ceiling, reverse=True)]:
            if self._ceiling(cell) < best:
                return
            yield (scored := self._score_guess(cell))
            best = max(best, scored.score)

    def _candidates(self, cells: Sequence[int]) -> list[int]:
        interior = set(islice(self._interior_cells(cells), _MOST_INTERIOR))
        informative = [
            cell
            for cell in cells
            if cell in interior
            or (cell in self._undecided.clues_at and cell not in self._uninformative)
        ]
        if not informative:
            return []
        self._weigh_threats({*informative})
        least = _LEAST_RELATIVE_SAFETY * (1 - self._risk[informative[0]])
        return [c for c in informative if 1 - self._risk[c] + self._from_threats[c] >= least]

    def _weigh_threats(self, cells: Set[int]) -> None:
        safe_or_fifty_fifty = set()
        for swap, chance in threats(self._undecided, cells, self._forecast, self._budget):
            is_largest = len(swap.mines) + len(swap.witnesses) == MOST_MINES
            weight = _LARGEST_THREAT_WEIGHT if is_largest else _THREAT_WEIGHT
            for cell in swap.mines | swap.safe | swap.witnesses:
                self._from_threats[cell] += weight * chance
                if cell not in swap.witnesses and chance >= _SURE * self._risk[cell]:
                    safe_or_fifty_fifty.add(cell)
        for cell in safe_or_fifty_fifty:
            self._from_threats[cell] += _SAFE_OR_FIFTY_FIFTY_BONUS

    def _interior_cells(self, cells: Sequence[int]) -> Iterator[int]:
        """One interior cell for each distinct neighbourhood, those with fewest neighbours first."""
        undecided, board = self._undecided, Bitboard(self._undecided.grid)
        everything, interior = board.of(undecided.cells), board.of(undecided.interior)
        width, padding = board.grid.width, board.stride - board.grid.width

        def crowding(cell: int) -> tuple[int, int]:
            place = cell + cell // width * padding
            return board.count_beside(place, interior), board.count_beside(place, everything)

        kinds = set()
        for cell in sorted(filter(undecided.interior.__contains__, cells), key=crowding):
            self._budget.spend(6)
            around = undecided.neighbours(cell)
            kind = tuple(sorted(tuple(undecided.clues_at.get(other, ())) for other in around))
            if kind not in kinds and not undecided.tells_nothing(cell):
                kinds.add(kind)
                yield cell

    def _ceiling(self, cell: int) -> float:
        most_entropy = log(len(self._undecided.neighbours(cell)) + 1)
        best_outlook = _BONUS_BY_SAFE_CELLS[-1] + _ENTROPY_WEIGHT * most_entropy
        return self._score(cell, best_outlook - self._cost_of_place(cell))

    def _cost_of_place(self, cell: int) -> float:
        neighbours = len(self._undecided.neighbours(cell))
        return _NEIGHBOUR_COST * neighbours + _INTERIOR_COST * (cell in self._undecided.interior)

    def _score(self, cell: int, outlook: float) -> float:
        worth = 1 + outlook + self._from_threats[cell]
        # Rounding keeps floating-point error from ranking equivalent cells.
        return round((1 - self._risk[cell]) * worth, 9)

    def _score_guess(self, cell: int) -> ScoredGuess:
        outlook, progress = -self._cost_of_place(cell), 0.0
        for outcome in self._forecast.outcomes(cell):
            self._budget.spend(10 + len(outcome.risks) // 2)
            safe = [other for risk, run in outcome.risks if not risk for other in run]
            surprise = -_ENTROPY_WEIGHT * log(outcome.chance)
            outlook += outcome.chance * (surprise + self._outlook(cell, outcome, safe))
            if safe or (outcome.interior and not outcome.interior_risk):
                progress += outcome.chance * (1 - self._risk[cell])
        score = self._score(cell, outlook)
        return ScoredGuess(cell, score, progress, outlook, self._from_threats[cell])

    def _outlook(self, cell: int, outcome: Outcome, safe: list[int]) -> float:
        """The bonus or penalty for the position that one outcome would leave."""
        risks = [
            risk
            for risk, run in outcome.risks
            if 0 < risk < _SURE
            for other in run
            if other not in self._uninformative
        ]
        useful = 0
        if safe:
            mines = [other for risk, run in outcome.risks if risk >= _SURE for other in run]
            if len(safe) + len(mines) + 1 == len(self._undecided.cells):
                return _BONUS_BY_SAFE_CELLS[-1]
            useful = self._count_useful(cell, safe, {cell, *safe, *mines})
        if not outcome.interior_risk:
            useful += outcome.interior
        elif outcome.interior_risk < _SURE:
            risks += [outcome.interior_risk] * len(_NEXT_RISK_WEIGHTS)
        useful = min(useful, len(_BONUS_BY_SAFE_CELLS) - 1)
        lowest = [0.0] * useful + sorted(risks) or [0.5]
        return _BONUS_BY_SAFE_CELLS[useful] - sum(
            weight * lowest[min(at, len(lowest) - 1)]
            for at, weight in enumerate(_NEXT_RISK_WEIGHTS)
        )

    def _count_useful(self, guess: int, safe: list[int], settled: Set[int]) -> int:
        """How many of the safe cells may show a number that is not known already."""
        undecided = self._undecided
        self._budget.spend(4 * len(safe))
        told = undecided.neighbours(guess) - settled
        return sum(
            undecided.neighbours(cell) - settled != told
            and not undecided.tells_nothing(cell, settled)
            for cell in safe
        )
