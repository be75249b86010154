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

_SIZE = re.compile(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9})(?: ?[x×] ?([0-9]{1,9}))?", re.IGNORECASE)
_SIZE_LIKE = re.compile(r"-?[0-9]+ ?[x×][-0-9x× ]*", re.IGNORECASE)
_SETTLE_IT = "put the size above the rows, as in 9x9x10"


class Size(NamedTuple):
    """What a file says of its board, apart from the rows."""

    grid: Grid
    mine_count: int | None
    source: str  # where it says so, for messages


def resembles_text_grid(lines: list[Line]) -> bool:
    """Whether two lines in a row are cells, with a mine among them."""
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
        raise size_lines[-1][0].error("another board starts here. Import one board at a time.")
    mine_count = int(found[3]) if found[3] else None
    with line.blamed():
        grid = Grid(int(found[1]), int(found[2]))
        if mine_count is not None:
            grid.check_mine_count(mine_count)
    return read_rows(lines[position + 1 :], Size(grid, mine_count, f"line {line.number}"))


def read_rows(lines: list[Line], size: Size) -> Layout:
    """The layout in rows whose size is known."""
    grid = size.grid
    rows = _without_prose([Row.of(line) for line in lines], grid.width)
    _check_rows(rows, grid.width, f"{size.source} says")
    if len(rows) < grid.height:
        raise FormatError(
            f"The board is cut short: {size.source} says {grid.height} rows, "
            f"and it has {len(rows)}."
        )
    if len(rows) > grid.height:
        raise rows[grid.height].line.error(
            f"this is row {grid.height + 1}, but {size.source} says {grid.height} rows."
        )
    mine_count = sum(cell in MINES for row in rows for cell in row.cells)
    if size.mine_count not in (None, mine_count):
        raise FormatError(
            f"The mine count is {mine_count} in the rows, but {size.source} says {size.mine_count}."
        )
    return _layout(grid, rows)


def _size_lines(rows: list[Row]) -> list[tuple[Line, re.Match[str]]]:
    sizes = []
    for index, row in enumerate(rows):
        if not _SIZE_LIKE.fullmatch(row.line.content) or _is_row_of_x_mines(rows, index):
            continue
        found = _SIZE.fullmatch(row.line.content)
        if not found:
            raise row.line.error(
                f"{quoted(row.line.content)} is neither a size, such as 9x9x10, "
                "nor a row that fits the others."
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
            "No board was found. Give rows of * for mines and . for safe cells, "
            "an MBF or RAWVF file, or a game ID from Simon Tatham's Mines."
        )
    [(width, _)] = widths.most_common(1)
    rows = _without_prose(candidates, width)
    _check_rows(rows, width, "other rows have")
    with rows[0].line.blamed():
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


def _check_rows(rows: list[Row], width: int, expectation: str) -> None:
    for row in rows:
        row.check_cells()
        if len(row.cells) != width:
            raise row.line.error(
                f"this row's width is {len(row.cells)}, but {expectation} {width}."
            )
        if row.margin != rows[0].margin:
            raise row.line.error(
                "this row starts in another column than the first. Write . in each safe cell."
            )


def _check_ends_belong(rows: list[Row]) -> None:
    """A title, or a rule of dashes, can be as wide as the board and spelt with cell symbols."""
    for end, others in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
        own, usual = _symbols([end]), _symbols(others)
        is_foreign = any((own - usual) & kind and usual & kind for kind in (MINES, BLANKS))
        if is_foreign and (own.isdisjoint(usual) or end.cells.isalpha()):
            raise end.line.error(
                f"{quoted(end.line.content)} could be a row or a title, as its symbols are not "
                "those of the other rows. Remove it, or write it as they are written."
            )


def _check_single_board(rows: list[Row]) -> None:
    """Empty lines are passed over, unless they part blocks that each have a board's shape."""
    # Consecutive lines share the difference between their line number and their position.
    runs = groupby(enumerate(rows), key=lambda pair: pair[1].line.number - pair[0])
    blocks = [[row for _, row in run] for _, run in runs]
    boards = [
        block for block in blocks if 2 * len(block) > len(rows[0].cells) and _symbols(block) & MINES
    ]
    if len(boards) > 1:
        raise boards[1][0].line.error(
            "another board may start here. Import one at a time; if it is all one board, "
            f"remove the empty line or {_SETTLE_IT}."
        )


def _check_no_empty_border(rows: list[Row]) -> None:
    """A spreadsheet that leaves its zeros empty has whole columns that look like padding."""
    if _symbols(rows) & BLANKS:
        return
    for row in rows:
        text = row.line.text.strip(' "')
        if text.startswith((",", ";")) or text.endswith((",", ";", "\t")):
            raise row.line.error(
                f"a cell may be empty. Write . in each safe cell, or {_SETTLE_IT}."
            )


def _layout(grid: Grid, rows: list[Row]) -> Layout:
    cells = "".join(row.cells for row in rows)
    mines = [index for index, cell in enumerate(cells) if cell in MINES]
    if not mines:
        raise FormatError("The board has no mines. Write each mine as *.")
    if len(mines) == grid.area:
        raise FormatError("The board has no safe cells. Write each safe cell as a dot.")
    layout = Layout.of(grid, mines)
    for index, cell in enumerate(cells):
        if cell in CLUES and int(cell) != layout.number(index):
            x, y = grid.point(index)
            raise rows[y - 1].line.error(
                f"column {x} shows {cell}, but the mines around it come to {layout.number(index)}."
            )
    return layout
