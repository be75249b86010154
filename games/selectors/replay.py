"""An ended game, move by move."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from games import access
from games.engine.moves import Move
from games.engine.position import COVERED, NUMBERS, Position
from games.engine.replay import Hesitation, longest_hesitations, solved_by
from games.formats.replays.rawvf_writing import write_rawvf
from games.models import Game
from games.modes import mode_of
from games.selectors.games import with_mines
from games.selectors.moves import PlayedMove, moves_of, replay_stored_moves

_PACE_STEPS = 24
_HESITATIONS = 3


class Frame(NamedTuple):
    at_ms: int
    move: Move
    changes: dict[int, str]  # the new content of each cell that the move changed
    author: int | None  # in a shared game


def changes_of(game: Game) -> Iterator[tuple[PlayedMove, dict[int, str]]]:
    """Each move, with the new content of each cell that it changed."""
    for played, replayed in replay_stored_moves(game, access.require_layout(game)):
        yield played, replayed.changes


def shown_by_ending(game: Game) -> dict[int, str]:
    """Return the mines and wrong marks that appear when the game ends, by cell index."""
    shown = enumerate(with_mines(game.cells, access.require_layout(game)))
    return {index: cell for index, cell in shown if cell != game.cells[index]}


def frames_of(game: Game) -> Iterator[Frame]:
    for number, (played, changes) in enumerate(changes_of(game), 1):
        if number == game.move_count:
            changes |= shown_by_ending(game)
        yield Frame(played.at_ms, played.move, changes, played.author)


class Overview(NamedTuple):
    """What a replay's page says beside its frames."""

    cells: str  # after the moves that are shown
    at_ms: int  # of the last of those
    pace: dict[int, int]  # the 3BV solved by evenly spaced moments, the last at the game's end
    hesitations: list[Hesitation]


def overview_of(game: Game, frames: Iterable[Frame], shown: int) -> Overview:
    """Summarise a replay, with the board as it was after the first `shown` moves."""
    cells, at_ms, times, moves = [COVERED] * game.board.grid.area, 0, [], []
    revealed_at = {}
    for number, frame in enumerate(frames, 1):
        times.append(frame.at_ms)
        moves.append(frame.move)
        if is_shown := number <= shown:
            at_ms = frame.at_ms
        for index, cell in frame.changes.items():
            if is_shown:
                cells[index] = cell
            if cell in NUMBERS:
                revealed_at[index] = frame.at_ms
    moments = sorted({game.elapsed_ms * step // _PACE_STEPS for step in range(_PACE_STEPS + 1)})
    solved = solved_by(access.require_layout(game), revealed_at, moments)
    hesitations = longest_hesitations(zip(times, moves, strict=True), _HESITATIONS)
    return Overview("".join(cells), at_ms, dict(zip(moments, solved, strict=True)), hesitations)


def position_before(game: Game, frames: Iterable[Frame], number: int) -> tuple[Position, Move]:
    """What the player knew before the move with that number, and the move."""
    cells, frames = [COVERED] * game.board.grid.area, iter(frames)
    for frame in islice(frames, number - 1):
        for index, cell in frame.changes.items():
            cells[index] = cell
    return Position(game.board.grid, game.board.mine_count, "".join(cells)), next(frames).move


def as_rawvf(game: Game) -> str:
    mode = mode_of(game)
    return write_rawvf(
        access.require_layout(game),
        game.full_health,
        ((each.at_ms, each.move) for each in moves_of(game)),
        time_ms=game.elapsed_ms,
        started_at=mode.started_at,
        was_known=mode.was_board_known,
        was_hinted=game.hinted,
    )
