"""Reading positions: a `WxHxMINES` line, then a line for each row of what the player sees."""

import re
from collections.abc import Iterator
from itertools import takewhile

from games.engine.grid import Grid
from games.engine.position import BLANK, HIT, NUMBERS, UNREVEALED, Position
from games.formats.decoding import decode, tidy
from games.formats.errors import FormatError, quoted
from games.formats.lines import Line
from games.phrases import gettext as _

_SIZE = re.compile(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9}) ?[x×] ?([0-9]{1,9})", re.IGNORECASE)
_STRAY = re.compile(f"[^{re.escape(UNREVEALED + HIT + NUMBERS)}]")


def read_positions(source: str | bytes) -> list[Position]:
    """Every position in a text, or a `FormatError` about the first line that is wrong."""
    return [position for _, position in numbered_positions(source)]


def numbered_positions(source: str | bytes) -> Iterator[tuple[int, Position]]:
    """Each position, after the number of the line on which it starts."""
    text = decode(source) if isinstance(source, bytes) else tidy(source)
    stripped = enumerate(map(str.strip, text.split("\n")), start=1)
    lines = [Line(number, line) for number, line in stripped if line]
    if not lines:
        raise FormatError(_("There is no position to read. Start with a line such as 9x9x10."))
    start = 0
    while start < len(lines):
        heading = lines[start]
        grid, mine_count = _read_size(heading)
        # One line too many, to notice a row beyond the last.
        following = lines[start + 1 : start + 2 + grid.height]
        rows = list(takewhile(lambda line: not _SIZE.fullmatch(line.text), following))
        cells = "".join(_read_row(row, grid, heading) for row in rows[: grid.height])
        if len(rows) < grid.height:
            raise heading.error(
                _(
                    "the size says %(height)s rows, but it has %(rows)s.",
                    height=grid.height,
                    rows=len(rows),
                )
            )
        if len(rows) > grid.height and not _STRAY.search(_cells(rows[-1])):
            raise rows[-1].error(
                _(
                    "this is row %(row)s, but line %(line)s says %(height)s rows.",
                    row=len(rows),
                    line=heading.number,
                    height=grid.height,
                )
            )
        yield heading.number, Position(grid, mine_count, cells)
        start += 1 + grid.height


def _read_size(line: Line) -> tuple[Grid, int]:
    found = _SIZE.fullmatch(line.text)
    if not found:
        raise line.error(
            _(
                "%(text)s is not a size. A position starts with its width, height and mines, "
                "such as 9x9x10.",
                text=quoted(line.text),
            )
        )
    width, height, mine_count = map(int, found.groups())
    with line.blamed():
        grid = Grid(width, height)
        grid.check_mine_count(mine_count)
    return grid, mine_count


def _read_row(line: Line, grid: Grid, heading: Line) -> str:
    cells = _cells(line)
    if stray := _STRAY.search(cells):
        raise line.error(
            _(
                "%(text)s in column %(column)s is not a cell. Write # for covered, m for marked, . "
                "for blank, 1 to 8 for a number and * for a mine that was hit.",
                text=quoted(stray[0]),
                column=stray.start() + 1,
            )
        )
    if len(cells) != grid.width:
        raise line.error(
            _(
                "this row's width is %(found)s, but line %(line)s says %(width)s.",
                found=len(cells),
                line=heading.number,
                width=grid.width,
            )
        )
    return cells


def _cells(line: Line) -> str:
    return "".join(line.text.lower().split()).replace("0", BLANK).replace("…", BLANK * 3)
