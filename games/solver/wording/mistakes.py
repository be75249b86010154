"""Feedback on a move that the player made."""

from collections.abc import Iterable

from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.phrases import Phrase
from games.phrases import gettext as _
from games.solver.verdicts import Verdict
from games.solver.wording.terms import cell_list, percent


def judged_move(move: Move, verdict: Verdict, risk: float) -> Phrase:
    values = {"cell": move.point, "risk": percent(risk)}
    match verdict, move.action is Action.CHORD:
        case Verdict.FIRST, False:
            return _(
                "Bad luck at %(cell)s: the first reveal hit a mine, with no numbers to go by.",
                **values,
            )
        case Verdict.SAFE, False:
            return _("%(cell)s was certain to be safe.", **values)
        case Verdict.SAFE, True:
            return _("The chord at %(cell)s was certain to be safe.", **values)
        case Verdict.BLUNDER, False:
            return _("%(cell)s was certain to be a mine.", **values)
        case Verdict.BLUNDER, True:
            return _("The chord at %(cell)s was certain to hit a mine.", **values)
        case Verdict.NEEDLESS_GUESS, False:
            return _("%(cell)s was a needless guess, with a risk of %(risk)s.", **values)
        case Verdict.NEEDLESS_GUESS, True:
            return _(
                "The chord at %(cell)s was a needless guess, with a risk of %(risk)s.", **values
            )
        case Verdict.FORCED_GUESS, False:
            return _("%(cell)s was a forced guess, with a risk of %(risk)s.", **values)
        case Verdict.FORCED_GUESS, True:
            return _("The chord at %(cell)s was a forced guess, with a risk of %(risk)s.", **values)
    return _("The position was too tangled to work out the risk at %(cell)s.", **values)


def nearest_safe(cell: Point) -> Phrase:
    return _("The nearest safe cell was %(cell)s.", cell=cell)


def mine_in_chord(cell: Point) -> Phrase:
    return _("It uncovered %(cell)s, which had to be a mine.", cell=cell)


def wrong_mark(cell: Point) -> Phrase:
    return _("It trusted the mark at %(cell)s, which had to be safe.", cell=cell)


def impossible_marks() -> Phrase:
    return _("No layout that fits the numbers has a mine under each of the marks around it.")


def not_your_fault() -> Phrase:
    return _("That was not your fault.")


def none_better() -> Phrase:
    return _("No cell was certain to be safe, so that was not your fault.")


def safer_guess() -> Phrase:
    return _("No cell was certain to be safe, but there was a safer guess.")


def safer_cell(cell: Point, risk: float) -> Phrase:
    return _(
        "No cell was certain to be safe, but %(cell)s was safer, with a risk of %(risk)s.",
        cell=cell,
        risk=percent(risk),
    )


def sealed(cells: Iterable[Point]) -> Phrase:
    return _(
        "%(cells)s were a 50/50 that no number, and not the count of mines, could ever settle, "
        "so waiting would have gained nothing.",
        cells=cell_list(cells),
    )


def beside_best_guess(played: Point, best: Point, risk: float) -> Phrase:
    if played == best:
        return _("%(cell)s was also the best guess that there was.", cell=best)
    return _("The best guess was %(cell)s, with a risk of %(risk)s.", cell=best, risk=percent(risk))
