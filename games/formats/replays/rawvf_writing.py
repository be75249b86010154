"""An ended game as a RAWVF replay, which other players' tools can open."""

from collections.abc import Iterable
from datetime import UTC, datetime

from games.engine.figures import bbbv
from games.engine.grid import Point
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.position import UNREVEALED
from games.engine.replay import Replay
from games.engine.rules import Rules
from games.engine.sizes import preset_of
from games.formats.replays.rawvf_reading import PROGRAM, SQUARE_SIZE

_LEVELS = {"small": "Beginner", "medium": "Intermediate", "expert": "Expert", None: "Custom"}
_BUTTONS = {Action.REVEAL: "l", Action.CHORD: "m"}
_MINE_OR_ZERO = bytes.maketrans(b"\0\1", b"0*")


def write_rawvf(
    layout: Layout,
    health: int,
    timed_moves: Iterable[tuple[int, Move]],
    *,
    time_ms: int,
    started_at: datetime | None = None,
    was_known: bool = False,
    was_hinted: bool = False,
    was_rescued: bool = False,
) -> str:
    """Write a game as RAWVF, which has no flag-all rule, so it ends at the last safe cell."""
    timed_moves = list(timed_moves)
    replay = Replay(layout, Rules(health), (move for _, move in timed_moves))
    grid, field = layout.grid, replay.field
    events, last, last_ms, marks = [], Point(1, 1), 0, 0
    for (last_ms, move), played in zip(timed_moves, replay, strict=False):
        is_revealed, last = field.cell(grid.index(move.point)) not in UNREVEALED, move.point
        if move.action is Action.MARK_AROUND:  # other programs have no such move
            for cell in played.changes:
                events += _click(last_ms, "r", grid.point(cell))
        # A right click can only switch a mark, so question marks are left out.
        elif move.action in _BUTTONS or field.marks != marks or is_revealed:
            events += _click(last_ms, _BUTTONS.get(move.action, "r"), last)
        marks = field.marks
    if replay.move_count < len(timed_moves):
        time_ms = last_ms
    if not field.ended:
        events += [_event(time_ms, "mv", last), f"{_seconds(time_ms)} nonstandard"]
    outlived_a_mine = field.hits > 0 and health > 1
    header = {
        "RawVF_Version": "Rev6.1",
        "Program": PROGRAM,
        "Timestamp": started_at and started_at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "Level": _LEVELS[preset_of(grid, layout.mine_count)],
        "Width": grid.width,
        "Height": grid.height,
        "Mines": layout.mine_count,
        "Marks": "Off",
        "Lives": outlived_a_mine and health,
        "Time": _seconds(time_ms),
        "Status": field.ended and ("won" if field.won else "lost"),
        "BBBV": bbbv(layout).total,
        "Mode": _mode(was_known, lives=outlived_a_mine, hinted=was_hinted, rescued=was_rescued),
    }
    settings = [f"{key}: {value}" for key, value in header.items() if value]
    rows = grid.rows(layout.mined.translate(_MINE_OR_ZERO).decode())
    return "\n".join([*settings, "Board:", *rows, "Events:", *events, ""])


def _mode(was_known: bool, **helps: bool) -> str:
    """Some tools will not open a file whose mode is a bare “Cheat”."""
    if used := [name for name, was_used in helps.items() if was_used]:
        return f"Cheat ({used[0]})"
    return "UPK" if was_known else "Classic"


def _seconds(ms: int) -> str:
    return f"{ms // 1000}.{ms % 1000:03}"


def _click(ms: int, button: str, cell: Point) -> list[str]:
    return [_event(ms, kind, cell) for kind in ("mv", f"{button}c", f"{button}r")]


def _event(ms: int, kind: str, cell: Point) -> str:
    x, y = (SQUARE_SIZE * place - SQUARE_SIZE // 2 for place in cell)
    return f"{_seconds(ms)} {kind} {cell} ({x} {y})"
