"""The events and settings of a RAWVF replay."""

import re
from collections.abc import Iterator

from games.engine.grid import Grid, Point
from games.engine.position import NUMBERS
from games.engine.rules import MAX_HEALTH
from games.formats.decoding import decode
from games.formats.errors import FormatError, quoted
from games.formats.headers import Header
from games.formats.lines import Line, numbered_lines
from games.formats.rawvf import Sections
from games.formats.replays.dates import date_in
from games.formats.replays.modes import named_mode
from games.formats.replays.pointer import Sighting, cell_at, follow
from games.formats.replays.recording import CUT_SHORT, Mode, Recording, Shown
from games.phrases import gettext as _

PROGRAM = "minesweeper-site"  # in our own exports
SQUARE_SIZE = 16  # unless the file names another

_SECONDS = r"-?[0-9]{1,6}(?:[.,][0-9]{1,20})?"
_TIMED = re.compile(rf"({_SECONDS})\s+([a-z]+)\b\s*(.*)")
_TIME = re.compile(rf"({_SECONDS}) ?s?")
_BUTTONS = "lc|lr|rc|rr|mc|mr|sc"
_MOUSE_EVENT = re.compile(
    rf"({_SECONDS})\s+(mv|{_BUTTONS})\b\s*"
    r"(?:(-?[0-9]{1,9})\s+(-?[0-9]{1,9})\s*)?"  # the column and the row
    r"\(\s*(-?[0-9]{1,9})[\s,]+(-?[0-9]{1,9})\s*\)(?:\s*\([lrm]*\))?"
)
# A button's name, a place in pixels, or a line with little but an event's digits.
_PART_OF_EVENT = re.compile(
    rf"\b(?:{_BUTTONS})\b|\(-?[0-9]+ -?[0-9]+\)|^-?[0-9.][0-9.,() ]*(?:[cvlrms]\b|$)"
)
_NUMBER_SHOWN = re.compile(r"number([0-8])\s+([0-9]{1,9})\s+([0-9]{1,9})")
_ZEROS_AFTER_NAME = re.compile(rb"(?i)((?:player|version|skin):[^\r\n\0:]*)\0+(?= *[\r\n])")
_ZEROS_IN_NO_TEXT = 8  # no text has this many zero bytes in a row, in any encoding
_NOT_SPELLING = re.compile(r"[\W_]+")

_WINS = ("won", "win")
_LOSSES = ("lost", "loss", "boom", "blast")
_OTHER_ENDINGS = ("defeat", "nonstandard", "abandoned", "unfinished", "notfinished")
_ENDINGS = (*_WINS, *_LOSSES, *_OTHER_ENDINGS)
_SWITCHES = {
    **dict.fromkeys(("on", "yes", "true", "1", "enabled"), True),
    **dict.fromkeys(("off", "no", "false", "0", "disabled", "none", "null", ""), False),
}
_SAVING_ONLY_ENDED = ("minesweeperarbiter", "minesweeperclone")
_FOREIGN_SWITCHES = ("Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse", "SuperFlag")


def read_rawvf_replay(data: bytes) -> Recording:
    sections = Sections.of(_text_of(data))
    header, layout = _respelt(sections.header), sections.layout()
    if not sections.events:
        raise FormatError(_("it has no “Events:” line, so it is only a board, or cut short."))
    pixels = header.number("SquareSize") if header.text("SquareSize") else SQUARE_SIZE
    if not pixels:
        raise header.required_line("SquareSize").error(_("a square cannot be 0 pixels wide."))
    lives = header.number("Lives") if header.text("Lives") else 1
    events = _Events(sections, layout.grid, pixels)
    path = follow(layout.grid, pixels, events.sightings())
    ending = _plain(header.text("Status")) or events.ending
    if events.has_started and not (ending or header.text("Time")):  # nothing else shows its end
        raise FormatError(CUT_SHORT)
    bbbv = header.text("BBBV") or header.text("3BV")
    return Recording(
        layout,
        path.events,
        max(path.last_ms, events.last_ms),
        _time_ms(header),
        may_end_idle=ending in _OTHER_ENDINGS,
        may_be_late=header.text("Program") == PROGRAM,
        won=ending in _WINS if ending in _ENDINGS else None,
        has_ended=_plain(header.text("Program")) in _SAVING_ONLY_ENDED,
        # For a loss, some programs give only the 3BV that was solved.
        bbbv=int(bbbv) if re.fullmatch("[0-9]{1,9}", bbbv) and ending in ("", *_WINS) else None,
        shown=events.shown,
        started_at=date_in(header.text("Timestamp")),
        lives=max(lives, 1),
        question_marks=_is_on(header, "Marks") or _is_on(header, "QuestionMarks"),
        openings_clear_marks=_is_on(header, "DestructiveOpenings"),
        click_chords=_is_on(header, "SuperClick"),
        mode=_mode(header, lives),
    )


def _text_of(data: bytes) -> str:
    """Decode the file. Old programs leave zero bytes after a name; any others are damage."""
    data = _ZEROS_AFTER_NAME.sub(rb"\1", data) if 0 in data else data
    if b"\0" * _ZEROS_IN_NO_TEXT in data or "\0" in (text := decode(data)):
        raise FormatError(_("the file is damaged or cut short."))
    return text


def _plain(words: str) -> str:
    """Case, spaces and punctuation do not matter in a setting's name or value."""
    return _NOT_SPELLING.sub("", words.lower())


def _respelt(header: Header) -> Header:
    parts = ((line.number, *line.content.partition(":")) for line in header.lines)
    lines = [Line(number, _plain(key) + colon + value) for number, key, colon, value in parts]
    return header._replace(lines=lines)


class _Events:
    """The lines under “Events:”. The other attributes are filled in as its sightings are read."""

    def __init__(self, sections: Sections, grid: Grid, pixels: int) -> None:
        self._lines = numbered_lines(sections.events, first=sections.events_line)
        self._grid, self._pixels = grid, pixels
        self._misplaced: Line | None = None
        self.shown: list[Shown] = []
        self.has_started, self.ending = False, ""
        self.last_ms = 0  # of the events that are not the mouse's

    def sightings(self) -> Iterator[Sighting]:
        x = y = 0
        for line in self._lines:
            content = line.content.lower()
            if found := _MOUSE_EVENT.fullmatch(content):
                time, kind, column, row, pixel_x, pixel_y = found.groups()
                # The pixels decide, because some programs count columns from 0, and others from 1.
                x, y = int(pixel_x), int(pixel_y)
                if column and not self._fits(int(column), int(row), x, y):
                    if kind != "mv":
                        raise self._misfit(line)
                    self._misplaced = self._misplaced or line
                yield _milliseconds(time), kind, x, y
            elif (timed := _TIMED.fullmatch(content)) and timed[2] == "mt":
                yield _milliseconds(timed[1]), "mt", x, y
            else:
                self._read_other(line, content, timed)
        if self._misplaced:  # report a bad movement only if no click was bad
            raise self._misfit(self._misplaced)

    def _read_other(self, line: Line, content: str, timed: re.Match[str] | None) -> None:
        """Read a line that is not a mouse event: a board or game event, or a comment."""
        if _PART_OF_EVENT.search(content) or (timed and timed[2] == "mv"):
            raise _not_an_event(line)
        if timed:
            self.last_ms = max(self.last_ms, _milliseconds(timed[1]))
            content = content[timed.start(2) :]
        if shown := _NUMBER_SHOWN.fullmatch(content):
            self.shown.append(
                Shown(None, Point(int(shown[2]), int(shown[3])), NUMBERS[int(shown[1])])
            )
        elif content == "start":
            self.has_started = True
        elif _plain(content) in _ENDINGS:
            self.ending = self.ending or _plain(content)

    def _fits(self, column: int, row: int, x: int, y: int) -> bool:
        if (column - x // self._pixels, row - y // self._pixels) in ((0, 0), (1, 1)):
            return True
        if cell_at(self._grid, x, y, self._pixels):
            return False
        # Off the board, some programs give the nearest cell.
        return not (1 < column < self._grid.width - 1 and 1 < row < self._grid.height - 1)

    def _misfit(self, line: Line) -> FormatError:
        return line.error(
            _(
                "the column and row do not fit the pixels, with squares of %(size)s pixels.",
                size=self._pixels,
            )
        )


def _milliseconds(seconds: str) -> int:
    return round(1000 * float(seconds.replace(",", ".")))


def _not_an_event(line: Line) -> FormatError:
    return line.error(
        _(
            "%(text)s is damaged or cut short. An event looks like 1.250 lc 2 3 (24 40).",
            text=quoted(line.content),
        )
    )


def _is_on(header: Header, key: str) -> bool:
    if (is_on := _SWITCHES.get(_plain(text := header.text(key)))) is None:
        raise header.required_line(key).error(
            _("“%(key)s:” takes On or Off, not %(text)s.", key=key, text=quoted(text))
        )
    return is_on


def _time_ms(header: Header) -> int | None:
    if not (text := header.text("Time")):
        return None
    if not (found := _TIME.fullmatch(text.lower())) or text.startswith("-"):
        raise header.required_line("Time").error(
            _("“Time:” takes seconds, such as 12.340, not %(text)s.", text=quoted(text))
        )
    return _milliseconds(found[1])


def _mode(header: Header, lives: int) -> Mode:
    if (mode := named_mode(_plain(header.text("Mode")))) is None:
        return Mode(foreign_rule=quoted(f"Mode: {header.text('Mode')}"))
    if _plain(header.text("Level")) == "marathon":
        return Mode(foreign_rule=quoted("Level: Marathon"))
    if lives > MAX_HEALTH:
        return Mode(foreign_rule=_("more than %(most)s lives", most=MAX_HEALTH))
    switch = next((quoted(key) for key in _FOREIGN_SWITCHES if _is_on(header, key)), "")
    return mode._replace(foreign_rule=switch)
