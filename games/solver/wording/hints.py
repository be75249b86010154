"""A hint's sentences about guesses and wrong marks."""

from collections.abc import Sequence

from games.engine.grid import Point
from games.engine.position import Position
from games.phrases import Phrase, ngettext, paragraph
from games.phrases import gettext as _
from games.solver.guessing.choice import Guess, Reason, SaferCell
from games.solver.probabilities import Analysis
from games.solver.wording.terms import cell_list, percent


def advise_guess(position: Position, analysis: Analysis, guess: Guess) -> Phrase:
    cell, risk = position.grid.point(guess.cell), analysis.risk[guess.cell]
    if analysis.complete:
        advice = _(
            "No cell is certain to be safe, so you have to guess. The best guess is %(cell)s: "
            "its risk of a mine is %(risk)s.",
            cell=cell,
            risk=percent(risk),
        )
    else:
        advice = _(
            "This position is too tangled to work out in full, and no safe cell was found. "
            "The best guess seems to be %(cell)s: its estimated risk of a mine is %(risk)s.",
            cell=cell,
            risk=percent(risk),
        )
    return paragraph([advice, *why_best(position, analysis, guess)])


def why_best(position: Position, analysis: Analysis, guess: Guess) -> list[Phrase]:
    """Why it beats a safer cell, if there is one, and the chance of winning, if that is known."""
    cell, sentences = position.grid.point(guess.cell), []
    if safer_cell := guess.safer_cell:
        safest = position.grid.point(safer_cell.cell)
        sentences.append(
            _name_safest(safest, analysis.risk[safer_cell.cell], analysis.risk[guess.cell])
        )
        sentences.append(_give_reason(cell, safest, safer_cell))
    if guess.win_chance is not None:
        sentences.append(
            _(
                "With best play from %(cell)s, the chance of clearing the board without hitting "
                "a mine is %(chance)s.",
                cell=cell,
                chance=percent(guess.win_chance),
            )
        )
    return sentences


def _name_safest(safest: Point, risk: float, risk_of_guess: float) -> Phrase:
    if percent(risk) == percent(risk_of_guess):
        return _(
            "The safest cell is %(safest)s, though its risk also rounds to %(risk)s.",
            safest=safest,
            risk=percent(risk),
        )
    return _(
        "The safest cell is %(safest)s, with a risk of %(risk)s.", safest=safest, risk=percent(risk)
    )


def _give_reason(cell: Point, safest: Point, safer_cell: SaferCell) -> Phrase:
    chance, lower = map(percent, safer_cell.chances)
    match safer_cell.reason:
        case Reason.WINS_MORE if chance == lower:
            return _(
                "But a search of every way to play on shows that %(cell)s wins slightly more "
                "often.",
                cell=cell,
            )
        case Reason.WINS_MORE:
            return _(
                "But a search of every way to play on shows that %(safest)s wins only %(lower)s "
                "of the time, and that %(cell)s wins more often.",
                cell=cell,
                safest=safest,
                lower=lower,
            )
        case Reason.FIFTY_FIFTY:
            return _(
                "But %(cell)s is part of a 50/50 that no number can ever settle, so nothing is "
                "gained by putting it off.",
                cell=cell,
            )
        case Reason.POCKET:
            return _(
                "But %(cell)s is the best start on a pocket of cells that no move elsewhere can "
                "help with, so nothing is gained by putting it off.",
                cell=cell,
            )
        case Reason.SAFEST_TELLS_NOTHING:
            return _(
                "But %(safest)s can show only one number, so you would learn little from it.",
                safest=safest,
            )
        case Reason.PROGRESS:
            return _(
                "But %(cell)s is likelier to lead to a safe cell: %(chance)s against %(lower)s.",
                cell=cell,
                chance=chance,
                lower=lower,
            )
        case Reason.THREAT:
            return _(
                "But a 50/50 may be forming at or near %(cell)s, and guessing there now deals "
                "with that too.",
                cell=cell,
            )
        case Reason.NEXT_MOVES:
            return _("But %(cell)s is likely to leave better moves to follow.", cell=cell)


def wrong_marks(marks: Sequence[Point], target: Point) -> Phrase:
    values = {"marks": cell_list(marks), "cell": target}
    if target in marks:
        return ngettext(
            "Your mark at %(marks)s is wrong: remove it, then reveal %(cell)s.",
            "Your marks at %(marks)s are wrong: remove them, then reveal %(cell)s.",
            len(marks),
            **values,
        )
    return ngettext(
        "Your mark at %(marks)s is wrong: remove it.",
        "Your marks at %(marks)s are wrong: remove them.",
        len(marks),
        **values,
    )


def unproven_mark(cell: Point) -> Phrase:
    return _("Nothing proves your mark at %(cell)s: remove it to try that cell.", cell=cell)
