"""Geometry. People see a `Point`, counted from 1; the code uses row-major indexes from 0."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from games.phrases import gettext as _

MIN_SIDE = 2
MAX_SIDE = 100


class Point(NamedTuple):
    x: int
    y: int

    def __str__(self) -> str:
        return f"{self.x} {self.y}"


@dataclass(frozen=True, slots=True)
class Grid:
    width: int
    height: int

    def __post_init__(self) -> None:
        if not (MIN_SIDE <= self.width <= MAX_SIDE and MIN_SIDE <= self.height <= MAX_SIDE):
            raise ValueError(
                _(
                    "A board's sides are from %(least)s to %(most)s cells, "
                    "not %(width)s × %(height)s.",
                    least=MIN_SIDE,
                    most=MAX_SIDE,
                    width=self.width,
                    height=self.height,
                )
            )

    @property
    def area(self) -> int:
        return self.width * self.height

    def __contains__(self, point: Point) -> bool:
        return 1 <= point.x <= self.width and 1 <= point.y <= self.height

    def index(self, point: Point) -> int:
        x, y = point
        if not (0 < x <= self.width and 0 < y <= self.height):
            raise ValueError(
                _(
                    "%(cell)s is off the board: x is from 1 to %(width)s and y from 1 to "
                    "%(height)s.",
                    cell=point,
                    width=self.width,
                    height=self.height,
                )
            )
        return (y - 1) * self.width + x - 1

    def point(self, index: int) -> Point:
        row, column = divmod(index, self.width)
        return Point(column + 1, row + 1)

    def neighbours(self, index: int) -> tuple[int, ...]:
        """The cells that touch this one, in reading order."""
        return _neighbours(self.width, self.height, index)

    def distance(self, one: int, other: int) -> float:
        """In a straight line, counted in cells."""
        return math.dist(divmod(one, self.width), divmod(other, self.width))

    def rows(self, cells: str) -> list[str]:
        return [cells[start : start + self.width] for start in range(0, self.area, self.width)]

    def check_mine_count(self, mine_count: int) -> None:
        if not 1 <= mine_count < self.area:
            raise ValueError(
                _(
                    "A board of %(width)s × %(height)s holds from 1 to %(most)s mines, "
                    "not %(mines)s.",
                    width=self.width,
                    height=self.height,
                    most=self.area - 1,
                    mines=mine_count,
                )
            )


@lru_cache(maxsize=4096)  # enough for all the usual sizes at once
def _neighbours(width: int, height: int, index: int) -> tuple[int, ...]:
    row, column = divmod(index, width)
    if 0 < column < width - 1 and 0 < row < height - 1:
        up, down = index - width, index + width
        return (up - 1, up, up + 1, index - 1, index + 1, down - 1, down, down + 1)
    return tuple(
        y * width + x
        for y in range(max(row - 1, 0), min(row + 2, height))
        for x in range(max(column - 1, 0), min(column + 2, width))
        if x != column or y != row
    )
