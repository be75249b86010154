"""What the player knows. A `Position` cannot hold a hidden mine, so it is safe to hand out."""

from dataclasses import dataclass

from games.engine.grid import Grid

COVERED = "#"
MARKED = "m"
QUESTION = "?"
HIT = "*"
BLANK = "."
NUMBERS = ".12345678"  # indexed by the count of mines around
UNREVEALED = COVERED + MARKED + QUESTION

_ALPHABET = frozenset(UNREVEALED + HIT + NUMBERS)


@dataclass(frozen=True, slots=True)
class Position:
    grid: Grid
    mine_count: int
    cells: str  # one character for each cell, row by row

    def __post_init__(self) -> None:
        if len(self.cells) != self.grid.area or not _ALPHABET.issuperset(self.cells):
            raise ValueError(f"Not the cells of a {self.grid.width} × {self.grid.height} board.")
        self.grid.check_mine_count(self.mine_count)
