"""The events and settings of a RAWVF replay."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from games.engine.grid import Grid
from games.engine.rules import MAX_HEALTH
from games.formats.decoding import decode
from games.formats.errors import FormatError, quoted
from games.formats.headers import Header
from games.formats.lines import Line, numbered_lines
from games.formats.rawvf import Sections
from games.formats.replays.recording import Event, Recording, cell_at, moment, since_epoch
from games.phrases import gettext as _

SQUARE_SIZE = 16  # unless the file names another

_SECONDS = r"-?[0-9]{1,6}(?:[.,][0-9]{1,20})?"
_TIMED = re.compile(rf"({_SECONDS})\s+([a-z]+)\b\s*(.*)")
_TIME = re.compile(rf"({_SECONDS}) ?s?")
_PLACE = re.compile(
    r"(?:(?P<column>-?[0-9]{1,9})\s+(?P<row>-?[0-9]{1,9})\s*)?"
    r"\(\s*(?P<x>-?[0-9]{1,9})[\s,]+(?P<y>-?[0-9]{1,9})\s*\)(?:\s*\([lrm]*\))?"
)
_BUTTONS = ("lc", "lr", "rc", "rr", "mc", "mr", "sc")
_BUTTON = re.compile(rf"\b(?:{'|'.join(_BUTTONS)})\b")
_ARBITER_DATE = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4})[. ](\d{1,2}):(\d{1,2}):(\d{1,2})")
_EPOCH_TIME = re.compile(r"([0-9]{9,10})(?:[0-9]{3}){0,2}")

_WINS = ("won", "win")
_LOSSES = ("lost", "loss", "boom", "blast")
_OTHER_ENDINGS = ("defeat", "nonstandard", "abandoned", "unfinished")
_AIDED_MODES = ("upk", "cheat")
_USUAL_MODES = (*_AIDED_MODES, "", "null", "classic", "standard", "normal", "ng", "density", "eff")
_FOREIGN_SWITCHES = ("Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse", "SuperFlag")


def read_rawvf_replay(data: bytes) -> Recording:
    sections = Sections.of(decode(data))
    header, layout = sections.header, sections.layout()
    if not sections.events:
        raise FormatError(_("it has no “Events:” line, so it is only a board, or cut short."))
    pixels = header.number("SquareSize", SQUARE_SIZE)
    if not pixels:
        raise header.required_line("SquareSize").error(_("a square cannot be 0 pixels wide."))
    events, ending, last_ms = [], header.text("Status").lower(), 0
    for line, ms, kind, rest in _entries(sections):
        last_ms = max(ms, last_ms)
        if kind in _BUTTONS:
            events.append(_button_event(line, ms, kind, rest, layout.grid, pixels))
        elif kind == "mv" and not _PLACE.fullmatch(rest):
            raise _not_an_event(line)
        elif kind == "mt":
            events.append(Event(ms, kind, None))
        elif kind in (*_WINS, *_LOSSES, *_OTHER_ENDINGS) and not rest:
            ending = ending or kind
    time_ms, mode = _time_ms(header), header.text("Mode").lower().partition(" ")[0]
    return Recording(
        layout,
        events,
        # A player who gave up may have sat still before that.
        last_event_ms=max(last_ms, time_ms or 0) if ending in _OTHER_ENDINGS else last_ms,
        time_ms=time_ms,
        won=ending in _WINS if ending in (*_WINS, *_LOSSES, *_OTHER_ENDINGS) else None,
        started_at=_date(header.text("Timestamp")),
        lives=max(header.number("Lives", 1), 1),
        question_marks=_is_on(header, "Marks") or _is_on(header, "QuestionMarks"),
        click_chords=_is_on(header, "SuperClick"),
        is_aided=mode in _AIDED_MODES,
        foreign_rule=_foreign_rule(header, mode),
    )


def _entries(sections: Sections) -> Iterator[tuple[Line, int, str, str]]:
    """Notes and what the board did have no time of their own, and come with that of 0."""
    for line in numbered_lines(sections.events, first=sections.events_line):
        content = line.content.lower()
        if found := _TIMED.fullmatch(content):
            yield line, _milliseconds(found[1]), found[2], found[3]
        elif _BUTTON.search(content):
            raise _not_an_event(line)
        else:
            yield line, 0, content, ""


def _milliseconds(seconds: str) -> int:
    return round(1000 * float(seconds.replace(",", ".")))


def _not_an_event(line: Line) -> FormatError:
    return line.error(
        _(
            "%(text)s is damaged or cut short. An event looks like 1.250 lc 2 3 (24 40).",
            text=quoted(line.content),
        )
    )


def _button_event(line: Line, ms: int, kind: str, rest: str, grid: Grid, pixels: int) -> Event:
    if not (place := _PLACE.fullmatch(rest)):
        raise _not_an_event(line)
    # The pixels decide, because some programs count columns and rows from 0, and others from 1.
    cell = cell_at(grid, int(place["x"]), int(place["y"]), pixels)
    if cell and place["column"]:
        offsets = (cell.x - int(place["column"]), cell.y - int(place["row"]))
        if offsets not in ((0, 0), (1, 1)):
            raise line.error(
                _(
                    "the column and row do not fit the pixels, with squares of %(size)s pixels.",
                    size=pixels,
                )
            )
    return Event(ms, kind, cell)


def _is_on(header: Header, key: str) -> bool:
    return header.text(key).lower() == "on"


def _time_ms(header: Header) -> int | None:
    if not (text := header.text("Time")):
        return None
    if not (found := _TIME.fullmatch(text.lower())) or text.startswith("-"):
        raise header.required_line("Time").error(
            _("“Time:” takes seconds, such as 12.340, not %(text)s.", text=quoted(text))
        )
    return _milliseconds(found[1])


def _date(text: str) -> datetime | None:
    """None for any form that could be read in two ways, such as 01/02/2024."""
    if found := _EPOCH_TIME.fullmatch(text):
        return since_epoch(int(found[1]) * 10**6)
    if found := _ARBITER_DATE.match(text):
        day, month, year, *clock = map(int, found.groups())
        return moment(year, month, day, *clock)
    with suppress(ValueError, OverflowError):
        date = datetime.fromisoformat(text.upper())
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _foreign_rule(header: Header, mode: str) -> str:
    if mode not in _USUAL_MODES:
        return quoted(f"Mode: {header.text('Mode')}")
    if header.text("Level").lower() == "marathon":
        return quoted("Level: Marathon")
    if header.number("Lives", 1) > MAX_HEALTH:
        return _("more than %(most)s lives", most=MAX_HEALTH)
    return next((quoted(key) for key in _FOREIGN_SWITCHES if _is_on(header, key)), "")
