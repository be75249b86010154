"""Grids set out as tables: with Markdown's rule, numbered rows and columns, or empty safe cells.

The reader recognises each of these decorations and removes it, which leaves a plain text grid.
"""

from contextlib import suppress
from itertools import takewhile
from string import ascii_lowercase

from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.formats.lines import Line
from games.formats.text_grid import MAY_BE_EMPTY, SIZE, read_text_grid
from games.formats.text_rows import BLANKS, MINES, Row
from games.phrases import gettext as _

_FEWEST_LABELS = 4  # fewer could be a row of clues with a typo
_ROWS_TO_RULE = 10  # how far down to look for Markdown's rule, allowing for titles above it


def read_table(text: str, lines: list[Line]) -> Layout:
    if rule := _rule_in(lines):
        if any(SIZE.fullmatch(line.content) for line in lines):
            with suppress(FormatError):  # the size may say that it is a row after all
                return read_text_grid(lines)
        elif "|" not in rule.text:
            raise rule.error(
                _(
                    "these dashes could be a row or a rule. Remove them, or write their cells as "
                    "the other rows do."
                )
            )
        lines = [line for line in lines if line != rule]
    try:
        return read_text_grid(lines)
    except FormatError:
        if gaps := _rows_with_gaps(lines):
            return read_text_grid(_with_dots(text, lines, gaps[0]))
        labels = _column_labels(lines)
        bare = _without_row_numbers([line for line in lines if not labels or line != labels.line])
        if bare == lines:
            raise
    layout = read_text_grid(bare)
    if labels and len(labels.fields) != layout.grid.width:
        raise labels.line.error(
            _(
                "this names %(named)s columns, but the rows have %(found)s. "
                "Write . in each safe cell.",
                named=len(labels.fields),
                found=layout.grid.width,
            )
        )
    return layout


def _rule_in(lines: list[Line]) -> Line | None:
    """Markdown's rule, if any. A dash is also a safe cell, so it must differ from every row."""
    rows = [row for row in map(Row.of, lines) if len(row.fields) > 1]
    rows = [row for row in rows if row.has_only_cells or _is_dashes(row)]
    if not (rule := next((row for row in rows[:_ROWS_TO_RULE] if _may_be_rule(row, rows)), None)):
        return None
    others = [row for row in rows if row != rule]
    spellings = {cell for row in others for cell in _as_spelt(row)}
    is_only_safe_row = all(MINES.issuperset(row.cells) for row in others)
    return None if is_only_safe_row or spellings.intersection(_as_spelt(rule)) else rule.line


def _may_be_rule(row: Row, rows: list[Row]) -> bool:
    """Whether the row is dashes, and is the table's second row (or first, with no heading)."""
    shape = len(row.fields), "|" in row.line.text
    above = sum(
        (len(each.fields), "|" in each.line.text) == shape for each in rows[: rows.index(row)]
    )
    return _is_dashes(row) and (above == 1 or (above == 0 and row.line.text.count("|") > 1))


def _is_dashes(row: Row) -> bool:
    return all(set(field.strip(":")) == {"-"} for field in row.fields)


def _as_spelt(row: Row) -> list[str]:
    """The row's cells with their padding, which Markdown gives to cells but often not to a rule."""
    text = row.line.text.strip()
    return text.strip("|").split("|") if text.startswith("|") else row.fields


def _counts_up(labels: list[str]) -> bool:
    count = len(labels)
    numbers = [list(map(str, range(first, first + count))) for first in (0, 1)]
    return count >= _FEWEST_LABELS and labels in [*numbers, list(ascii_lowercase[:count])]


def _column_labels(lines: list[Line]) -> Row | None:
    above_any_mine = takewhile(lambda row: MINES.isdisjoint(row.fields), map(Row.of, lines))
    return next((row for row in above_any_mine if _counts_up(row.fields)), None)


def _without_row_numbers(lines: list[Line]) -> list[Line]:
    numbers, bare = [], []
    for line in lines:
        first, *others = Row.of(line).fields
        rest = line._replace(text=line.text.replace(first, "", 1))
        is_numbered = first.isdecimal() and others and Row.of(rest).has_only_cells
        numbers += [first] if is_numbered else []
        bare.append(rest if is_numbered else line)
    return bare if _counts_up(numbers) else lines


def _separator(lines: list[Line]) -> str:
    return max(",;\t", key=lambda mark: sum(line.text.count(mark) for line in lines))


def _sheet_cells(text: str, separator: str) -> list[str]:
    return [cell.strip(' \t"') for cell in text.split(separator)]


def _rows_with_gaps(lines: list[Line]) -> list[Line]:
    """The rows with an empty cell, if the sheet has mines but no symbol for a safe cell."""
    separator = _separator(lines)
    rows = [Row.of(line) for line in lines if separator in line.text]
    rows = [row for row in rows if row.has_only_cells and not SIZE.fullmatch(row.line.content)]
    symbols = set("".join(row.cells for row in rows))
    if symbols & BLANKS or not symbols & MINES:
        return []
    return [row.line for row in rows if "" in _sheet_cells(row.line.text, separator)]


def _with_dots(text: str, lines: list[Line], first_gap: Line) -> list[Line]:
    """Fill empty cells with dots. The size must match, as an empty row could be a margin."""
    sizes = [(line, size) for line in lines if (size := SIZE.fullmatch(line.content))]
    if not sizes:
        raise first_gap.error(MAY_BE_EMPTY)
    heading, size = next((each for each in sizes if each[1][3]), sizes[0])  # "9x9" may be a title
    separator = _separator(lines)
    below = enumerate(text.split("\n")[heading.number :], heading.number + 1)
    rows = {number: _sheet_cells(row, separator) for number, row in below if separator in row}
    width, height = int(size[1]), int(size[2])
    if len(rows) != height or any(len(cells) != width for cells in rows.values()):
        raise heading.error(
            _(
                "the sheet leaves its safe cells empty and is not exactly %(width)s × %(height)s, "
                "so its edges cannot be told. Write . in each safe cell.",
                width=width,
                height=height,
            )
        )
    filled = (Line(at, ",".join(cell or "." for cell in cells)) for at, cells in rows.items())
    return [*lines[: lines.index(heading) + 1], *filled]
