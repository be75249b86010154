"""The next cell to reveal, and the shortest argument for it that can be found."""

from dataclasses import dataclass

from games.engine.position import MARKED, Position
from games.phrases import gettext as _
from games.phrases import paragraph
from games.solver.cases import safe_by_cases
from games.solver.deduction import Deduction
from games.solver.errors import NothingToRevealError
from games.solver.guessing.choice import best_guess
from games.solver.inference import Kind
from games.solver.patterns import PatternMatch
from games.solver.probabilities import Analysis, analyse
from games.solver.proofs import Proof, Step, simplest
from games.solver.reasons import points
from games.solver.wording.fair_boards import any_guess, too_tangled_to_move
from games.solver.wording.hints import advise_guess, unproven_mark, wrong_marks

# Within this many cells of the last move, two clues are preferred to one that is further off.
_NEARBY = 4


@dataclass(frozen=True, slots=True)
class Hint:
    cell: int
    risk: float
    exact: bool  # False when the work bound made the risk an estimate
    steps: list[Step]
    win_chance: float | None = None  # of a guess, with best play, if the search was exact
    pattern_match: PatternMatch | None = None  # the named pattern that the proof uses

    @property
    def has_proof(self) -> bool:
        return self.steps[0].kind is not Kind.GUESS


def hint(
    position: Position,
    analysis: Analysis | None = None,
    near: int | None = None,
    is_fair: bool = False,
) -> Hint:
    """Raises `NothingToRevealError` if every covered cell is a mine.

    A caller that already has the position's `analysis` can save the work of a second one.
    Safe cells that are `near` a given cell are preferred. On a fair board a forced guess is safe.
    """
    if near is not None and (proof := _nearby_proof(position, near)):
        return _safe_cell(position, proof)
    deduction = Deduction(position)
    last_steps = deduction.safe_by_clues() or deduction.safe_by_total()
    if not last_steps:
        analysis = analysis or analyse(position)
        if not (safe := analysis.safe):
            return _guess(position, analysis, is_fair)
        safe.sort(key=lambda cell: position.cells[cell] == MARKED)
        last_steps = safe_by_cases(deduction, safe)
    return _safe_cell(position, simplest(deduction, last_steps, near))


def _nearby_proof(position: Position, near: int) -> Proof | None:
    deduction, distance = Deduction(position), position.grid.distance
    nearby = {cell for cell in deduction.touching if distance(near, cell) <= _NEARBY}
    last_steps = deduction.safe_by_clues(nearby) if nearby else []
    return simplest(deduction, last_steps, near) if last_steps else None


def _safe_cell(position: Position, proof: Proof) -> Hint:
    cell, steps = proof.cell, proof.steps
    marked = tuple(safe for safe in proof.last.safe if position.cells[safe] == MARKED)
    if marked:
        text = wrong_marks(points(marked, position), position.grid.point(cell))
        steps = [*steps, Step(Kind.WRONG_MARK, text, safe=marked)]
    return Hint(cell, 0.0, True, steps, pattern_match=proof.pattern_match)


def _guess(position: Position, analysis: Analysis, is_fair: bool) -> Hint:
    if all(risk == 1 for risk in analysis.risk.values()):
        raise NothingToRevealError(
            _("Every covered cell is a mine: all that is left is to mark them.")
        )
    point, risks = position.grid.point, analysis.risk
    if is_fair and analysis.complete:
        doubtful = [cell for cell, risk in risks.items() if risk < 1]
        cell = min(doubtful, key=lambda cell: (position.cells[cell] == MARKED, risks[cell]))
        found = Hint(cell, 0.0, True, [Step(Kind.GUESS, any_guess(point(cell)), safe=(cell,))])
    else:
        guess = best_guess(position, analysis)
        cell, text = guess.cell, advise_guess(position, analysis, guess)
        steps = [Step(Kind.GUESS, paragraph([text, too_tangled_to_move()]) if is_fair else text)]
        found = Hint(cell, risks[cell], analysis.complete, steps, win_chance=guess.win_chance)
    if position.cells[cell] == MARKED:
        found.steps.append(Step(Kind.WRONG_MARK, unproven_mark(point(cell))))
    return found
