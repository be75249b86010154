"""Where the mines are: the secret half of a game."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from games.engine.grid import Grid

_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")


@dataclass(frozen=True, slots=True)
class Layout:
    grid: Grid
    # One byte for each cell: 1 for a mine, else 0. Kept out of repr, and so out of logs.
    mined: bytes = field(repr=False)

    def __post_init__(self) -> None:
        if len(self.mined) != self.grid.area:
            raise ValueError(f"Expected {self.grid.area} cells, got {len(self.mined)}.")
        self.grid.check_mine_count(self.mine_count)

    @classmethod
    def of(cls, grid: Grid, mines: Iterable[int]) -> Self:
        mined = bytearray(grid.area)
        for index in mines:
            mined[index] = 1
        return cls(grid, bytes(mined))

    @classmethod
    def unpack(cls, grid: Grid, bitmap: bytes) -> Self:
        digits = f"{int.from_bytes(bitmap):0{len(bitmap) * 8}b}"[: grid.area]
        return cls(grid, digits.encode().translate(_FROM_DIGITS))

    def pack(self) -> bytes:
        """A row-major bitmap, high bit first, padded with zeros to whole bytes."""
        length = (self.grid.area + 7) // 8
        return int(self.mined.translate(_TO_DIGITS).ljust(length * 8, b"0"), 2).to_bytes(length)

    @property
    def mine_count(self) -> int:
        return self.mined.count(1)

    @property
    def mines(self) -> list[int]:
        return [index for index, mined in enumerate(self.mined) if mined]

    def number(self, index: int) -> int:
        """How many mines touch a cell."""
        return sum(map(self.mined.__getitem__, self.grid.neighbours(index)))
