"""A layout in the form in which lines of clicks are worked out quickly.

Its cells are numbered down each column, inside a border one cell wide, and are then called
*squares*. So the same steps lead from any square to those around it, with no test for an edge.
"""

from collections.abc import Iterable

from games.engine.grid import Point
from games.engine.layout import Layout

# A square holds its number, from 0 to 8, or else one of these.
MINE, BORDER = 9, 10

# For a byte whose high half is 0 for a safe cell, 1 for a mine or 2 for the border.
_CONTENTS = bytes(range(16)) + bytes([MINE] * 16) + bytes([BORDER] * 224)


class Squares:
    def __init__(self, layout: Layout) -> None:
        self._width = layout.grid.width
        self._stride = stride = layout.grid.height + 2
        # To the nine squares of a block, from its middle.
        self.steps = tuple(across + down for across in (-stride, 0, stride) for down in (-1, 0, 1))
        self.contents = self._contents(layout.mined)
        # An opening goes by its first blank, and holds its blanks and the numbers at its edge.
        self.openings: dict[int, set[int]] = {}
        self.opening_of: dict[int, int] = {}  # for each blank
        square = 0
        while (square := self.contents.find(0, square + 1)) > 0:
            if square not in self.opening_of:
                self._add_opening(square)

    def of_cell(self, cell: int) -> int:
        row, column = divmod(cell, self._width)
        return (column + 1) * self._stride + row + 1

    def of_point(self, point: Point) -> int:
        return point.x * self._stride + point.y

    def point(self, square: int) -> Point:
        return Point(*divmod(square, self._stride))

    def around(self, squares: Iterable[int]) -> set[int]:
        """These squares, and all that touch them."""
        steps = self.steps
        return {square + step for square in squares for step in steps}

    def _contents(self, mined: bytes) -> bytes:
        """One integer has a byte for each square, so a few shifts count the mines around all."""
        width, stride = self._width, self._stride

        def bordered(cells: bytes, border: bytes) -> int:
            columns = b"".join(border + cells[x::width] + border for x in range(width))
            return int.from_bytes(border * stride + columns + border * stride)

        mines = bordered(mined, b"\0")
        in_threes = mines + (mines << 8) + (mines >> 8)
        counts = in_threes + (in_threes << 8 * stride) + (in_threes >> 8 * stride)
        kinds = bordered(mined, b"\2") << 4
        return (kinds + counts).to_bytes(stride * (width + 2)).translate(_CONTENTS)

    def _add_opening(self, first: int) -> None:
        contents, opening, blanks = self.contents, {first}, [first]
        while blanks:
            self.opening_of.update(dict.fromkeys(blanks, first))
            ring = [square for square in self.around(blanks) - opening if contents[square] < MINE]
            opening.update(ring)
            blanks = [square for square in ring if not contents[square]]
        self.openings[first] = opening
