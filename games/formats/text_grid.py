"""Layouts drawn as text: an optional `WxHxMINES` line, then a line for each row."""

import re
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from games.engine.grid import MIN_SIDE, Grid
from games.engine.layout import Layout
from games.formats.errors import FormatError, quoted
from games.formats.lines import Line
from games.formats.text_rows import BLANKS, CLUES, MINES, Row
from games.phrases import gettext as _

SIZE = re.compile(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9})(?: ?[x×] ?([0-9]{1,9}))?", re.IGNORECASE)
SIZE_LIKE = re.compile(r"-?[0-9]+ ?[x×][-0-9x× ]*", re.IGNORECASE)
MAY_BE_EMPTY = _(
    "a cell may be empty. Write . in each safe cell, or put the size above the rows, as in 9x9x10."
)


class StatedSize(NamedTuple):
    """What a file says of its board, apart from the rows."""

    grid: Grid
    mine_count: int | None
    source: str  # where it says so, for messages


def resembles_text_grid(lines: list[Line]) -> bool:
    """Whether two consecutive lines are rows of cells, with a mine among them."""
    return any(
        len(upper.cells) == len(lower.cells) >= MIN_SIDE
        and upper.is_well_formed
        and lower.is_well_formed
        and not MINES.isdisjoint(upper.cells + lower.cells)
        for upper, lower in pairwise(map(Row.of, lines))
    )


def read_text_grid(lines: list[Line]) -> Layout:
    rows = [Row.of(line) for line in lines]
    size_lines = _size_lines(rows)
    if not size_lines:
        return _read_unsized(rows)
    line, found = size_lines[0]
    position = lines.index(line)
    if len(size_lines) > 1 or resembles_text_grid(lines[:position]):
        raise size_lines[-1][0].error(_("another board starts here. Import one board at a time."))
    mine_count = int(found[3]) if found[3] else None
    with line.located_errors():
        grid = Grid(int(found[1]), int(found[2]))
        if mine_count is not None:
            grid.check_mine_count(mine_count)
    # Translators: Where a file states its size, as in "line 1 says 9 rows".
    source = _("line %(line)s", line=line.number)
    return read_rows(lines[position + 1 :], StatedSize(grid, mine_count, source))


def read_rows(lines: list[Line], size: StatedSize) -> Layout:
    """The layout in rows whose size is known."""
    grid = size.grid
    rows = _without_prose([Row.of(line) for line in lines], grid.width)
    _check_rows(rows, grid.width, size.source)
    if len(rows) < grid.height:
        raise FormatError(
            _(
                "The board is cut short: %(source)s says %(height)s rows, and it has %(rows)s.",
                source=size.source,
                height=grid.height,
                rows=len(rows),
            )
        )
    if len(rows) > grid.height:
        raise rows[grid.height].line.error(
            _(
                "this is row %(row)s, but %(source)s says %(height)s rows.",
                row=grid.height + 1,
                source=size.source,
                height=grid.height,
            )
        )
    mine_count = sum(cell in MINES for row in rows for cell in row.cells)
    if size.mine_count not in (None, mine_count):
        raise FormatError(
            _(
                "The mine count is %(found)s in the rows, but %(source)s says %(stated)s.",
                found=mine_count,
                source=size.source,
                stated=size.mine_count,
            )
        )
    return _layout(grid, rows)


def _size_lines(rows: list[Row]) -> list[tuple[Line, re.Match[str]]]:
    sizes = []
    for index, row in enumerate(rows):
        if not SIZE_LIKE.fullmatch(row.line.content) or _is_row_of_x_mines(rows, index):
            continue
        found = SIZE.fullmatch(row.line.content)
        if not found:
            raise row.line.error(
                _(
                    "%(text)s is neither a size, such as 9x9x10, nor a row that fits the others.",
                    text=quoted(row.line.content),
                )
            )
        sizes.append((row.line, found))
    # Beside a full size line, a bare "9x9" is only a title.
    return [(line, found) for line, found in sizes if found[3]] or sizes


def _is_row_of_x_mines(rows: list[Row], index: int) -> bool:
    """With x for a mine, `2x3x2` and `00x00` are rows that look like sizes."""
    cells = rows[index].cells
    if set(cells) <= {"0", "x"}:
        return True
    above, below = (
        any(row.has_only_cells and len(row.cells) == len(cells) for row in neighbour)
        for neighbour in (rows[max(index - 1, 0) : index], rows[index + 1 : index + 2])
    )
    if above and "x" in rows[index - 1].cells:
        return True
    # With no mine above it, an edge cell touches at most three; and a 0 touches none.
    return (above or below) and cells[0] <= "3" and "0x" not in cells


def _read_unsized(candidates: list[Row]) -> Layout:
    widths = Counter(len(row.cells) for row in candidates if row.has_only_cells)
    if not widths:
        for row in candidates:
            if row.is_mostly_cells:
                row.check_cells()
        raise FormatError(
            _(
                "No board was found. Give rows of * for mines and . for safe cells, "
                "another program's board file or replay, a game ID or a link that holds a board."
            )
        )
    width = widths.most_common(1)[0][0]
    rows = _without_prose(candidates, width)
    _check_rows(rows, width)
    with rows[0].line.located_errors():
        grid = Grid(width, len(rows))
    _check_ends_belong(rows)
    _check_single_board(rows)
    _check_no_empty_border(rows)
    return _layout(grid, rows)


def _without_prose(rows: list[Row], width: int) -> list[Row]:
    """Drops titles above the grid and notes below it."""
    symbols = _symbols([row for row in rows if row.has_only_cells and len(row.cells) == width])
    if symbols & CLUES:
        symbols |= CLUES
    symbols = symbols or MINES | BLANKS
    kept = [index for index, row in enumerate(rows) if not row.is_prose(symbols, width)]
    if not kept:
        return []
    end = kept[-1] + 1
    # What is left of a last row that was cut short may have no symbol in common with the rest.
    if end < len(rows) and rows[end].has_only_cells and len(rows[end].cells) < width:
        end += 1
    return rows[kept[0] : end]


def _symbols(rows: list[Row]) -> frozenset[str]:
    return frozenset("".join(row.cells for row in rows))


def _check_rows(rows: list[Row], width: int, source: str = "") -> None:
    for row in rows:
        row.check_cells()
        if len(row.cells) != width:
            raise row.line.error(_wrong_width(len(row.cells), width, source))
        if row.margin != rows[0].margin:
            raise row.line.error(
                _("this row starts in another column than the first. Write . in each safe cell.")
            )


def _wrong_width(found: int, width: int, source: str) -> str:
    figures = {"found": found, "width": width, "source": source}
    if source:
        return _("this row's width is %(found)s, but %(source)s says %(width)s.", **figures)
    return _("this row's width is %(found)s, but other rows have %(width)s.", **figures)


def _check_ends_belong(rows: list[Row]) -> None:
    """A title, or a rule of dashes, can be as wide as the board and spelt with cell symbols."""
    for end, others in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
        own, usual = _symbols([end]), _symbols(others)
        is_foreign = any((own - usual) & kind and usual & kind for kind in (MINES, BLANKS))
        is_banner = len(end.fields) == 1 and all(len(row.fields) > 1 for row in others)
        if is_banner or (is_foreign and (own.isdisjoint(usual) or end.cells.isalpha())):
            raise end.line.error(
                _(
                    "%(text)s could be a row or a title, as its symbols are not those of the "
                    "other rows. Remove it, or write it as they are written.",
                    text=quoted(end.line.content),
                )
            )


def _check_single_board(rows: list[Row]) -> None:
    """Refuse several boards: blocks between empty lines that each have a board's shape."""
    # Consecutive lines share the difference between their line number and their position.
    runs = groupby(enumerate(rows), key=lambda pair: pair[1].line.number - pair[0])
    blocks = [[row for _place, row in run] for _key, run in runs]
    boards = [
        block for block in blocks if 2 * len(block) > len(rows[0].cells) and _symbols(block) & MINES
    ]
    if len(boards) > 1:
        raise boards[1][0].line.error(
            _(
                "another board may start here. Import one at a time; if it is all one board, "
                "remove the empty line or put the size above the rows, as in 9x9x10."
            )
        )


def _check_no_empty_border(rows: list[Row]) -> None:
    """A spreadsheet that leaves its zeros empty has whole columns that look like padding."""
    if _symbols(rows) & BLANKS:
        return
    for row in rows:
        text = row.line.text.strip(' "')
        if text.startswith((",", ";")) or text.endswith((",", ";", "\t")):
            raise row.line.error(MAY_BE_EMPTY)


def _layout(grid: Grid, rows: list[Row]) -> Layout:
    cells = "".join(row.cells for row in rows)
    mines = [index for index, cell in enumerate(cells) if cell in MINES]
    if not mines:
        raise FormatError(_("The board has no mines. Write each mine as *."))
    if len(mines) == grid.area:
        raise FormatError(_("The board has no safe cells. Write each safe cell as a dot."))
    layout = Layout.of(grid, mines)
    for index, cell in enumerate(cells):
        if cell in CLUES and int(cell) != layout.number(index):
            x, y = grid.point(index)
            raise rows[y - 1].line.error(
                _(
                    "column %(column)s shows %(number)s, "
                    "but the mines around it come to %(mines)s.",
                    column=x,
                    number=cell,
                    mines=layout.number(index),
                )
            )
    return layout
