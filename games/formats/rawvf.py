"""The parts of a RAWVF replay: `Key: value` lines, the rows under `Board:`, then the events."""

import re
from typing import NamedTuple

from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.formats.headers import Header
from games.formats.lines import MAX_CHARACTERS, Line, nonblank_lines
from games.formats.text_grid import read_rows
from games.phrases import gettext as _

# A heading has nothing after its colon, unlike a title such as “Board: the final”.
_EVENTS = re.compile(r'^[ \t"]*events *:[ \t,;"]*$', re.IGNORECASE | re.MULTILINE)
_START = re.compile(r"^0[.,]0+ +start *$", re.MULTILINE)  # FreeSweeper writes no heading above it
_VERSION = re.compile(r'^[ \t"]*rawvf[ _-]?version *:', re.IGNORECASE | re.MULTILINE)
_WIDTH = re.compile(r'^[ \t"]*width *:', re.IGNORECASE | re.MULTILINE)
_BOARD = re.compile(r'^[ \t"]*board *:[ \t,;"]*$', re.IGNORECASE | re.MULTILINE)


def resembles_rawvf(text: str) -> bool:
    head = text[:MAX_CHARACTERS]
    return bool(_VERSION.search(head) or (_WIDTH.search(head) and _BOARD.search(head)))


class Sections(NamedTuple):
    header: Header
    rows: list[Line]
    events: str  # from the “Events:” line on
    events_line: int

    @classmethod
    def of(cls, text: str) -> "Sections":
        events = _EVENTS.search(text, 0, MAX_CHARACTERS) or _START.search(text, 0, MAX_CHARACTERS)
        if events and _BOARD.search(text, events.end()):
            raise FormatError(_("The RAWVF file holds a second board. Import one board at a time."))
        above = text[: events.start()] if events else text
        lines = nonblank_lines(above)
        board = next(
            (index for index, line in enumerate(lines) if _BOARD.match(line.content)), None
        )
        if board is None:
            raise FormatError(_("The RAWVF file has no “Board:” line. It may be cut short."))
        header = Header("RAWVF", lines[:board])
        return cls(header, lines[board + 1 :], text[len(above) :], above.count("\n") + 1)

    def layout(self) -> Layout:
        return read_rows(self.rows, self.header.size("Width", "Height", "Mines"))


def read_rawvf(text: str) -> Layout:
    return Sections.of(text).layout()
