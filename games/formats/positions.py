"""Reading positions: a `WxHxMINES` line, then a line for each row of what the player sees."""

import re
from collections.abc import Iterator
from itertools import takewhile

from games.engine.grid import Grid
from games.engine.position import BLANK, COVERED, HIT, MARKED, NUMBERS, UNREVEALED, Position
from games.formats.decoding import decoded, tidy
from games.formats.errors import FormatError, quoted
from games.formats.lines import Line, numbered_lines
from games.formats.text_grid import SIZE_LIKE
from games.phrases import gettext as _

_SIZE = re.compile(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9}) ?[x×] ?([0-9]{1,9})", re.IGNORECASE)
_TABLE_RULE = re.compile(r":?-+:? *\|[-:| ]+")  # Markdown's
_STRAY = re.compile(f"[^{re.escape(UNREVEALED + HIT + NUMBERS)}]")

# JSMinesweeper writes H and F. Spreadsheets put separators and quotes between the cells.
_SPELLINGS = str.maketrans("0hf", BLANK + COVERED + MARKED, ',;|"')


def read_positions(source: str | bytes) -> list[Position]:
    """Every position in a text, or a `FormatError` about the first line that is wrong."""
    return [position for _, position in numbered_positions(source)]


def numbered_positions(source: str | bytes) -> Iterator[tuple[int, Position]]:
    """Each position, after the number of the line on which it starts."""
    if isinstance(source, str):
        yield from _positions_in(tidy(source))
    else:
        with decoded(source) as text:
            yield from _positions_in(text)


def _positions_in(text: str) -> Iterator[tuple[int, Position]]:
    lines = [line._replace(text=line.content) for line in numbered_lines(text)]
    lines = [line for line in lines if not _TABLE_RULE.fullmatch(line.text)]
    if not lines:
        raise FormatError(_("There is no position to read. Start with a line such as 9x9x10."))
    start = _next_heading(lines, 0)
    if start == len(lines):
        start = 0  # so that the error says why the first line is not a size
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
        if len(rows) > grid.height and _could_be_row(rows[-1], grid.width):
            raise rows[-1].error(
                _(
                    "this is row %(row)s, but line %(line)s says %(height)s rows.",
                    row=len(rows),
                    line=heading.number,
                    height=grid.height,
                )
            )
        yield heading.number, Position(grid, mine_count, cells)
        start = _next_heading(lines, start + 1 + grid.height)


def resembles_mine_file(lines: list[Line]) -> bool:
    """Whether this is a position as JSMinesweeper writes it."""
    for index, line in enumerate(lines):
        if size := _SIZE.fullmatch(line.content):
            rows = lines[index + 1 : index + 1 + int(size[2])]
            cells = "".join(row.content for row in rows).lower()
            return "h" in cells and not cells.strip("hf012345678")
    return False


def _next_heading(lines: list[Line], start: int) -> int:
    """The next position's first line. It skips titles and notes, but not a mistyped size."""
    for index in range(start, len(lines)):
        line, below = lines[index], lines[index + 1 : index + 2]
        is_above_row = any(_is_row(each) for each in below)
        if _SIZE.fullmatch(line.text) or (is_above_row and SIZE_LIKE.fullmatch(line.text)):
            return index
        if is_above_row and _is_row(line) and len(_cells(line)) == len(_cells(below[0])):
            return index
    return len(lines)


def _is_row(line: Line) -> bool:
    return not _STRAY.search(_cells(line))


def _could_be_row(line: Line, width: int) -> bool:
    """A number or a date below a position is a note, unless it is as wide as the rows."""
    cells = _cells(line)
    if len(cells) == width:
        return 2 * len(_STRAY.findall(cells)) < width
    return _is_row(line) and not set(cells).isdisjoint(UNREVEALED)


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
    with line.located_errors():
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
    return "".join(line.text.lower().split()).translate(_SPELLINGS)
