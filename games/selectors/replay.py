"""An ended game, move by move."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from games import access
from games.engine.moves import Move
from games.engine.position import COVERED
from games.engine.replay import Hesitation, longest_hesitations, solved_by
from games.formats.replays.rawvf_writing import write_rawvf
from games.models import Game
from games.modes import mode_of
from games.selectors.games import with_mines
from games.selectors.moves import PlayedMove, moves_of, replay_stored_moves

_PACE_STEPS = 24
_HESITATIONS = 3


@dataclass(frozen=True, slots=True)
class Frame:
    at_ms: int
    move: Move
    changes: dict[int, str]  # the new content of each cell that the move changed
    author: int | None  # in a shared game


def changes_of(game: Game) -> Iterator[tuple[PlayedMove, dict[int, str]]]:
    """Each move, with the new content of each cell that it changed."""
    for played, replayed in replay_stored_moves(game, access.require_layout(game)):
        yield played, replayed.changes


def shown_by_ending(game: Game) -> dict[int, str]:
    """The mines and the wrong marks, by their cells."""
    shown = enumerate(with_mines(game.cells, access.require_layout(game)))
    return {index: cell for index, cell in shown if cell != game.cells[index]}


def frames_of(game: Game) -> Iterator[Frame]:
    for number, (played, changes) in enumerate(changes_of(game), 1):
        ending = shown_by_ending(game) if number == game.move_count else {}
        yield Frame(played.at_ms, played.move, changes | ending, played.author)


def board_after(game: Game, frames: Iterable[Frame]) -> tuple[str, int]:
    """The cells and the time that those frames lead to."""
    cells, at_ms = [COVERED] * game.board.grid.area, 0
    for frame in frames:
        at_ms = frame.at_ms
        for index, cell in frame.changes.items():
            cells[index] = cell
    return "".join(cells), at_ms


def pace_of(game: Game) -> dict[int, int]:
    """The 3BV solved by each of some evenly spaced moments, which end with the game's end."""
    layout = access.require_layout(game)
    steps = range(_PACE_STEPS + 1)
    moments = sorted({game.elapsed_ms * step // _PACE_STEPS for step in steps})
    solved = solved_by(layout, game.engine_rules, _timed_moves(game), moments)
    return dict(zip(moments, solved, strict=True))


def hesitations_of(game: Game) -> list[Hesitation]:
    return longest_hesitations(_timed_moves(game), _HESITATIONS)


def as_rawvf(game: Game) -> str:
    mode = mode_of(game)
    return write_rawvf(
        access.require_layout(game),
        game.full_health,
        _timed_moves(game),
        time_ms=game.elapsed_ms,
        started_at=mode.started_at,
        was_known=mode.was_board_known,
        was_hinted=game.hinted,
    )


def _timed_moves(game: Game) -> Iterator[tuple[int, Move]]:
    return ((each.at_ms, each.move) for each in moves_of(game))
