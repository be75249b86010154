"""RAWVF replays: `Key: value` lines, the rows under `Board:`, then events that we pass over."""

import re

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.formats.errors import FormatError, quoted
from games.formats.lines import MAX_CHARACTERS, Line, filled_lines
from games.formats.text_grid import Size, read_rows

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
        raise FormatError("The RAWVF file holds a second board. Import one board at a time.")
    lines = filled_lines(text[: events.start()] if events else text)
    board = next((index for index, line in enumerate(lines) if _key(line) == "board"), None)
    if board is None:
        raise FormatError("The RAWVF file has no “Board:” line. It may be cut short.")
    header, rows = lines[:board], lines[board + 1 :]
    width_line, width = _number(header, "Width")
    _, height = _number(header, "Height")
    mines_line, mine_count = _number(header, "Mines")
    with width_line.blamed():
        grid = Grid(width, height)
    with mines_line.blamed():
        grid.check_mine_count(mine_count)
    return read_rows(rows, Size(grid, mine_count, source="the RAWVF header"))


def _key(line: Line) -> str | None:
    key, colon, _ = line.content.partition(":")
    return key.strip().lower() if colon else None


def _number(header: list[Line], key: str) -> tuple[Line, int]:
    lines = [line for line in header if _key(line) == key.lower()]
    if not lines:
        raise FormatError(f"The RAWVF file has no “{key}:” line above its board.")
    if len(lines) > 1:
        raise lines[1].error(f"“{key}:” is given a second time.")
    value = lines[0].content.partition(":")[2].strip(' \t,;"')
    if not _NUMBER.fullmatch(value):
        raise lines[0].error(f"“{key}:” takes a whole number, not {quoted(value)}.")
    return lines[0], int(value)
