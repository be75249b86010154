"""Minegauler's `.mgb`: JSON with `x_size`, `y_size` and `mine_coords`, counted from 0."""

import json
import re
from typing import Any

from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.formats.errors import FormatError, quoted
from games.formats.lines import Line
from games.phrases import gettext as _
from games.phrases import reason_of

_KEYS = ('"x_size"', '"mine_coords"')
_OBJECT_START = re.compile(r'\{\s*"')


def resembles_minegauler(lines: list[Line]) -> bool:
    return any(key in line.text.lower() for line in lines for key in _KEYS)


def read_minegauler(lines: list[Line]) -> Layout:
    board = _the_object("\n".join(line.text.lower() for line in lines))
    per_cell = board.get("per_cell", 1)
    if type(per_cell) is not int or per_cell < 1:
        raise FormatError(_("A Minegauler board needs a whole number from 1 for per_cell."))
    if per_cell > 1:
        raise FormatError(
            _("The Minegauler board allows several mines in one cell, which this site does not.")
        )
    width, height, places = map(board.get, ("x_size", "y_size", "mine_coords"))
    if not (type(width) is type(height) is int and isinstance(places, list)):
        raise FormatError(
            _("A Minegauler board needs whole numbers for x_size and y_size, and mine_coords.")
        )
    try:
        grid = Grid(width, height)
        mines = [grid.index(_point(place)) for place in places]
        layout = Layout.of(grid, mines)
    except ValueError as error:
        raise FormatError(
            _("The Minegauler board cannot be played. %(reason)s", reason=reason_of(error))
        ) from None
    if layout.mine_count < len(mines):
        raise FormatError(_("The Minegauler board lists a mine twice."))
    return layout


def _the_object(text: str) -> dict[str, Any]:
    """The JSON object in the text, which may have a title above it and notes below."""
    start = _OBJECT_START.search(text)
    decoder = json.JSONDecoder(parse_int=_small_number, object_pairs_hook=_each_key_once)
    try:
        found, end = decoder.raw_decode(text, start.start() if start else 0)
    except (json.JSONDecodeError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise FormatError(_("The Minegauler board is not valid JSON. It is damaged or cut short."))
    if any(key in text[end:] for key in _KEYS):
        raise FormatError(_("The text holds a second board. Import one board at a time."))
    return found


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise FormatError(_("The Minegauler board gives a setting twice, so it is damaged."))
    return found


def _small_number(digits: str) -> int | None:
    """None for a huge number, which an error message would otherwise quote in full."""
    return int(digits) if len(digits) <= 9 else None


def _point(place: object) -> Point:
    match place:
        case [x, y] if type(x) is type(y) is int:
            return Point(x + 1, y + 1)
    raise ValueError(_("%(text)s is not a column and a row.", text=quoted(str(place))))
