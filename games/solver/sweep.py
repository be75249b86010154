"""Finding what a player could deduce, using the true layout as a shortcut.

With the layout known, counting becomes bit tests. A clue has all its mines exactly when no
unsettled mine touches it, and all its remaining cells are mines exactly when no unsettled safe
cell does. Only cells that the visible numbers would also prove are settled.
"""

from collections.abc import Callable

from games.solver.bitboard import Bitboard, places
from games.solver.budget import Budget
from games.solver.counting import Tally, components
from games.solver.frontier import Clue
from games.solver.totals import combine_tallies

_OFFSETS = range(-2, 3)


class Sweep:
    """`hidden_mines` and `hidden_safe` are the cells that logic has not settled yet."""

    __slots__ = ("board", "hidden_mines", "hidden_safe")

    def __init__(self, board: Bitboard, mines: int) -> None:
        self.board = board
        self.hidden_mines = mines
        self.hidden_safe = board.everything ^ mines

    def learn(self, cells: int) -> bool:
        """Settle the cells, and say whether any of them was unsettled before."""
        mines, safe = self.hidden_mines & cells, self.hidden_safe & cells
        self.hidden_mines ^= mines
        self.hidden_safe ^= safe
        return bool(mines or safe)

    def settles(self, targets: int, clues: int, use_two_clues: Callable[[int], bool]) -> bool:
        """Whether these clues settle all the targets, one or two at a time."""
        # With no hidden mine left, the total makes every other cell safe.
        while self.hidden_mines and targets & (self.hidden_safe | self.hidden_mines):
            if not (self.use_one_clue(clues) or use_two_clues(clues)):
                return False
        return True

    def use_one_clue(self, clues: int) -> bool:
        around = self.board.around
        undecided = around(self.hidden_mines) & around(self.hidden_safe)
        return self.learn(around(clues ^ (clues & undecided)))

    def use_two_clues(self, clues: int) -> bool:
        """Settle the cells that two overlapping clues do not share, wherever that is possible.

        The rule applies when one clue's own cells are all mines and the other's are all safe:
        only then do the numbers differ by as much as they can.
        """
        stride = self.board.stride
        live = clues & self.board.around(self.hidden_mines)
        high_rows, high_columns = _clear_sides(live, self.hidden_safe, stride)
        low_rows, low_columns = _clear_sides(live, self.hidden_mines, stride)
        settled = 0
        for down in _OFFSETS:
            high_row, low_row = high_rows[down], low_rows[-down]
            if not (high_row and low_row):
                continue
            for right in _OFFSETS:
                if (down or right) and (high := high_row & high_columns[right]):
                    shift = down * stride + right
                    if low := _moved(high, shift) & low_row & low_columns[-right]:
                        settled |= _own_cells(_moved(low, -shift), down, right, stride)
                        settled |= _own_cells(low, -down, -right, stride)
        return self.learn(settled)

    def use_counting(self, clues: int, budget: Budget) -> bool:
        """Settle every cell that is safe in all layouts that fit. False means a forced guess."""
        board, mines = self.board, self.hidden_mines
        hidden = mines | self.hidden_safe
        live = clues & board.around(hidden)
        budget.spend(20 + (10 + board.length // 1000) * live.bit_count())
        # Cells are named by their bit's place here, since counting only needs distinct ids.
        frontier = [
            Clue(place, board.count_beside(place, mines), board.places_beside(place, hidden))
            for place in places(live)
        ]
        tallies = [Tally(part, budget) for part in components(frontier)]
        risks = combine_tallies(tallies, hidden.bit_count(), mines.bit_count(), budget)
        assert risks is not None, "the real layout always fits"
        safe = sum([1 << place for place, risk in risks.beside_clues.items() if not risk])
        return self.learn(safe if risks.interior else safe | hidden & ~board.around(live))


def _clear_sides(clues: int, cells: int, stride: int) -> tuple[list[int], list[int]]:
    """The clues with none of `cells` in the rows, and the columns, that a partner cannot reach.

    Both lists are indexed by the partner's offset, from -2 to 2.
    """
    sides = []
    for along, across in ((1, stride), (stride, 1)):
        lines = cells | cells << along | cells >> along
        middle = clues ^ (clues & lines)
        before = clues ^ (clues & lines << across)
        after = clues ^ (clues & lines >> across)
        sides.append([clues, before, before & middle, after & middle, after])
    return sides[0], sides[1]


def _own_cells(clues: int, down: int, right: int, stride: int) -> int:
    """The cells around the clues that a partner at this offset cannot reach."""
    own = 0
    for offset, along, across in ((down, 1, stride), (right, stride, 1)):
        if offset:
            lines = clues | clues << along | clues >> along
            own |= lines >> across if offset > 0 else lines << across
            if offset in (-2, 2):
                own |= lines
    return own


def _moved(cells: int, shift: int) -> int:
    return cells << shift if shift > 0 else cells >> -shift
