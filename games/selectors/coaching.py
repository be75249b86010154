"""The hint before the first reveal, when the game's start guarantees a safe cell."""

from games.engine.grid import Point
from games.engine.laying import Start
from games.engine.position import MARKED
from games.models import Game
from games.phrases import gettext as _
from games.solver.hints import Hint
from games.solver.inference import Kind
from games.solver.proofs import Step


def opening_hint(game: Game, first: int) -> Hint:
    point = game.board.grid.point(first)
    if game.board.bitmap is None:
        text = _("Your first reveal is safe wherever it is. Try %(cell)s.", cell=point)
    else:
        text = _("This board is meant to begin at %(cell)s, which is safe.", cell=point)
    steps = [Step(Kind.GUESS, text, safe=(first,))]
    if game.cells[first] == MARKED:
        steps.append(Step(Kind.GUESS, _("Remove the mark from %(cell)s to reveal it.", cell=point)))
    return Hint(first, risk=0.0, exact=True, steps=steps)


def promised_first_cell(game: Game) -> int | None:
    board = game.board
    if game.has_started or board.start == Start.RANDOM:
        return None
    if board.bitmap is not None:
        return board.start_cell
    # A corner most often opens up an ordinary board; the middle most often a no-guess one.
    middle = Point((board.width + 1) // 2, (board.height + 1) // 2)
    return board.grid.index(middle) if board.start == Start.NO_GUESS else 0
