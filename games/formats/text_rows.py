"""One line of a text grid: its cells, and whether it is a row at all or only a title."""

import re
from dataclasses import dataclass
from typing import Self

from games.formats.errors import quoted
from games.formats.lines import Line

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
    def margin(self) -> int:
        """How many empty spreadsheet columns come before the first cell."""
        before = self.line.text.partition(self.line.content)[0]
        return sum(map(before.count, ",;"))

    def is_prose(self, symbols: frozenset[str], width: int) -> bool:
        """Whether this is surely no row, not even a mistyped one, of a grid of those symbols."""
        marks = "".join("c" if cell in symbols or cell in _COVERED else " " for cell in self.cells)
        letters = {cell for cell in self.cells if cell.isalpha()}
        has_word = len(letters) > 2 and not letters <= _CELLS
        if not has_word and 2 * marks.count("c") >= len(marks):
            return False
        if "c" * max(width - 1, 3) in marks or 4 * marks.count("c") >= 3 * len(marks):
            return False
        return has_word or len(self.cells) != width or _DECORATION.issuperset(self.cells)

    def check_cells(self) -> None:
        for cell in self.cells:
            if cell in _COVERED:
                raise self.line.error(
                    f"{quoted(cell)} is a covered cell, so this is a game in progress and does "
                    "not say where its mines are. A layout has * for a mine and . for a safe cell."
                )
            if cell not in _CELLS:
                raise self.line.error(
                    f"{quoted(cell)} in {quoted(self.line.content)} is not a cell. "
                    "Write * for a mine and . for a safe cell."
                )
        text = _plain(self.line)
        if _EMPTY_CELL.search(text):
            raise self.line.error("a cell is empty. Write . in each safe cell.")
        if len(_SEPARATOR.split(text)) not in (1, len(self.cells)):
            raise self.line.error(
                "only some cells have a separator between them, so a gap might be a cell. "
                "Separate all of them or none, and write . for each safe cell."
            )


def _plain(line: Line) -> str:
    # Word processors turn three dots into an ellipsis.
    return line.content.lower().replace('"', "").replace("…", "...")
