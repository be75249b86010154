"""A lesson's exercise: a small board that accepts only moves which follow from its numbers."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import COVERED, HIT, MARKED, NUMBERS, Position
from games.engine.rules import Rules
from games.phrases import Phrase, paragraph
from games.phrases import gettext as _
from games.solver.explanations import Explanation
from games.solver.guessing.choice import best_guess
from games.solver.probabilities import analyse
from games.solver.puzzles.answers import judge_cell
from games.solver.verdicts import Verdict
from games.solver.wording.terms import percent

_RULES = Rules(health=1, must_mark_mines=True)  # or a board with only marks to make would be won
_ON_COVERED_CELLS = (Action.REVEAL, Action.MARK, Action.SET)


class Skill(Enum):
    PROVING = auto()
    CHORDING = auto()
    GUESSING = auto()


class Outcome(NamedTuple):
    cells: str
    why: Explanation | None = None  # None if the move meant nothing
    is_right: bool = False
    is_done: bool = False


@dataclass(frozen=True)
class Exercise:
    """The drawing has a word for each row, and a sign for each cell.

    `.` is revealed, and `o` is also lit. `#` is covered and safe, and `s` has to be revealed.
    `*` is a covered mine, `x` has to be marked, and `m` is marked already.
    """

    drawing: str
    task: Phrase
    skill: Skill = Skill.PROVING

    def cells_drawn(self, signs: str) -> list[int]:
        return [cell for cell, sign in enumerate("".join(self.drawing.split())) if sign in signs]

    @cached_property
    def layout(self) -> Layout:
        rows = self.drawing.split()
        return Layout.of(Grid(len(rows[0]), len(rows)), self.cells_drawn("*xm"))

    def position(self, progress: str = "") -> Position:
        """Return the board, with the cells settled that are settled in `progress`."""
        layout = self.layout
        settled = {*self.cells_drawn(".om"), *(i for i, c in enumerate(progress) if c != COVERED)}
        cells = (
            COVERED if cell not in settled else MARKED if mined else NUMBERS[layout.number(cell)]
            for cell, mined in enumerate(layout.mined)
        )
        return Position(layout.grid, layout.mine_count, "".join(cells))

    def goals_left(self, cells: str) -> list[int]:
        return [cell for cell in self.cells_drawn("sx") if cells[cell] == COVERED]


def try_move(exercise: Exercise, position: Position, move: Move) -> Outcome:
    """Make a move if it follows from the numbers, or else explain why it does not."""
    cell, unchanged = position.grid.index(move.point), Outcome(position.cells)
    if move.action is Action.CHORD and position.cells[cell] in NUMBERS:
        return _chord(exercise, position, move)
    if position.cells[cell] != COVERED or move.action not in _ON_COVERED_CELLS:
        return unchanged
    why = _about(position, cell)
    if move.action is not Action.REVEAL:
        is_right = why.verdict is Verdict.BLUNDER
    elif exercise.skill is Skill.GUESSING:
        return _guess(position, why)
    elif exercise.skill is Skill.CHORDING and why.verdict is Verdict.SAFE:
        return unchanged._replace(
            why=_remark(position, cell, _("It is safe, but chord to open it."))
        )
    else:
        is_right = why.verdict is Verdict.SAFE
    return _made(exercise, position, move, why) if is_right else unchanged._replace(why=why)


def show_a_move(exercise: Exercise, position: Position) -> Outcome:
    analysis = analyse(_with_marks_known(position))
    if exercise.skill is Skill.GUESSING and not analysis.safe and analysis.risk:
        cell = best_guess(_with_marks_known(position), analysis).cell
        return _guess(position, _about(position, cell))._replace(is_right=False, is_done=False)
    settled = [
        cell for cell in exercise.goals_left(position.cells) if analysis.risk[cell] in (0, 1)
    ]
    easiest = min((_about(position, cell) for cell in settled), key=_length, default=None)
    if easiest and exercise.skill is Skill.CHORDING and easiest.verdict is Verdict.SAFE:
        number = easiest.steps[-1].clues[0]
        text = _("Chord the number at %(cell)s.", cell=position.grid.point(number))
        easiest = _remark(position, number, text)
    return Outcome(position.cells, easiest)


def _length(why: Explanation) -> tuple[int, int]:
    return len(why.steps), len(why.steps[-1].clues)


def _with_marks_known(position: Position) -> Position:
    """In a lesson every mark is right, so the solver may count it as a mine."""
    return replace(position, cells=position.cells.replace(MARKED, HIT))


def _about(position: Position, cell: int) -> Explanation:
    return judge_cell(_with_marks_known(position), cell)


def _remark(position: Position, cell: int, text: Phrase) -> Explanation:
    return Explanation(position, cell, Verdict.SAFE, 0, text)


def _made(exercise: Exercise, position: Position, move: Move, why: Explanation) -> Outcome:
    field = Minefield(position.grid, position.mine_count, _RULES, exercise.layout, position.cells)
    field.apply(move)
    is_done = exercise.skill is not Skill.GUESSING and not exercise.goals_left(field.cells)
    return Outcome(field.cells, why, is_right=True, is_done=is_done)


def _chord(exercise: Exercise, position: Position, move: Move) -> Outcome:
    cell = position.grid.index(move.point)
    around = [position.cells[other] for other in position.grid.neighbours(cell)]
    values = {"number": position.cells[cell], "cell": move.point}
    if COVERED in around and position.cells[cell] == NUMBERS[around.count(MARKED)]:
        text = _("The %(number)s at %(cell)s had all its marks, so the rest was safe.", **values)
        return _made(exercise, position, move, _remark(position, cell, text))
    if COVERED in around and exercise.skill is Skill.CHORDING:
        text = _("The %(number)s at %(cell)s is short of marks, so it cannot chord yet.", **values)
        return Outcome(position.cells, _remark(position, cell, text))
    return Outcome(position.cells)


def _guess(position: Position, why: Explanation) -> Outcome:
    """Judge a guess by its risk. It is never revealed, because luck would teach nothing."""
    known = _with_marks_known(position)
    analysis = analyse(known)
    is_right = analysis.risk[why.played] <= analysis.risk[best_guess(known, analysis).cell]
    values = {"cell": position.grid.point(why.played), "risk": percent(why.risk)}
    text = paragraph(
        [
            _("The risk at %(cell)s is %(risk)s.", **values),
            _("That is a good guess.") if is_right else _("There is a safer cell than that."),
        ]
    )
    why = replace(why, text=text, steps=[], subject=why.played if is_right else None)
    verdict = Verdict.FORCED_GUESS if is_right else Verdict.UNKNOWN
    return Outcome(position.cells, replace(why, verdict=verdict), is_right, is_done=is_right)
