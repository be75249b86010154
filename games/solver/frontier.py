"""Turning a position into clues, with the cells that one clue settles taken out.

A set of cells is held as one big integer with a byte for each cell, so that one addition or
comparison works on the whole board at once.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from games.engine.grid import Grid
from games.engine.position import HIT, NUMBERS, UNREVEALED, Position
from games.phrases import gettext as _
from games.solver.errors import ContradictionError

# Only a contrived chain needs more rounds, and counting settles whatever is left.
_MOST_ROUNDS = 200

_IS_COVERED = bytes(chr(code) in UNREVEALED for code in range(256))
_IS_HIT = bytes(chr(code) == HIT for code in range(256))
_NUMBER = bytes(max(NUMBERS.find(chr(code)), 0) for code in range(256))


class Clue(NamedTuple):
    """The number at `cell` says that exactly `need` of `cells` are mines."""

    cell: int
    need: int
    cells: tuple[int, ...]

    def without(self, mines: Collection[int]) -> "Clue":
        """What it says of its cells other than these mines."""
        cells = tuple([cell for cell in self.cells if cell not in mines])
        return Clue(self.cell, self.need - len(self.cells) + len(cells), cells)


@dataclass(frozen=True, slots=True)
class Frontier:
    """The covered cells split three ways, and the clues that touch the unknown ones."""

    safe: list[int]
    mines: list[int]
    unknown: list[int]
    clues: list[Clue]
    mines_left: int  # among the `unknown` cells


@lru_cache(maxsize=2)  # a move's verdict, its way out and its puzzle each read the same position
def read_clues(position: Position) -> tuple[Clue, ...]:
    """Every number that touches a covered cell, with nothing deduced yet."""
    return tuple(_ClueReader(position).clues())


def settle(position: Position, assumed_safe: Collection[int] = ()) -> Frontier:
    """Apply the one-clue rule until it gives nothing more."""
    reader = _ClueReader(position)
    board, covered, hit = reader.board, reader.unknown, reader.mines
    for cell in assumed_safe:
        reader.unknown &= ~(1 << 8 * cell)
    for _round in range(_MOST_ROUNDS):
        if not reader.apply_one_clue_rule():
            break
    mines = reader.mines ^ hit
    return Frontier(
        safe=list(board.members(covered ^ mines ^ reader.unknown)),
        mines=list(board.members(mines)),
        unknown=list(board.members(reader.unknown)),
        clues=reader.clues(),
        mines_left=position.mine_count - reader.mines.bit_count(),
    )


@cache
def _neighbour_offsets(width: int) -> list[tuple[int, ...]]:
    """For each byte that marks some of a cell's eight neighbours, how far away those are."""
    around = (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)
    return [
        tuple(offset for bit, offset in enumerate(around) if pattern >> bit & 1)
        for pattern in range(256)
    ]


class _ByteBoard:
    """Whole-board arithmetic on integers that hold one byte for each cell."""

    def __init__(self, grid: Grid) -> None:
        width, height = grid.width, grid.height
        self.area = grid.area
        self.row = 8 * width
        self.ones = _pack(b"\1" * grid.area)
        self.high = self.ones << 7
        self._indexes = list(range(grid.area))
        self._has_left = _pack((b"\0" + b"\xff" * (width - 1)) * height)
        self._has_right = _pack((b"\xff" * (width - 1) + b"\0") * height)
        self.offsets = _neighbour_offsets(width)

    def count_around(self, cells: int) -> int:
        """For each cell, how many of the 3 × 3 block around it are in the set."""
        across = cells + (cells << 8 & self._has_left) + (cells >> 8 & self._has_right)
        return across + (across << self.row) + (across >> self.row)

    def pattern_around(self, cells: int) -> int:
        """For each cell, a bit for each neighbour in the set: an index into `offsets`."""
        left, right = cells << 8 & self._has_left, cells >> 8 & self._has_right
        across = left | cells << 1 | right << 2
        return across << self.row | left << 3 | right << 4 | across >> self.row << 5

    def nonzero(self, counts: int) -> int:
        return (counts + self.high - self.ones) >> 7 & self.ones

    def unpack(self, counts: int) -> bytes:
        # Shifts spill at most a row past the end of the board.
        return counts.to_bytes(self.area + self.row // 8, "little")

    def members(self, cells: int) -> Iterator[int]:
        return compress(self._indexes, self.unpack(cells) if cells else b"")


_byte_board_for = lru_cache(maxsize=6)(_ByteBoard)


class _ClueReader:
    """A position as whole-board integers, from which clues are read."""

    def __init__(self, position: Position) -> None:
        text = position.cells.encode()
        self.grid = position.grid
        self.board = _byte_board_for(position.grid)
        self.unknown = _pack(text.translate(_IS_COVERED))
        self.mines = _pack(text.translate(_IS_HIT))
        self._numbers = _pack(text.translate(_NUMBER))
        self._revealed = self.board.ones ^ self.unknown ^ self.mines
        self._revealed_bytes = self._revealed * 255

    def apply_one_clue_rule(self) -> bool:
        board = self.board
        need, room = self._need_and_room()
        live = board.nonzero(room)
        satisfied = live & ~board.nonzero(need)
        full = live & ~board.nonzero(room - need)
        if not (satisfied or full):
            return False
        # A cell called both a mine and safe becomes a mine, and the next check reports it.
        self.mines |= board.nonzero(board.count_around(full)) & self.unknown
        self.unknown &= ~board.nonzero(board.count_around(satisfied | full))
        return True

    def clues(self) -> list[Clue]:
        board = self.board
        need, room = self._need_and_room()
        needs, offsets = board.unpack(need), board.offsets
        patterns = board.unpack(board.pattern_around(self.unknown))
        return [
            Clue(cell, needs[cell], tuple([cell + offset for offset in offsets[patterns[cell]]]))
            for cell in board.members(room)
        ]

    def _need_and_room(self) -> tuple[int, int]:
        """For each number, the mines that it still needs and the unknown cells that it touches."""
        board, high = self.board, self.board.high
        found = board.count_around(self.mines) & self._revealed_bytes
        room = board.count_around(self.unknown) & self._revealed_bytes
        # A byte keeps its high bit unless the subtraction goes below zero.
        fits = ((self._numbers | high) - found) & ((found + room | high) - self._numbers) & high
        if fits != high:
            raise unsatisfiable(self.grid, next(board.members(fits ^ high)))
        return self._numbers - found, room


def unsatisfiable(grid: Grid, cell: int) -> ContradictionError:
    return ContradictionError(
        _(
            "This position is impossible: no layout of mines fits the numbers near %(cell)s.",
            cell=grid.point(cell),
        )
    )


def _pack(cells: bytes) -> int:
    return int.from_bytes(cells, "little")
