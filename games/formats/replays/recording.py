"""A replay file's contents in a form common to all formats, before any move is played."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from games.engine.grid import Point
from games.engine.layout import Layout
from games.phrases import gettext as _

MAX_CLICKS = 10_000
LOOSE_CLOCK_MS = 1000
TICK_MS = 20

CUT_SHORT = _("the file is cut short.")
DAMAGED = _("the file is damaged, or from a version of its program that we cannot read.")
TOO_MANY_CLICKS = _("it has over %(most)s clicks.", most=MAX_CLICKS)


class Event(NamedTuple):
    ms: int
    kind: str  # as RAWVF and EVF name them: see `Mouse`
    cell: Point | None  # None when the pointer is off the board


class Shown(NamedTuple):
    """A number or a mark that the program drew."""

    ms: int | None  # None if the format's writers do not agree on it
    cell: Point
    state: str  # as in a position


class Mode(NamedTuple):
    is_aided: bool = False  # the board was known, or the program helped
    moves_mines: str = ""  # the mode's name, if it moves mines during play
    foreign_rule: str = ""  # names a rule that our engine lacks


@dataclass(frozen=True, slots=True)
class Recording:
    layout: Layout
    events: list[Event]  # button events only, not movements
    last_event_ms: int  # of any kind
    time_ms: int | None = None  # from the first reveal
    slack_ms: int = LOOSE_CLOCK_MS  # how far `time_ms` may differ from the clicks' time
    may_end_idle: bool = False  # the clock ran on after the last event, until the player gave up
    may_be_late: bool = False  # the time is a server's, which the last click reached later
    may_be_stale: bool = False  # the stated time may be another game's, so trust the clicks
    won: bool | None = None
    has_ended: bool = False  # by a win or a mine, even if the file does not say which
    bbbv: int | None = None
    shown: Sequence[Shown] = ()
    started_at: datetime | None = None
    lives: int = 1
    question_marks: bool = False  # a second right click leaves a question mark
    may_mean_no_questions: bool = False  # programs disagree on that flag, so also try without
    openings_clear_marks: bool = False
    click_chords: bool = False  # a left click on a number chords
    mode: Mode = Mode()  # noqa: RUF009


def seconds(ms: int, places: int = 2) -> Decimal:
    """Seconds as a number, not text, so that each language can format it."""
    return Decimal(f"{ms / 1000:.{places}f}")
