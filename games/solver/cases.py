"""Proofs by cases, for cells that counting has settled but that no simple rule explains.

The easiest kind of proof is tried first: three clues together, then assuming the opposite and
following it to a contradiction, and last a small set of clues whose every placement is checked.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from games.solver.budget import Budget, OutOfBudgetError
from games.solver.deduction import Deduction
from games.solver.frontier import Clue
from games.solver.inference import Inference, Kind, Link
from games.solver.subsets import minimal_subset, possible_totals

STEPS = 150_000

_MOST_SUPPOSED = 40
_MOST_LINKS = 60
_MOST_ENUMERATED = 4


class _Claim(NamedTuple):
    cell: int
    is_mine: bool

    def proven(
        self, kind: Kind, clues: Sequence[Clue], premises: Iterable[int], links: Sequence[Link] = ()
    ) -> Inference:
        safe, mines = ((), (self.cell,)) if self.is_mine else ((self.cell,), ())
        return Inference(kind, tuple(clues), frozenset(premises), safe, mines, tuple(links))


def safe_by_cases(deduction: Deduction, safe: Sequence[int]) -> list[Inference]:
    """At least one inference for one of `safe`, all of which must be proven safe already."""
    claims = [_Claim(cell, is_mine=False) for cell in safe]
    beside_clues = [claim for claim in claims if deduction.touching.get(claim.cell)]
    tried = beside_clues[:_MOST_SUPPOSED]
    direct = [_by_three_clues(deduction, claim.cell) for claim in tried]
    direct += [_suppose_the_opposite(deduction, claim) for claim in tried]
    found = [inference for inference in direct if inference]
    return found or _by_enumeration(deduction, beside_clues, claims[0])


def mine_by_cases(deduction: Deduction, cell: int) -> list[Inference]:
    """At least one inference for a cell that must be proven a mine already."""
    claim = _Claim(cell, is_mine=True)
    direct = _suppose_the_opposite(deduction, claim)
    return [direct] if direct else _by_enumeration(deduction, [claim], claim)


def _by_enumeration(
    deduction: Deduction, claims: list[_Claim], last_resort: _Claim
) -> list[Inference]:
    enumeration, found = _Enumeration(deduction), []
    with suppress(OutOfBudgetError):
        for claim in claims:
            if inference := enumeration.from_nearby_clues(claim):
                found.append(inference)
            if len(found) == _MOST_ENUMERATED:
                break
    return found or [enumeration.from_total(last_resort)]


def _by_three_clues(deduction: Deduction, cell: int) -> Inference | None:
    """Two clues force all that a third needs into separate parts of it, as at a 1-2-1 corner."""
    for low in deduction.touching[cell]:
        lows = set(low.cells)
        forcing = [
            (high, shared, least)
            for high in {other: None for own in low.cells for other in deduction.touching[own]}
            if cell not in (shared := lows.intersection(high.cells))
            and (least := high.need - len(high.cells) + len(shared)) > 0
        ]
        for (one, ones, some), (two, twos, more) in combinations(forcing, 2):
            own = lows - ones - twos
            known = frozenset(own & deduction.mines)
            if ones.isdisjoint(twos) and some + more + len(known) == low.need:
                safe = tuple(sorted(own - known))
                return Inference(Kind.THREE_CLUES, (one, two, low), known, safe)
    return None


def _suppose_the_opposite(deduction: Deduction, claim: _Claim) -> Inference | None:
    """Follow the supposition from clue to clue, nearest first, until one cannot be met."""
    supposed = {claim.cell: not claim.is_mine}
    links: list[Link] = []
    queue = [claim.cell]
    for changed in queue:
        for clue in deduction.touching[changed]:
            mines = tuple(c for c in clue.cells if c in deduction.mines or supposed.get(c))
            safe = tuple(c for c in clue.cells if supposed.get(c) is False)
            free = tuple(c for c in clue.cells if c not in mines and c not in safe)
            short = clue.need - len(mines)
            causes = safe if short > 0 else mines
            if not 0 <= short <= len(free):
                return _trace_back(deduction, claim, links, Link(clue, (), short > 0, causes))
            if free and short in (0, len(free)):
                links.append(Link(clue, free, short > 0, causes))
                supposed.update(dict.fromkeys(free, short > 0))
                queue += free
        if len(links) > _MOST_LINKS:
            break
    return None


def _trace_back(deduction: Deduction, claim: _Claim, links: list[Link], broken: Link) -> Inference:
    """Keep only the links, and the cells in them, that the contradiction needs."""
    kept = [broken]
    wanted = set(broken.causes)
    for link in reversed(links):
        if cells := tuple(cell for cell in link.cells if cell in wanted):
            kept.insert(0, link._replace(cells=cells))
            wanted.update(link.causes)
    clues = tuple(dict.fromkeys(link.clue for link in kept))
    return claim.proven(Kind.CASES, clues, wanted & deduction.mines, kept)


class _Enumeration:
    """Looks for a small set of clues that no placement can satisfy if the claim is false."""

    def __init__(self, deduction: Deduction) -> None:
        self._deduction = deduction
        self._budget = Budget(STEPS)

    def from_nearby_clues(self, claim: _Claim) -> Inference | None:
        touching, mines = self._deduction.touching, self._deduction.mines
        clues = list(touching[claim.cell])
        while self._totals(clues, mines, claim):
            reach = [c for clue in clues for c in clue.cells if c not in mines]
            wider = list(dict.fromkeys(clues + [clue for c in reach for clue in touching[c]]))
            if len(wider) == len(clues):
                return None
            clues = wider
        clues = minimal_subset(clues, lambda fewer: not self._totals(fewer, mines, claim))
        beside = sorted({c for clue in clues for c in clue.cells} & mines)
        premises = minimal_subset(beside, lambda fewer: not self._totals(clues, set(fewer), claim))
        return claim.proven(Kind.CASES, sorted(clues), premises)

    def from_total(self, claim: _Claim) -> Inference:
        deduction = self._deduction
        known = deduction.mines
        covered, hidden = len(deduction.unknown()) + len(known), deduction.mines_left + len(known)

        def refutes(clues: list[Clue], premises: set[int]) -> bool:
            interior = covered - len(premises.union([claim.cell], *(clue.cells for clue in clues)))
            left = hidden - len(premises) - (not claim.is_mine)
            totals = self._totals(clues, premises, claim)
            return not any(0 <= left - total <= interior for total in totals)

        clues = minimal_subset(deduction.open_clues(), lambda fewer: refutes(fewer, known))
        elsewhere = known.difference(*(clue.cells for clue in clues))
        beside = minimal_subset(
            sorted(known - elsewhere), lambda few: refutes(clues, elsewhere.union(few))
        )
        return claim.proven(Kind.CASES_WITH_TOTAL, clues, elsewhere.union(beside))

    def _totals(self, clues: list[Clue], mines: set[int], claim: _Claim) -> set[int]:
        """How many more mines can be around the clues if the claim is false. Empty if none fit."""
        self._budget.spend(len(mines) // 20)
        rests = []
        for clue in clues:
            cells = tuple([cell for cell in clue.cells if cell not in mines and cell != claim.cell])
            need = clue.need - len(clue.cells) + len(cells)
            need += claim.is_mine and claim.cell in clue.cells
            rests.append(Clue(clue.cell, need, cells))
        return possible_totals(rests, self._budget)
