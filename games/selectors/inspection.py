"""What staff may see of a game or a board. They can play too, so they get no head start."""

from dataclasses import dataclass

from games.engine.layout import Layout
from games.engine.position import NUMBERS
from games.models import Board, Game, Status
from games.selectors.games import MINE, with_mines

_LIVE_DAILY = "Today's daily board stays hidden until the day ends (UTC)."
_UNFINISHED = "The mines and the 3BV stay hidden until the game ends."
_IN_PLAY = "These mines are in an unfinished game, so they stay hidden until it ends."


@dataclass(frozen=True, slots=True)
class Sight:
    cells: str = ""  # without them, where each move was made is hidden too
    bbbv: int | None = None
    withheld: str = ""  # why something is missing
    shows_moves: bool = False


def sight_of_game(game: Game) -> Sight:
    if game.is_deleted:
        return Sight(withheld="The player deleted this game. Only its result is kept.")
    if game.board.is_live_daily:
        return Sight(withheld=_LIVE_DAILY)
    if game.status == Status.PAUSED:
        return Sight(withheld="The board and the moves are hidden while the game is paused.")
    # One game's cells and moves tell where the mines are in another on the same board.
    if game.board.games.filter(ended_at=None, is_deleted=False).exclude(pk=game.pk).exists():
        # The moves' times stay, or starting over would keep a held result from being judged.
        return Sight(withheld=_IN_PLAY, shows_moves=True)
    if layout := game.shown_layout:
        return Sight(with_mines(game.cells, layout), game.shown_bbbv, shows_moves=True)
    return Sight(game.cells, withheld=_UNFINISHED, shows_moves=True)


def sight_of_board(board: Board) -> Sight:
    if board.is_live_daily:
        return Sight(withheld=_LIVE_DAILY)
    if board.bitmap is None:
        return Sight(withheld="The mines are not laid until the first reveal.")
    games = board.games.filter(is_deleted=False)
    if games.filter(ended_at=None).exists():
        return Sight(withheld=_IN_PLAY)
    game = games.first()
    if game is None or game.shown_layout is None:
        return Sight(withheld="The mines are shown only while an ended game on them is kept.")
    return Sight(_solution(game.shown_layout), game.shown_bbbv)


def _solution(layout: Layout) -> str:
    return "".join(
        MINE if mined else NUMBERS[layout.number(index)] for index, mined in enumerate(layout.mined)
    )
