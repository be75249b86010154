"""An ended game, move by move."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from games import access
from games.engine.moves import Move
from games.engine.position import COVERED, NUMBERS, Position
from games.engine.replay import Hesitation, Replay, longest_hesitations, solved_by
from games.engine.rules import Rules
from games.engine.spare_clicks import ClickLog
from games.formats.replays.rawvf_writing import write_rawvf
from games.models import Game
from games.modes import mode_of
from games.selectors.games import with_mines
from games.selectors.moves import PlayedMove, moves_of, replay_stored_moves

_PACE_STEPS = 24
_HESITATIONS = 3
_MS_FOR_A_CLICK_OF_A_LINE = 400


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


def frames_of_line(game: Game, line: Iterable[Move]) -> list[Frame]:
    """Other moves on the game's mines, at an even pace."""
    return [
        Frame(number * _MS_FOR_A_CLICK_OF_A_LINE, move, changes, None)
        for number, move, changes, _hit in Replay(access.require_layout(game), Rules(), line)
    ]


def cells_after(game: Game, frames: Iterable[Frame], move_count: int) -> str:
    cells = [COVERED] * game.board.grid.area
    for frame in islice(frames, move_count):
        for index, cell in frame.changes.items():
            cells[index] = cell
    return "".join(cells)


class Overview(NamedTuple):
    """What a replay's page says beside its frames."""

    cells: str  # after the moves that are shown
    at_ms: int  # of the last of those
    pace: dict[int, int]  # the 3BV solved by evenly spaced moments, the last at the game's end
    hesitations: list[Hesitation]
    clicks: ClickLog


def overview_of(game: Game, frames: Iterable[Frame], shown: int) -> Overview:
    """Summarise a replay, with the board as it was after the first `shown` moves."""
    cells, at_ms, times, moves = [COVERED] * game.board.grid.area, 0, [], []
    layout, revealed_at = access.require_layout(game), {}
    clicks = ClickLog(layout, game.engine_rules)
    for number, frame in enumerate(frames, 1):
        times.append(frame.at_ms)
        moves.append(frame.move)
        clicks.add(number, frame.move, frame.changes)
        if is_shown := number <= shown:
            at_ms = frame.at_ms
        for index, cell in frame.changes.items():
            if is_shown:
                cells[index] = cell
            if cell in NUMBERS:
                revealed_at[index] = frame.at_ms
    moments = sorted({game.elapsed_ms * step // _PACE_STEPS for step in range(_PACE_STEPS + 1)})
    pace = dict(zip(moments, solved_by(layout, revealed_at, moments), strict=True))
    hesitations = longest_hesitations(zip(times, moves, strict=True), _HESITATIONS)
    return Overview("".join(cells), at_ms, pace, hesitations, clicks)


def position_before(game: Game, frames: Iterable[Frame], number: int) -> tuple[Position, Move]:
    """What the player knew before the move with that number, and the move."""
    frames = iter(frames)
    cells = cells_after(game, frames, number - 1)
    return Position(game.board.grid, game.board.mine_count, cells), next(frames).move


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
        was_rescued=bool(game.rescues),
    )
