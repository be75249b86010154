"""The verdict on one move, from the risks of the position in which it was made."""

from collections.abc import Iterator
from typing import NamedTuple

from games.engine.position import Position
from games.solver.budget import OutOfBudgetError
from games.solver.counting import doubtful
from games.solver.probabilities import Analysis, Reanalyse
from games.solver.sealed import sealed_with
from games.solver.verdicts import Verdict


class Judgement(NamedTuple):
    verdict: Verdict
    risk: float
    best_risk: float


SAFE = Judgement(Verdict.SAFE, 0.0, 0.0)


def judge(
    position: Position, targets: list[int], analysis: Analysis, reanalyse: Reanalyse
) -> Judgement:
    """`targets` are the covered cells that the move aimed at.

    A guess is forced if no cell is provably safe, or if it risks only cells of sealed 50/50s.
    """
    risks = analysis.risk
    riskiest, best_risk = max(risks[cell] for cell in targets), min(risks.values())
    if riskiest == 0:
        return SAFE
    try:
        risk = 1.0 if riskiest == 1 else _risk_of_any(targets, analysis, reanalyse)
        if risk == 1:
            return Judgement(Verdict.BLUNDER, risk, best_risk)
        is_forced = best_risk or sealed_cells(position, targets, analysis, reanalyse)
    except OutOfBudgetError:
        return Judgement(Verdict.UNKNOWN, riskiest, best_risk)
    return Judgement(Verdict.FORCED_GUESS if is_forced else Verdict.NEEDLESS_GUESS, risk, best_risk)


def sealed_cells(
    position: Position, targets: list[int], analysis: Analysis, reanalyse: Reanalyse
) -> set[int]:
    """The cells of the sealed 50/50s that a guess takes. Empty if it risks any other cell."""
    found: set[int] = set()
    for cell in targets:
        if analysis.risk[cell] and cell not in found:
            if not (cells := sealed_with(position, cell, analysis, reanalyse)):
                return set()
            found |= cells
    return found


def _risk_of_any(targets: list[int], first: Analysis, reanalyse: Reanalyse) -> float:
    """Raises `OutOfBudgetError` at a bound."""
    risk = 0.0
    for _cell, own_risk in _risks_in_turn(targets, first, reanalyse):
        if own_risk == 1:
            return 1.0
        risk += (1 - risk) * own_risk
    return doubtful(risk)


def first_mine_chances(
    targets: list[int], first: Analysis, reanalyse: Reanalyse
) -> dict[int, float]:
    """Each target's chance of being the first mine among them. They can all be safe together."""
    chances, all_safe = {}, 1.0
    for cell, own_risk in _risks_in_turn(targets, first, reanalyse):
        chances[cell] = all_safe * own_risk
        all_safe *= 1 - own_risk
    return chances


def _risks_in_turn(
    targets: list[int], first: Analysis, reanalyse: Reanalyse
) -> Iterator[tuple[int, float]]:
    """Each doubtful target, with its risk if those before it are safe."""
    at_risk = [cell for cell in targets if first.risk[cell]]
    for place, cell in enumerate(at_risk):
        analysis = reanalyse(at_risk[:place]) if place else first
        if not (analysis and (analysis.complete or analysis.risk[cell] == 1)):
            raise OutOfBudgetError
        yield cell, analysis.risk[cell]
