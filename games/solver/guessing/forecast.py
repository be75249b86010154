"""For a possible guess: the numbers that the cell could show, and the risks after each.

A forecast only ranks guesses, so it uses floats. No proof rests on it.
"""

from collections.abc import Sequence, Set
from fractions import Fraction
from math import comb, perm, prod
from operator import mul
from typing import NamedTuple

from games.solver.budget import Budget, OutOfBudgetError
from games.solver.guessing.distributions import (
    MINE,
    Assumption,
    Distribution,
    distribution_of,
    interior_distribution,
)
from games.solver.guessing.undecided import Undecided

_LEAST_WEIGHT = 1e-200


class Outcome(NamedTuple):
    """One number that a cell can show."""

    chance: float  # given that the cell is safe
    risks: list[tuple[float, list[int]]]  # of cells beside clues, its own number included
    interior_risk: float
    interior: int  # how many cells still touch no clue


class _Part(NamedTuple):
    distribution: Distribution
    scale: int  # its counts are divided by this, to stay within the range of a float
    shares: list[tuple[int, float]]  # for each key

    @classmethod
    def of(cls, distribution: Distribution, scale: int) -> "_Part":
        return cls(
            distribution, scale, [(key, ways / scale) for key, ways in distribution.ways.items()]
        )

    def risks(self, weights: list[float], everything: float) -> list[tuple[float, list[int]]]:
        whole = everything * self.scale
        return [
            (sum(map(mul, mines, weights)) / whole / len(cells), cells)
            for cells, mines in zip(self.distribution.runs, self.distribution.mines, strict=True)
        ]


class Forecast:
    def __init__(self, undecided: Undecided, budget: Budget) -> None:
        self._undecided, self._budget = undecided, budget
        distributions = [
            distribution_of(part, Assumption(), budget) for part in undecided.components
        ]
        self._parts = [
            _Part.of(distribution, sum(distribution.ways.values()))
            for distribution in distributions
        ]
        self._place_of = {
            cell: at
            for at, distribution in enumerate(distributions)
            for run in distribution.runs
            for cell in run
        }
        self._interior_weights: dict[tuple[int, int], float] = {}
        totals, interior = self._running(self._parts)[-1], len(undecided.interior)
        # Ways to fill the interior cells are measured against the most numerous case.
        self._usual_interior_mines = min(
            (undecided.mines - key // MINE for key in totals),
            key=lambda mines: abs(2 * mines - interior),
        )
        self._everything = self._weight(totals, interior)
        if self._everything < _LEAST_WEIGHT:
            raise OutOfBudgetError

    def has_at_most(self, layouts: int) -> bool:
        unit = comb(len(self._undecided.interior), self._usual_interior_mines)
        # Adding a half keeps floating-point error from changing the result.
        unit *= prod(part.scale for part in self._parts)
        return unit * Fraction(self._everything) < layouts + Fraction(1, 2)

    def fixed_components(self) -> list[tuple[frozenset[int], int, int]]:
        """The cells, mines and placements of each component that always has as many mines."""
        return [
            (frozenset(cell for run in distribution.runs for cell in run), key // MINE, ways)
            for distribution, _, _ in self._parts
            if len(distribution.ways) == 1
            for key, ways in distribution.ways.items()
        ]

    def chance(self, mines: Set[int], safe: Set[int]) -> float:
        """The probability that all of `mines` are mines, and all of `safe` are safe."""
        interior = self._undecided.interior
        parts = self._assuming(Assumption(safe, mines), with_risks=False)
        totals = self._running(parts, len(mines & interior))[-1]
        return (
            self._weight(totals, len(interior) - len((mines | safe) & interior)) / self._everything
        )

    def outcomes(self, cell: int) -> list[Outcome]:
        """Lowest number first."""
        undecided = self._undecided
        watched = undecided.neighbours(cell)
        parts = self._assuming(Assumption({cell}, watched=watched), with_risks=True)
        if watched_interior := sorted(watched & undecided.interior):
            parts.append(_Part.of(interior_distribution(watched_interior), 1))
        interior = len(undecided.interior) - len(watched_interior) - (cell in undecided.interior)
        running = self._running(parts)
        by_number: dict[int, dict[int, float]] = {}
        for key in running[-1]:
            if weight := self._interior_weight(interior, undecided.mines - key // MINE):
                by_number.setdefault(key % MINE, {})[key] = weight
        safety = self._weight(running[-1], interior)
        outcomes = []
        for _, weights in sorted(by_number.items()):
            shares = {key: running[-1][key] * weight for key, weight in weights.items()}
            if (whole := sum(shares.values())) < _LEAST_WEIGHT:
                continue
            mines = sum([share * (undecided.mines - key // MINE) for key, share in shares.items()])
            risks = self._risks(parts, running, weights, whole)
            outcomes.append(
                Outcome(whole / safety, risks, mines / whole / (interior or 1), interior)
            )
        return outcomes

    def _assuming(self, assumed: Assumption, with_risks: bool) -> list[_Part]:
        """The parts under an assumption. Those that it affects are recounted and come last."""
        cells = [*assumed.safe, *assumed.mines, *assumed.watched]
        changed = sorted({self._place_of[cell] for cell in cells if cell in self._place_of})
        parts = [part for at, part in enumerate(self._parts) if at not in changed]
        for at in changed:
            distribution = distribution_of(
                self._undecided.components[at], assumed, self._budget, with_risks
            )
            parts.append(_Part.of(distribution, self._parts[at].scale))
        return parts

    def _running(self, parts: Sequence[_Part], placed: int = 0) -> list[dict[int, float]]:
        """The weight of each key in the first 0, 1, 2… of the parts."""
        running = [{placed * MINE: 1.0}]
        self._budget.spend(15)
        for part in parts:
            self._budget.spend(2 + len(running[-1]) * len(part.shares) // 4)
            joined: dict[int, float] = {}
            for so_far, weight in running[-1].items():
                for key, share in part.shares:
                    joined[so_far + key] = joined.get(so_far + key, 0.0) + weight * share
            running.append(joined)
        return running

    def _risks(
        self,
        parts: list[_Part],
        running: list[dict[int, float]],
        later: dict[int, float],
        whole: float,
    ) -> list[tuple[float, list[int]]]:
        """Going backwards, `later` weighs each key by the ways to fill all that comes after."""
        risks = []
        for part, before in zip(reversed(parts), reversed(running[:-1]), strict=True):
            keys, runs = len(part.shares), len(part.distribution.runs)
            self._budget.spend(5 + runs + keys * (2 * len(later) + runs) // 10)
            earlier: dict[int, float] = {}
            weights = []
            for key, share in part.shares:
                own = 0.0
                for total, weight in later.items():
                    if (so_far := total - key) in before:
                        own += weight * before[so_far]
                        earlier[so_far] = earlier.get(so_far, 0.0) + weight * share
                weights.append(own)
            risks += part.risks(weights, whole)
            later = earlier
        return risks

    def _weight(self, totals: dict[int, float], interior: int) -> float:
        mines = self._undecided.mines
        return sum(
            [w * self._interior_weight(interior, mines - key // MINE) for key, w in totals.items()]
        )

    def _interior_weight(self, cells: int, mines: int) -> float:
        if not 0 <= mines <= cells:
            return 0.0
        if (cells, mines) not in self._interior_weights:
            all_cells, usual = len(self._undecided.interior), self._usual_interior_mines
            self._budget.spend(3 + abs(mines - usual) // 4)
            # Binomials of thousands of cells are huge, but most of their factors cancel.
            above = below = 1
            for top, bottom in (
                (cells, all_cells),
                (usual, mines),
                (all_cells - usual, cells - mines),
            ):
                above *= perm(top, max(top - bottom, 0))
                below *= perm(bottom, max(bottom - top, 0))
            self._interior_weights[cells, mines] = above / below
        return self._interior_weights[cells, mines]
