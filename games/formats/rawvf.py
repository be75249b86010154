"""RAWVF replays: `Key: value` lines, the rows under `Board:`, then events that we pass over."""

import re

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.formats.errors import FormatError, quoted
from games.formats.lines import MAX_CHARACTERS, Line, filled_lines
from games.formats.text_grid import StatedSize, read_rows
from games.phrases import gettext as _

_EVENTS = re.compile(r'^[ \t"]*events *:', re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(r'^[ \t"]*rawvf_version *:', re.IGNORECASE | re.MULTILINE)
_WIDTH = re.compile(r'^[ \t"]*width *:', re.IGNORECASE | re.MULTILINE)
_BOARD = re.compile(r'^[ \t"]*board *:', re.IGNORECASE | re.MULTILINE)
_NUMBER = re.compile(r"[0-9]{1,9}")


def resembles_rawvf(text: str) -> bool:
    head = text[:MAX_CHARACTERS]
    return bool(_VERSION.search(head) or (_WIDTH.search(head) and _BOARD.search(head)))


def read_rawvf(text: str) -> Layout:
    events = _EVENTS.search(text, 0, MAX_CHARACTERS)
    if events and _BOARD.search(text, events.end()):
        raise FormatError(_("The RAWVF file holds a second board. Import one board at a time."))
    lines = filled_lines(text[: events.start()] if events else text)
    board = next((index for index, line in enumerate(lines) if _key(line) == "board"), None)
    if board is None:
        raise FormatError(_("The RAWVF file has no “Board:” line. It may be cut short."))
    header, rows = lines[:board], lines[board + 1 :]
    width_line, width = _number(header, "Width")
    height = _number(header, "Height")[1]
    mines_line, mine_count = _number(header, "Mines")
    with width_line.blamed():
        grid = Grid(width, height)
    with mines_line.blamed():
        grid.check_mine_count(mine_count)
    return read_rows(rows, StatedSize(grid, mine_count, source=_("the RAWVF header")))


def _key(line: Line) -> str | None:
    key, colon, _ = line.content.partition(":")
    return key.strip().lower() if colon else None


def _number(header: list[Line], key: str) -> tuple[Line, int]:
    lines = [line for line in header if _key(line) == key.lower()]
    if not lines:
        raise FormatError(_("The RAWVF file has no “%(key)s:” line above its board.", key=key))
    if len(lines) > 1:
        raise lines[1].error(_("“%(key)s:” is given a second time.", key=key))
    value = lines[0].content.partition(":")[2].strip(' \t,;"')
    if not _NUMBER.fullmatch(value):
        raise lines[0].error(
            _("“%(key)s:” takes a whole number, not %(text)s.", key=key, text=quoted(value))
        )
    return lines[0], int(value)
