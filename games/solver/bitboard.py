"""Sets of cells as integers with one bit for each cell, so a few shifts find all neighbours.

A cell's "place" is the position of its bit. It differs from its index, because rows are padded.
"""

from collections.abc import Iterable
from random import Random
from struct import Struct

from games.engine.grid import Grid
from games.engine.layout import Layout

_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_DENSITY_BITS = 6


class Bitboard:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # An empty column keeps a shift from wrapping into the next row. Two overlapping clues
        # span five columns, which must all be different ones.
        self.stride = max(grid.width + 1, 5)
        self.length = self.stride * grid.height
        first_column = ((1 << self.length) - 1) // ((1 << self.stride) - 1)
        self.everything = first_column * ((1 << grid.width) - 1)
        self._padding = b"0" * (self.stride - grid.width)
        self._rows = Struct(f"{grid.width}s" * grid.height).unpack
        self._block = 7 | 7 << self.stride | 7 << 2 * self.stride
        self._offsets: dict[int, list[int]] = {}  # for each pattern of neighbours seen so far

    def of(self, cells: Iterable[int]) -> int:
        width = self.grid.width
        padding = self.stride - width
        bits = 0
        for cell in cells:
            bits |= 1 << cell + cell // width * padding
        return bits

    def of_flags(self, flags: bytes) -> int:
        """The cells whose byte is 1, given a byte for each cell. Far quicker than `of` for many."""
        digits = flags.translate(_TO_DIGITS)
        return int(self._padding.join(self._rows(digits))[::-1], 2)

    def layout(self, mines: int) -> Layout:
        digits = f"{mines:0{self.length}b}"[::-1].encode().translate(_FROM_DIGITS)
        rows = (digits[at : at + self.grid.width] for at in range(0, self.length, self.stride))
        return Layout(self.grid, b"".join(rows))

    def around(self, cells: int) -> int:
        """The cells and all that touch them."""
        across = cells | cells << 1 | cells >> 1
        return (across | across << self.stride | across >> self.stride) & self.everything

    def beside_several(self, cells: int) -> int:
        """The cells that touch two or more of the given ones."""
        once = twice = 0
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            for moved in (cells << step, cells >> step):
                twice |= once & moved
                once |= moved
        return twice & self.everything

    def count_beside(self, place: int, cells: int) -> int:
        return (cells << self.stride + 1 >> place & self._block).bit_count()

    def places_beside(self, place: int, cells: int) -> tuple[int, ...]:
        pattern = cells << self.stride + 1 >> place & self._block
        if pattern not in self._offsets:
            self._offsets[pattern] = [bit - self.stride - 1 for bit in places(pattern)]
        return tuple([place + offset for offset in self._offsets[pattern]])

    def sample(self, cells: int, count: int, random: Random) -> int:
        """`count` of the cells, uniformly at random.

        A few random words give each cell nearly the right chance, and single cells are then added
        or dropped to fix the count. No step favours a cell, so all subsets are equally likely.
        """
        size = cells.bit_count()
        if 2 * count > size:
            return cells ^ self.sample(cells, size - count, random)
        # Aim low: a free cell to add is quicker to find than a chosen one to drop.
        density = (count << _DENSITY_BITS) // size if count else 0
        chosen = 0
        for digit in range(_DENSITY_BITS):
            word = random.getrandbits(self.length)
            chosen = chosen | word if density >> digit & 1 else chosen & word
        chosen &= cells
        excess = chosen.bit_count() - count
        pool = chosen if excess > 0 else cells ^ chosen
        place_bits = self.length.bit_length()
        for _ in range(abs(excess)):
            while not pool >> (place := random.getrandbits(place_bits)) & 1:
                pass
            pool ^= 1 << place
        return pool if excess > 0 else cells ^ pool

    def pick(self, cells: int, random: Random) -> int:
        """One of the cells, uniformly at random, found by binary search."""
        rank = random.randrange(cells.bit_count())
        place, span = 0, cells.bit_length()
        while span > 1:
            half = span // 2
            low = cells & (1 << half) - 1
            if rank < (below := low.bit_count()):
                cells, span = low, half
            else:
                cells, span, place, rank = cells >> half, span - half, place + half, rank - below
        return 1 << place


def places(cells: int) -> list[int]:
    """Where the set bits are, highest first."""
    found = []
    while cells:
        found.append(place := cells.bit_length() - 1)
        cells ^= 1 << place
    return found
