"""The pointer's path, reduced to its clicks. The path is not kept, but it shows up damage."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from games.engine.grid import Grid, Point
from games.formats.errors import FormatError
from games.formats.replays.recording import MAX_CLICKS, TICK_MS, TOO_MANY_CLICKS, Event, seconds
from games.phrases import gettext as _

Sighting = tuple[int, str, int, int]  # milliseconds, the kind of event, and x and y in pixels

# By their codes in EVF. RMV has the first seven.
KINDS = ("", "mv", "lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m")

MOST_EVENTS = 10 * MAX_CLICKS
_LEAST_SHIFT = 16  # in pixels
_point = cache(Point)  # finding one is quicker than making it, and boards have a largest size
# The button that each kind of event is about, and whether that is down afterwards.
_BUTTONS = {
    **{f"{button}{way}": (button, way == "c") for button in "lrm" for way in "cr"},
    "sc": ("l", True),
}


class Path(NamedTuple):
    events: list[Event]
    last_ms: int
    ends_on_release: bool
    is_within: bool  # the pointer never passed the board's edges


def cell_at(grid: Grid, x: int, y: int, pixels: int) -> Point | None:
    column, row = x // pixels, y // pixels
    return (
        _point(column + 1, row + 1) if 0 <= column < grid.width and 0 <= row < grid.height else None
    )


def follow(grid: Grid, pixels: int, sightings: Iterable[Sighting]) -> Path:
    events: list[Event] = []
    before = earlier = None
    last_ms, last_kind = 0, ""
    right, bottom, is_within = grid.width * pixels, grid.height * pixels, True
    for sighting in sightings:
        ms, kind, x, y = sighting
        if x < 0 or y < 0 or x > right or y > bottom:
            is_within = False
        if ms >= last_ms or not before:
            last_ms = ms
        elif ms < last_ms - TICK_MS:  # some programs time movements and clicks a little apart
            raise _backwards(last_ms)
        if kind == last_kind == "mv":  # most are movements that have no click next to them
            before = sighting
            continue
        if last_kind != "mv" and earlier and before and _is_zeroed(earlier, before, sighting):
            raise _misplaced(before[0])
        if kind != "mv":
            if events and ms < events[-1].ms:
                raise _backwards(last_ms)
            if len(events) == MOST_EVENTS:
                raise FormatError(TOO_MANY_CLICKS)
            last_click = before or sighting, sighting
            events.append(Event(ms, kind, cell_at(grid, x, y, pixels)))
        earlier, before, last_kind = before, sighting, kind
    if events and _is_zeroed(*last_click, after=last_click[0]):  # no later place can vouch for it
        raise _misplaced(events[-1].ms)
    return Path(events, last_ms, last_kind in ("lr", "rr", "mr"), is_within)


def buttons_alternate(events: Iterable[Event]) -> bool:
    """Whether each goes down and up in turn. A window that loses the focus can miss a release."""
    is_down: dict[str, bool] = {}
    for event in events:
        if event.kind in _BUTTONS:
            button, goes_down = _BUTTONS[event.kind]
            if is_down.get(button) == goes_down:
                return False
            is_down[button] = goes_down
        else:  # the other kinds do not say which button did what
            is_down = {"l": True, "r": True} if event.kind == "cc" else {}
    return True


def _is_zeroed(before: Sighting, click: Sighting, after: Sighting) -> bool:
    """Whether a byte of a click's place has been set to zero.

    Such a click lies a cell or more off the pointer's path, at just the place that this would give.
    """
    # Nearly every click fails this quick test.
    if before[2] - click[2] < _LEAST_SHIFT and before[3] - click[3] < _LEAST_SHIFT:
        return False
    axes = list(zip(before[2:], click[2:], after[2:], strict=True))
    return all(at in (was, was & 0xFF, was & 0xFF00) for was, at, _next in axes) and any(
        was - at >= _LEAST_SHIFT and abs(then - was) < abs(then - at) for was, at, then in axes
    )


def _backwards(ms: int) -> FormatError:
    return FormatError(
        _(
            "the file is damaged: its clock runs backwards after %(seconds)s seconds.",
            seconds=seconds(ms),
        )
    )


def _misplaced(ms: int) -> FormatError:
    return FormatError(
        _(
            "the file is damaged: a click is missing or out of place at %(seconds)s seconds.",
            seconds=seconds(ms),
        )
    )
