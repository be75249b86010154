"""Feedback on a cell that was chosen in a puzzle or a lesson."""

from collections.abc import Sequence

from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.phrases import Phrase
from games.phrases import gettext as _
from games.solver.verdicts import Verdict
from games.solver.wording.terms import cell_list, percent


def judged(cell: Point, verdict: Verdict, risk: float) -> Phrase:
    if verdict is Verdict.SAFE:
        return _("%(cell)s is certain to be safe.", cell=cell)
    if verdict is Verdict.BLUNDER:
        return _("%(cell)s is certain to be a mine.", cell=cell)
    return _(
        "Nothing proves %(cell)s either way: its risk of a mine is %(risk)s.",
        cell=cell,
        risk=percent(risk),
    )


def solution(cell: Point) -> Phrase:
    return _("A right answer was %(cell)s.", cell=cell)


def sealed() -> Phrase:
    return _("Nothing ever will, so in a game it is a forced guess. A puzzle asks for a safe cell.")


def move_made(move: Move, marks: Sequence[Point]) -> Phrase:
    if move.action is not Action.CHORD:
        return _("In your game, you revealed %(cell)s.", cell=move.point)
    if not marks:
        return _("In your game, you chorded at %(cell)s.", cell=move.point)
    return _(
        "In your game, you chorded at %(cell)s, having marked %(marks)s.",
        cell=move.point,
        marks=cell_list(marks),
    )


def in_the_game(move: Move, verdict: Verdict) -> Phrase:
    """Describe a mistake. It gives no risk, since a cropped puzzle's differs from the game's."""
    cell = move.point
    match verdict is Verdict.BLUNDER, move.action is Action.CHORD:
        case True, False:
            return _("Your game's move, %(cell)s, was certain to be a mine.", cell=cell)
        case True, True:
            return _("Your game's chord, at %(cell)s, was certain to hit a mine.", cell=cell)
        case False, False:
            return _("Your game's move, %(cell)s, was a needless guess.", cell=cell)
    return _("Your game's chord, at %(cell)s, was a needless guess.", cell=cell)


def same_again() -> Phrase:
    return _("That is the move that you made in your game.")
