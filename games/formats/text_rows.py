"""One line of a text grid: its cells, and whether it is a row at all or only a title."""

import re
from dataclasses import dataclass
from typing import Self

from games.formats.errors import quoted
from games.formats.lines import Line
from games.phrases import gettext as _

MINES = frozenset("*xm💣")
BLANKS = frozenset(".0o-")
CLUES = frozenset("12345678")
_CELLS = MINES | BLANKS | CLUES
_COVERED = frozenset("#?")
_DECORATION = frozenset("=~`")

_SEPARATOR = re.compile(r"[ \t,;|]+")
_EMPTY_CELL = re.compile(r"[,;|][ \t]*[,;|]|\t *\t")


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    cells: str  # in lower case, without separators

    @classmethod
    def of(cls, line: Line) -> Self:
        return cls(line, _SEPARATOR.sub("", _plain(line)))

    @property
    def has_only_cells(self) -> bool:
        return _CELLS.issuperset(self.cells)

    @property
    def is_well_formed(self) -> bool:
        return self.has_only_cells and len(self.fields) in (1, len(self.cells))

    @property
    def is_mostly_cells(self) -> bool:
        return 2 * sum(cell in _CELLS or cell in _COVERED for cell in self.cells) > len(self.cells)

    @property
    def fields(self) -> list[str]:
        return _SEPARATOR.split(_plain(self.line))

    @property
    def margin(self) -> int:
        """How many empty spreadsheet columns come before the first cell."""
        before = self.line.text.partition(self.line.content)[0]
        return sum(map(before.count, ",;"))

    def is_prose(self, symbols: frozenset[str], width: int) -> bool:
        """Whether this is certainly a title or a note, and not even a mistyped row of the grid."""
        # When in doubt, treat it as a row. That gives an error, whereas dropping a real row
        # would silently give a different board.
        known = symbols | _COVERED
        fields = self.fields
        if (
            len(fields) >= max(width - 1, 2)
            and sum(field in known for field in fields) * 2 >= width
        ):
            return False
        runs = "".join(cell if cell in known else " " for cell in self.cells).split()
        share = sum(map(len, runs)) / max(len(self.cells), 1)
        is_as_wide = len(self.cells) == width
        letters = {cell for cell in self.cells if cell.isalpha()}
        if len(letters) > 2 and not letters <= _CELLS:
            around_word = "".join(runs) if {self.cells[0], self.cells[-1]} <= symbols else ""
            if len(around_word) >= width - 1 and not MINES.issuperset(around_word):
                return False
            if any(_could_be_row(run, width) for run in runs):
                return False
            return share < (0.5 if is_as_wide else 0.75)
        return share < 0.5 and (not is_as_wide or _DECORATION.issuperset(self.cells))

    def check_cells(self) -> None:
        # A spreadsheet's error, such as #REF!, is no covered cell.
        for cell in sorted(self.cells, key=_COVERED.__contains__):
            if cell in _COVERED:
                raise self.line.error(
                    _(
                        "%(text)s is a covered cell, so this is a game in progress and does not "
                        "say where its mines are. A layout has * for a mine and . for a safe cell.",
                        text=quoted(cell),
                    )
                )
            if cell not in _CELLS:
                raise self.line.error(
                    _(
                        "%(text)s in %(row)s is not a cell. Write * for a mine and . "
                        "for a safe cell.",
                        text=quoted(cell),
                        row=quoted(self.line.content),
                    )
                )
        if _EMPTY_CELL.search(_plain(self.line)):
            raise self.line.error(_("a cell is empty. Write . in each safe cell."))
        if not self.is_well_formed:
            raise self.line.error(
                _(
                    "only some cells have a separator between them, so a gap might be a cell. "
                    "Separate all of them or none, and write . for each safe cell."
                )
            )


def _plain(line: Line) -> str:
    return line.content.lower().replace('"', "")


def _could_be_row(run: str, width: int) -> bool:
    """Whether cell symbols amid words are a row with a label, and not a number or a date."""
    if MINES.isdisjoint(run) and not CLUES.isdisjoint(run):
        return len(run) == width and not run.isdigit()
    return len(run) >= max(width - 1, 3)
