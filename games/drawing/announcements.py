"""What a batch of moves did, for the page's live region and so for screen readers."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.drawing.words import outcome
from games.engine.position import BLANK, MARKED, QUESTION
from games.models import Game
from games.services.step import Step


def announcement(game: Game, step: Step) -> str:
    if game.has_ended:
        return outcome(game)
    if step.reveals_last_cell:
        return _("Every safe cell is revealed. Mark the mines to win.")
    if not step.changed:
        return _("Nothing changed")
    hits = step.after.hits - step.before.hits
    revealed = step.after.revealed - step.before.revealed
    if hits and revealed:
        return _("%(hits)s. %(reveals)s") % {
            "hits": _hits(game, hits),
            "reveals": _reveals(revealed),
        }
    if hits:
        return _hits(game, hits)
    if len(step.changed) == 1:
        (index,) = step.changed
        return _one_reveal(game.cells[index]) if revealed else _note(game, index)
    if revealed:
        return _reveals(revealed)
    left = game.mines_left
    return ngettext("%(count)s mine left", "%(count)s mines left", left) % {"count": left}


def _hits(game: Game, count: int) -> str:
    text = ngettext(
        "Mine hit, %(health)s health left", "%(count)s mines hit, %(health)s health left", count
    )
    return text % {"count": count, "health": game.health}


def _reveals(count: int) -> str:
    return ngettext("%(count)s cell revealed", "%(count)s cells revealed", count) % {"count": count}


def _one_reveal(cell: str) -> str:
    if cell == BLANK:
        return _("1 cell revealed: blank")
    return _("1 cell revealed: %(number)s") % {"number": cell}


def _note(game: Game, index: int) -> str:
    left = game.mines_left
    if game.cells[index] == MARKED:
        text = ngettext(
            "Marked at %(cell)s, %(count)s mine left",
            "Marked at %(cell)s, %(count)s mines left",
            left,
        )
    elif game.cells[index] == QUESTION:
        text = ngettext(
            "Question mark at %(cell)s, %(count)s mine left",
            "Question mark at %(cell)s, %(count)s mines left",
            left,
        )
    else:
        text = ngettext(
            "Cleared at %(cell)s, %(count)s mine left",
            "Cleared at %(cell)s, %(count)s mines left",
            left,
        )
    return text % {"cell": game.board.grid.point(index), "count": left}
