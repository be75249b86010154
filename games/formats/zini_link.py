"""Links to the ZiNi calculator and LlamaSweeper: `?b=SIZE&m=CELLS`. They are read, not fetched."""

import re

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.formats.errors import quoted
from games.formats.lines import Line, join_wrapped_digits
from games.phrases import gettext as _

_SIZE = re.compile(r"(?:^|[?&;])b=([0-9]*)", re.IGNORECASE)
_CELLS = re.compile(r"(?:^|[?&;])m=(\w*)", re.IGNORECASE)
_NOT_BASE_32 = re.compile(r"[^0-9a-vA-V]")
_LEVELS = {"1": Grid(9, 9), "2": Grid(16, 16), "3": Grid(30, 16)}
_CELLS_IN_A_DIGIT = 5


def resembles_zini_link(lines: list[Line]) -> bool:
    return any(_SIZE.search(line.content) and _CELLS.search(line.content) for line in lines)


def read_zini_link(lines: list[Line]) -> Layout:
    (line, size, digits), *others = (
        (line, size, digits)
        for line in lines
        for size, digits in zip(
            _SIZE.findall(line.content), _CELLS.findall(line.content), strict=False
        )
    )
    if others:
        raise others[0][0].error(_("this is a second link. Import one board at a time."))
    grid = _grid(line, size)
    expected = -(-grid.area // _CELLS_IN_A_DIGIT)
    digits = join_wrapped_digits(digits, lines[lines.index(line) + 1 :], expected, _NOT_BASE_32)
    if stray := _NOT_BASE_32.search(digits):
        raise line.error(_("%(text)s in the link is not a base-32 digit.", text=quoted(stray[0])))
    if len(digits) != expected:
        raise line.error(
            _(
                "the link is damaged or cut short: a board of %(width)s × %(height)s takes "
                "%(expected)s digits after “m=”, not %(found)s.",
                width=grid.width,
                height=grid.height,
                expected=expected,
                found=len(digits),
            )
        )
    bits = "".join(f"{int(digit, 32):05b}" for digit in digits)
    if "1" in bits[grid.area :]:
        raise line.error(_("the link's last digit runs past the end of the board."))
    with line.located_errors():
        return Layout.of(grid, (index for index, bit in enumerate(bits) if bit == "1"))


def _grid(line: Line, size: str) -> Grid:
    if size in _LEVELS:
        return _LEVELS[size]
    if not 2 <= len(size) <= 6:
        raise line.error(
            _(
                "%(text)s in the link is not a size. It is 1, 2 or 3, or a width and a height.",
                text=quoted(f"b={size}"),
            )
        )
    with line.located_errors():
        return Grid(int(size[: len(size) // 2]), int(size[len(size) // 2 :]))
