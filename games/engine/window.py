"""A rectangle of a board's cells."""

from collections.abc import Iterable
from typing import NamedTuple

from games.engine.grid import Grid


class Window(NamedTuple):
    board: Grid
    columns: range  # counted from 1, as in a `Point`
    rows: range

    @classmethod
    def around(cls, board: Grid, cells: Iterable[int], margin: int) -> "Window":
        xs, ys = zip(*map(board.point, cells), strict=True)
        columns = range(max(min(xs) - margin, 1), min(max(xs) + margin, board.width) + 1)
        rows = range(max(min(ys) - margin, 1), min(max(ys) + margin, board.height) + 1)
        return cls(board, columns, rows)

    def at_most(self, size: Grid, centre: int) -> "Window":
        """Crop the window to `size`, as nearly centred on the given cell as it can be."""

        def part(side: range, most: int, middle: int) -> range:
            start = max(min(middle - most // 2, side.stop - most), side.start)
            return range(start, min(start + most, side.stop))

        x, y = self.board.point(centre)
        return Window(
            self.board, part(self.columns, size.width, x), part(self.rows, size.height, y)
        )

    def holds_any(self, cells: Iterable[int]) -> bool:
        return any(x in self.columns and y in self.rows for x, y in map(self.board.point, cells))

    @property
    def grid(self) -> Grid:
        return Grid(len(self.columns), len(self.rows))

    @property
    def cells(self) -> list[int]:
        """The window's cells as indexes on the whole board, in reading order."""
        width = self.board.width
        return [(y - 1) * width + x - 1 for y in self.rows for x in self.columns]
