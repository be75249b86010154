"""MBF: width, height, a 16-bit mine count, then x and y for each mine, counted from 0."""

import codecs
import struct

from games.engine.grid import MAX_SIDE, Grid
from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.phrases import gettext as _
from games.phrases import reason_of

_HEADER = struct.Struct(">BBH")
# Other files that could be mistaken for MBF. The last is ZIP, which spreadsheet workbooks use.
_OTHER_SIGNATURES = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"PK\3\4")


def resembles_mbf(data: bytes) -> bool:
    """Whether the bytes start like MBF and unlike text. Used to pick the error for a bad file."""
    if len(data) < _HEADER.size or data.startswith(_OTHER_SIGNATURES):
        return False
    width, height, mine_count = _HEADER.unpack_from(data)
    if max(width, height) > MAX_SIDE and len(data) != _HEADER.size + 2 * mine_count:
        return False  # both the size and the length are wrong for MBF
    return 0 not in (width, height) and mine_count <= MAX_SIDE**2 and min(data[2:]) < ord("\t")


def read_mbf(data: bytes) -> Layout:
    if len(data) < _HEADER.size:
        raise FormatError(_("The MBF board is cut short: it ends before its mine count."))
    width, height, mine_count = _HEADER.unpack_from(data)
    try:
        grid = Grid(width, height)
        grid.check_mine_count(mine_count)
    except ValueError as error:
        raise FormatError(
            _("Read as MBF, this is not a playable board. %(reason)s", reason=reason_of(error))
        ) from None
    length = _HEADER.size + 2 * mine_count
    if len(data) != length:
        raise _wrong_length(mine_count, length, len(data))
    mines: set[int] = set()
    for number, (x, y) in enumerate(struct.iter_unpack("BB", data[_HEADER.size :]), 1):
        mine = {"number": number, "x": x + 1, "y": y + 1}
        if x >= width or y >= height:
            raise FormatError(
                _(
                    "Mine %(number)s of the MBF board, at column %(x)s, row %(y)s, "
                    "is off the %(width)s × %(height)s board.",
                    **mine,
                    width=width,
                    height=height,
                )
            )
        if y * width + x in mines:
            raise FormatError(
                _(
                    "Mine %(number)s of the MBF board, at column %(x)s, row %(y)s, "
                    "is listed twice.",
                    **mine,
                )
            )
        mines.add(y * width + x)
    return Layout.of(grid, mines)


def _wrong_length(mine_count: int, expected: int, found: int) -> FormatError:
    figures = {"mines": mine_count, "expected": expected, "found": found}
    if found < expected:
        return FormatError(
            _(
                "The MBF board is cut short: with a mine count of %(mines)s it takes %(expected)s "
                "bytes, not %(found)s.",
                **figures,
            )
        )
    return FormatError(
        _(
            "The MBF board is too long: with a mine count of %(mines)s it takes %(expected)s "
            "bytes, not %(found)s.",
            **figures,
        )
    )


def write_mbf(layout: Layout) -> bytes:
    grid = layout.grid
    places = (bytes((point.x - 1, point.y - 1)) for point in map(grid.point, layout.mines))
    return _HEADER.pack(grid.width, grid.height, layout.mine_count) + b"".join(places)
