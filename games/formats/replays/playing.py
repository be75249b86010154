"""Plays a recording through the engine, and checks the result against what the file states."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime

from games.engine.figures import Bbbv, bbbv
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import MARKED, NUMBERS
from games.engine.replay import Clicks
from games.engine.rules import Rules
from games.formats.errors import FormatError
from games.formats.replays import claims
from games.formats.replays.mouse import Mouse
from games.formats.replays.recording import MAX_CLICKS, TOO_MANY_CLICKS, Recording, Shown
from games.formats.replays.signatures import Format
from games.phrases import gettext as _

MAX_HOURS = 24
_UNCOVERING = (Action.REVEAL, Action.CHORD)


@dataclass(frozen=True, slots=True)
class Replay:
    """A recorded game that has passed all checks. The player's name is not kept."""

    format: Format
    layout: Layout
    field: Minefield  # as the game ended
    moves: list[tuple[int, Move]]  # (milliseconds since the first reveal, move)
    clicks: Clicks
    first_cell: int
    ever_marked: bool
    bbbv: Bbbv
    time_ms: int
    started_at: datetime | None
    is_aided: bool
    fingerprint: str  # the same for one game in any format


def played(file_format: Format, recording: Recording) -> Replay:
    mode = recording.mode
    if mode.foreign_rule:
        raise FormatError(
            _("it uses rules that this site lacks: %(rule)s.", rule=mode.foreign_rule)
        )
    try:
        return _played(file_format, recording)
    except claims.MismatchError:
        if recording.question_marks and recording.may_mean_no_questions:
            return played(file_format, replace(recording, question_marks=False))
        if not mode.moves_mines:
            raise
    raise FormatError(
        _(
            "its mode, %(mode)s, moves mines during play, and its clicks give another game on "
            "the one board that it holds.",
            mode=mode.moves_mines,
        )
    )


def _played(file_format: Format, recording: Recording) -> Replay:
    layout = recording.layout
    field = Minefield.on(layout, Rules(recording.lives))
    mouse, clicks, ever_marked = Mouse(field, recording), Clicks(), False
    moves: list[tuple[int, Move]] = []
    uncovering: list[tuple[int, int]] = []  # (time, first cell) of each move that revealed cells
    drawn: list[Shown] = []
    for event in recording.events:
        if not (move := mouse.move_for(event)):
            continue
        ms = event.ms
        if field.ended:
            # A program that notes the end of a game records no click after a mine.
            is_exact = field.lost and recording.has_ended
            claims.require_end_by(ms, moves[-1][0], uncovering[0][0], is_exact)
            continue
        if len(moves) >= MAX_CLICKS:
            raise FormatError(TOO_MANY_CLICKS)
        changed = field.apply(move)
        moves.append((ms, move))
        clicks, ever_marked = clicks.after(move, changed), ever_marked or field.marks > 0
        if changed and move.action in _UNCOVERING:
            uncovering.append((ms, changed[0]))
        if recording.openings_clear_marks:
            moves += ((ms, each) for each in _open_under_marks(field, changed))
        if recording.shown:
            drawn += (Shown(ms, layout.grid.point(cell), field.cell(cell)) for cell in changed)
    if not uncovering:
        raise FormatError(_("no cell is ever revealed in it, so there is no game to review."))
    (began, first_cell), figures = uncovering[0], bbbv(layout, field.cells)
    claims.check_bbbv(recording, figures)
    time_ms = claims.checked_time(recording, field, began, moves[-1][0])
    claims.check_result(recording, field, began, time_ms)
    if recording.shown:
        claims.check_shown(recording, drawn, moves[-1][0])
    if time_ms > MAX_HOURS * 3_600_000:
        raise FormatError(_("it lasts over %(most)s hours.", most=MAX_HOURS))
    mode, ended = recording.mode, began + time_ms
    course = (layout.grid.width, layout.mined, [(ms - began, cell) for ms, cell in uncovering])
    return Replay(
        file_format,
        layout,
        field,
        [(0 if ms < began else time_ms if ms > ended else ms - began, move) for ms, move in moves],
        clicks,
        first_cell,
        ever_marked,
        figures,
        time_ms,
        recording.started_at,
        mode.is_aided or recording.lives > 1 or (field.won and bool(mode.moves_mines)),
        hashlib.sha256(repr(course).encode()).hexdigest()[:32],
    )


def _open_under_marks(field: Minefield, changed: list[int]) -> list[Move]:
    """Extend an opening through wrong marks, which stop it in our engine. Returns those moves."""
    made = []
    for cell in changed:  # grows as the opening spreads
        for other in field.grid.neighbours(cell) if field.cell(cell) == NUMBERS[0] else ():
            if field.cell(other) == MARKED and not field.ended:
                point = field.grid.point(other)
                made += [Move(point, Action.CLEAR), Move(point, Action.REVEAL)]
                field.apply(made[-2])
                changed += field.apply(made[-1])
    return made
