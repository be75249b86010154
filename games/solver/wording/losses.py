"""Why a game was lost, and what would have been safe."""

from games.engine.moves import Action
from games.phrases import Phrase, ngettext, paragraph
from games.phrases import gettext as _
from games.solver.grounds import Grounds
from games.solver.inference import Kind
from games.solver.verdicts import Loss, Verdict
from games.solver.wording.terms import cell_list, number_list, percent


def explain_loss(loss: Loss) -> Phrase:
    if loss.verdict is Verdict.FIRST:
        return _("Bad luck: the first reveal hit a mine, with no numbers to go by.")
    if loss.verdict is Verdict.FORCED_GUESS:
        return _forced_guess(loss)
    sentences = [_blunder(loss)] if loss.verdict is Verdict.BLUNDER else []
    if loss.way_out:
        sentences.append(explain_way_out(loss.way_out))
    if not sentences:
        return _("The position was too tangled to work out whether a safe cell existed.")
    return paragraph(sentences)


def _forced_guess(loss: Loss) -> Phrase:
    best, taken = percent(1 - loss.best_risk), percent(1 - loss.risk)
    if taken != best:
        return _(
            "A forced guess, %(best)s safe at best; your move was %(taken)s safe.",
            best=best,
            taken=taken,
        )
    if best == percent(0.5):  # at evens, the figure may be read as the risk or as the chance
        return _("A forced guess, %(best)s at best.", best=best)
    return _("A forced guess, %(best)s safe at best.", best=best)


def _blunder(loss: Loss) -> Phrase:
    if loss.move.action is Action.CHORD:
        return _("The chord at %(cell)s was certain to hit a mine.", cell=loss.move.point)
    return _("%(cell)s was certain to be a mine.", cell=loss.move.point)


def explain_way_out(grounds: Grounds) -> Phrase:
    safe = grounds.safe
    if grounds.kind is Kind.TOTAL:
        return _(
            "%(safe)s was safe, because the board's total of mines was accounted for elsewhere.",
            safe=safe,
        )
    if grounds.kind is Kind.CASES_WITH_TOTAL:
        return _(
            "%(safe)s was safe, because a mine there could not fit both the numbers and the total "
            "of mines.",
            safe=safe,
        )
    if grounds.kind is Kind.CASES:
        return _(
            "%(safe)s was safe, because a mine there could not fit %(numbers)s.",
            safe=safe,
            numbers=number_list(grounds.numbers),
        )
    *others, last = grounds.numbers
    if not grounds.cells:
        return _(
            "%(safe)s was safe, because the blank cell at %(clue)s touched no mines.",
            safe=safe,
            clue=last.clue,
        )
    values = {**last._asdict(), "safe": safe, "cells": cell_list(grounds.cells)}
    if not others:
        return ngettext(
            "%(safe)s was safe, because the %(number)s at %(clue)s already had its mine, "
            "at %(cells)s.",
            "%(safe)s was safe, because the %(number)s at %(clue)s already had its mines, "
            "at %(cells)s.",
            grounds.mine_count,
            **values,
        )
    return ngettext(
        "%(safe)s was safe, because %(numbers)s needed %(count)s mine among %(cells)s, "
        "which left the %(number)s at %(clue)s none for anywhere else.",
        "%(safe)s was safe, because %(numbers)s needed %(count)s mines among %(cells)s, "
        "which left the %(number)s at %(clue)s none for anywhere else.",
        grounds.mine_count,
        **values,
        numbers=number_list(others),
    )
