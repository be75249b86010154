"""Why a game was lost, and what would have been safe."""

from games.engine.moves import Action, Move
from games.phrases import Phrase, ngettext, paragraph
from games.phrases import gettext as _
from games.solver.inference import Kind
from games.solver.reasons import SafeReason
from games.solver.verdicts import Excuse, Loss, Verdict
from games.solver.wording.mistakes import judged_move, not_your_fault
from games.solver.wording.terms import cell_list, number_list, percent


def explain_loss(loss: Loss, excuse: Excuse | None = None) -> Phrase:
    """The text starts with the fatal move. `excuse` comes from that move's `Explanation`."""
    if loss.verdict is Verdict.FORCED_GUESS:
        pardon = [not_your_fault()] if excuse else []
        return paragraph([_hit(loss.move), _forced_guess(loss, excuse), *pardon])
    headline = judged_move(loss.move, loss.verdict, loss.risk)
    return paragraph([headline, explain_way_out(loss.way_out)]) if loss.way_out else headline


def _hit(move: Move) -> Phrase:
    if move.action is Action.CHORD:
        return _("The chord at %(cell)s hit a mine.", cell=move.point)
    return _("%(cell)s was a mine.", cell=move.point)


def _forced_guess(loss: Loss, excuse: Excuse | None) -> Phrase:
    if excuse is Excuse.SEALED:
        return _("A forced guess, in a 50/50 that nothing could ever settle.")
    best, taken = percent(1 - loss.best_risk), percent(1 - loss.risk)
    if taken != best:
        return _(
            "A forced guess, %(best)s safe at best; your move was %(taken)s safe.",
            best=best,
            taken=taken,
        )
    if best == percent(0.5):  # 50% is both the risk and the chance of being safe
        return _("A forced guess, %(best)s at best.", best=best)
    return _("A forced guess, %(best)s safe at best.", best=best)


def explain_way_out(reason: SafeReason) -> Phrase:
    safe = reason.safe
    if reason.kind is Kind.TOTAL:
        return _(
            "%(safe)s was safe, because the board's total of mines was accounted for elsewhere.",
            safe=safe,
        )
    if reason.kind is Kind.CASES_WITH_TOTAL:
        return _(
            "%(safe)s was safe, because a mine there could not fit both the numbers and the total "
            "of mines.",
            safe=safe,
        )
    if reason.kind is Kind.CASES:
        return _(
            "%(safe)s was safe, because a mine there could not fit %(numbers)s.",
            safe=safe,
            numbers=number_list(reason.numbers),
        )
    *others, last = reason.numbers
    if not reason.cells:
        return _(
            "%(safe)s was safe, because the blank cell at %(clue)s touched no mines.",
            safe=safe,
            clue=last.clue,
        )
    values = {**last._asdict(), "safe": safe, "cells": cell_list(reason.cells)}
    if not others:
        return ngettext(
            "%(safe)s was safe, because the %(number)s at %(clue)s already had its mine, "
            "at %(cells)s.",
            "%(safe)s was safe, because the %(number)s at %(clue)s already had its mines, "
            "at %(cells)s.",
            reason.mine_count,
            **values,
        )
    return ngettext(
        "%(safe)s was safe, because %(numbers)s needed %(count)s mine among %(cells)s, "
        "which left the %(number)s at %(clue)s none for anywhere else.",
        "%(safe)s was safe, because %(numbers)s needed %(count)s mines among %(cells)s, "
        "which left the %(number)s at %(clue)s none for anywhere else.",
        reason.mine_count,
        **values,
        numbers=number_list(others),
    )
