"""What a fair board did about each guess, in a few words to follow the move's verdict."""

from typing import Any

from django.utils.translation import gettext as _

from games.engine.laying import Ruling
from games.models import Game
from games.solver.verdicts import Verdict


def ruling_notes(game: Game, judged: list[dict[str, Any]]) -> dict[int, str]:
    """By move number. A guess that needed no ruling has one too, as its risk was not real."""
    if not game.is_fair:
        return {}
    promised = {(Verdict.FORCED_GUESS, False): _("safe on a fair board")}
    if game.is_strict:
        promised[Verdict.NEEDLESS_GUESS, True] = _("certain to hit on a strict board")
    ruled = {
        Ruling.RESCUED: _("rescued: the mines were moved"),
        Ruling.PUNISHED: _("strict: a mine was moved here"),
        Ruling.TANGLED: _("too tangled to move the mines"),
    }
    outcomes = {move["number"]: (move["verdict"], move["hit"]) for move in judged}
    notes = {number: promised[each] for number, each in outcomes.items() if each in promised}
    return notes | {number: ruled[ruling] for number, ruling in game.rulings}


def promise_of(game: Game) -> str:
    """A warning for wherever the review gives risks, which take no account of the promise."""
    if game.is_strict:
        return _(
            "These risks go by the numbers alone. On this strict board a forced guess was safe, "
            "and a needless one was certain to hit."
        )
    if game.is_fair:
        return _("These risks go by the numbers alone. On this fair board a forced guess was safe.")
    return ""
