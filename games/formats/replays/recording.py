"""What a replay file says, in the same terms for every format. None of it is checked yet."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.phrases import gettext as _
from games.phrases import reason_of

CUT_SHORT = _("the file is cut short.")
DAMAGED = _("the file is damaged, or from a version of its program that we cannot read.")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Event(NamedTuple):
    ms: int
    kind: str  # as RAWVF and EVF name them: see `Mouse`
    cell: Point | None  # None when the pointer is off the board


@dataclass(frozen=True, slots=True)
class Recording:
    layout: Layout
    events: list[Event]  # without the pointer's mere movements
    last_event_ms: int  # of any kind
    time_ms: int | None = None  # from the first reveal
    won: bool | None = None
    bbbv: int | None = None
    started_at: datetime | None = None
    lives: int = 1
    question_marks: bool = False  # a second right click leaves one
    click_chords: bool = False  # a left click on a number chords
    is_aided: bool = False  # the board was known, or the program helped
    foreign_rule: str = ""  # names a rule that our engine lacks


def cell_at(grid: Grid, x: int, y: int, pixels: int) -> Point | None:
    point = Point(x // pixels + 1, y // pixels + 1)
    return point if point in grid else None


def layout_of(width: int, height: int, mines: Iterable[Point]) -> Layout:
    try:
        grid = Grid(width, height)
        return Layout.of(grid, map(grid.index, mines))
    except ValueError as error:
        raise FormatError(
            _("its board cannot be played here. %(reason)s", reason=reason_of(error))
        ) from None


def since_epoch(microseconds: int) -> datetime | None:
    try:
        return _EPOCH + timedelta(microseconds=microseconds)
    except OverflowError:
        return None


def moment(year: int, month: int, day: int, hour: int, minute: int, second: int) -> datetime | None:
    """The player's own clock, whose zone no file names, so it is taken for UTC."""
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
