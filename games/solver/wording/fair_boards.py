"""What hints and explanations say of a guess on a fair board."""

from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.phrases import Phrase
from games.phrases import gettext as _


def any_guess(cell: Point) -> Phrase:
    return _(
        "No cell can be proven safe, so on this board any guess is safe, unless it is a proven "
        "mine. Try %(cell)s.",
        cell=cell,
    )


def kept_safe(move: Move) -> Phrase:
    if move.action is Action.CHORD:
        return _(
            "The chord at %(cell)s was a forced guess, which is always safe on this board.",
            cell=move.point,
        )
    return _("%(cell)s was a forced guess, which is always safe on this board.", cell=move.point)


def certain_to_hit(move: Move) -> Phrase:
    if move.action is Action.CHORD:
        return _(
            "The chord at %(cell)s was a needless guess, which always hits on a strict board.",
            cell=move.point,
        )
    return _("%(cell)s was a needless guess, which always hits on a strict board.", cell=move.point)


def too_tangled_to_move() -> Phrase:
    return _("Where a position is too tangled to count, even a fair board moves no mine.")
