"""The next cell to reveal, and the shortest argument for it that can be found."""

from dataclasses import dataclass

from games.engine.position import MARKED, Position
from games.phrases import gettext as _
from games.solver.cases import safe_by_cases
from games.solver.deduction import Deduction
from games.solver.errors import NothingToRevealError
from games.solver.grounds import Grounds, points
from games.solver.guessing import best_guess
from games.solver.inference import Inference, Kind
from games.solver.probabilities import Analysis, analyse
from games.solver.wording import advice
from games.solver.wording.losses import explain_way_out
from games.solver.wording.steps import Narrator

__all__ = ["Hint", "Kind", "Step", "hint"]

_MOST_COMPARED = 40
# An argument from the total can need every mine on the board. Past this many, the mines that one
# clue gives away are told in a single step.
_MOST_TOLD_SINGLY = 6


@dataclass(frozen=True, slots=True)
class Step:
    """`safe` and `mines` follow from the numbers at `clues` and the steps before this one."""

    kind: Kind
    text: str  # English, and a `Phrase` that can be told in another language
    clues: tuple[int, ...] = ()
    safe: tuple[int, ...] = ()
    mines: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Hint:
    cell: int
    risk: float
    exact: bool  # False when the work bound made the risk an estimate
    steps: list[Step]
    wrong_mark: bool = False  # the cell is marked, and the last step says to remove the mark
    reason: str = ""  # why the cell was safe, as an English clause to follow "because"
    grounds: Grounds | None = None  # the same as data


def hint(position: Position, analysis: Analysis | None = None) -> Hint:
    """Raises `NothingToRevealError` if every covered cell is a mine.

    A caller that already has the position's `analysis` can save the work of a second one.
    """
    deduction = Deduction(position)
    endings = deduction.safe_by_clues() or deduction.safe_by_total()
    if not endings:
        analysis = analysis or analyse(position)
        safe = [cell for cell, risk in analysis.risk.items() if risk == 0]
        if not safe:
            return _guess(position, analysis)
        safe.sort(key=lambda cell: (position.cells[cell] == MARKED, cell))
        endings = safe_by_cases(deduction, safe)
    return _proof(position, _simplest(deduction, endings))


def _simplest(deduction: Deduction, endings: list[Inference]) -> list[Inference]:
    def all_marked(last: Inference) -> bool:
        return all(deduction.position.cells[cell] == MARKED for cell in last.safe)

    def effort(argument: list[Inference]) -> tuple[int, bool, int]:
        clues = sum(len(inference.links or inference.clues) for inference in argument)
        return clues, all_marked(argument[-1]), len(argument[-1].premises)

    endings = sorted(endings, key=lambda last: (len(last.premises), all_marked(last)))
    return min(map(deduction.argument, endings[:_MOST_COMPARED]), key=effort)


def _proof(position: Position, argument: list[Inference]) -> Hint:
    narrator, last = Narrator(position), argument[-1]
    marked = tuple(cell for cell in last.safe if position.cells[cell] == MARKED)
    cell = min(last.safe, key=lambda cell: (position.cells[cell] == MARKED, cell))
    steps = [
        Step(
            inference.kind,
            narrator.explain(inference, cell),
            tuple(clue.cell for clue in inference.clues),
            inference.safe,
            inference.mines,
        )
        for inference in _condensed(argument)
    ]
    if marked:
        text = advice.wrong_marks(points(marked, position), position.grid.point(cell))
        steps.append(Step(Kind.WRONG_MARK, text, safe=marked))
    grounds = Grounds.of(cell, last, position)
    reason = explain_way_out(grounds).partition("because ")[2].removesuffix(".")
    return Hint(cell, 0.0, True, steps, cell in marked, reason, grounds)


def _condensed(argument: list[Inference]) -> list[Inference]:
    obvious = [step for step in argument if step.kind is Kind.ONE_CLUE and step.mines]
    if len(obvious) <= _MOST_TOLD_SINGLY:
        return argument
    clues = tuple(sorted(step.clues[0] for step in obvious))
    mines = tuple(sorted({mine for step in obvious for mine in step.mines}))
    # They rest on nothing, so they come first.
    return [Inference(Kind.ONE_CLUE, clues, mines=mines), *argument[len(obvious) :]]


def _guess(position: Position, analysis: Analysis) -> Hint:
    if all(risk == 1 for risk in analysis.risk.values()):
        raise NothingToRevealError(
            _("Every covered cell is a mine: all that is left is to mark them.")
        )
    cell = best_guess(position, analysis)
    risk, point = analysis.risk[cell], position.grid.point(cell)
    steps = [Step(Kind.GUESS, advice.guess(point, risk, analysis.complete))]
    marked = position.cells[cell] == MARKED
    if marked:
        steps.append(Step(Kind.WRONG_MARK, advice.unproven_mark(point)))
    return Hint(cell, risk, analysis.complete, steps, marked)
