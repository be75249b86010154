"""Generating boards that can be solved from their first cell without a guess.

Three methods are tried in turn. The first draws random layouts until one is solvable, which has no
bias. The second repairs a layout by moving a mine wherever logic gets stuck, and avoids walling
mines in with other mines. The third repairs without that care, for the densest boards.

A board's level of logic is decided by how far one clue at a time, and then two, lead from its
opening. Every method keeps only layouts of the level that was asked for.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from games.engine.grid import Grid
from games.engine.laying import (
    Logic,
    Start,
    has_room_for_opening,
    lay_mines,
    most_mines_with_opening,
)
from games.engine.layout import Layout
from games.phrases import gettext as _
from games.solver.bitboard import Bitboard
from games.solver.budget import Budget, OutOfBudgetError
from games.solver.errors import NoBoardError
from games.solver.sweep import Sweep

REPAIR_STEPS = 1_200_000

# Beyond these limits, drawing random layouts would hardly ever find a solvable one.
_FRESH_STEPS = 100_000
_FRESH_DENSITY = 0.25
# A layout that is still unsolvable after this many passes of repair is dropped for a new one.
_REPAIR_PASSES = 60
# Repair starts by walling in no mine, and allows up to _MOST_WALLED_IN of them by its last round.
_SPREADING_ROUNDS = 50_000
_MOST_WALLED_IN = 0.25
# On a deep board, pairs of clues stop while one safe cell in this many is still covered.
_DEEP_ONE_IN = 10


def lay(
    grid: Grid, mine_count: int, first: int, start: Start, random: Random, logic: Logic = Logic.ANY
) -> Layout:
    """A layout for any start. Only a no-guess one has a level of logic."""
    if start is Start.NO_GUESS:
        return lay_no_guess(grid, mine_count, first, random, logic)
    return lay_mines(grid, mine_count, first, start, random)


def most_no_guess_mines(grid: Grid) -> int:
    """The most mines with which `lay_no_guess` is dependable, wherever the first cell is.

    Denser boards can often be found, but they are mostly one solid block of mines.
    """
    return min(most_mines_with_opening(grid), grid.area // 2)


def lay_no_guess(
    grid: Grid, mine_count: int, first: int, random: Random, logic: Logic = Logic.ANY
) -> Layout:
    """A layout with an opening at `first` that needs no guess, or else `NoBoardError`."""
    grid.check_mine_count(mine_count)
    if not has_room_for_opening(grid, mine_count, first):
        raise NoBoardError(
            _(
                "A no-guess board starts with an opening, and there is no room for one at "
                "%(cell)s. Choose fewer mines, or an ordinary board.",
                cell=grid.point(first),
            )
        )
    search = _SEARCHES[logic](grid, mine_count, first, random)
    try:
        return search.board.layout(search.fresh() or search.spread() or search.packed())
    except OutOfBudgetError:
        if logic is not Logic.ANY:
            raise NoBoardError(
                _(
                    "No %(width)s × %(height)s board with this many mines was found at that level "
                    "of logic. Choose another level, or another number of mines.",
                    width=grid.width,
                    height=grid.height,
                )
            ) from None
        raise NoBoardError(
            _(
                "No %(width)s × %(height)s board with this many mines was found that needs no "
                "guess. Choose fewer mines, or an ordinary board.",
                width=grid.width,
                height=grid.height,
            )
        ) from None


class _Search:
    """For a board of any level."""

    fresh_steps = _FRESH_STEPS

    def __init__(self, grid: Grid, mine_count: int, first: int, random: Random) -> None:
        self.board = Bitboard(grid)
        self._mine_count = mine_count
        self._random = random
        self._opening = self.board.around(self.board.of([first]))
        self._allowed = self.board.everything ^ self._opening
        self._budget = Budget(self.fresh_steps)
        self._round_price = 2 + grid.area // 1000

    def fresh(self) -> int | None:
        """Draw layouts until one is solvable. Returns None if that takes too long.

        Every solvable layout of the level is accepted, so each is equally likely.
        """
        if self._mine_count > _FRESH_DENSITY * self.board.grid.area:
            return None
        with suppress(OutOfBudgetError):
            while True:
                mines = self._draw()
                if not has_fifty_fifty(self.board, mines) and self._solvable(mines):
                    return mines
        return None

    def spread(self) -> int | None:
        """Repair a layout, keeping its mines apart. Returns None if that takes too long."""
        self._budget = Budget(min(_SPREADING_ROUNDS * self._round_price, REPAIR_STEPS))
        with suppress(OutOfBudgetError):
            return self._repaired(self._roomy)
        return None

    def packed(self) -> int:
        """Repair a layout, and let the last corner to be solved fill up with mines."""
        self._budget = Budget(REPAIR_STEPS)
        return self._repaired(lambda mines: self.board.everything)

    def _roomy(self, mines: int) -> int:
        """The cells that a mine may move to without walling in too many mines."""
        board, safe = self.board, self.board.everything ^ mines
        share = _MOST_WALLED_IN * (self._budget.spent / self._budget.limit) ** 2
        if (mines & ~board.around(safe)).bit_count() < share * self._mine_count:
            return board.everything
        has_room = board.beside_several(safe)
        return has_room & ~board.around(mines & ~has_room)

    def _repaired(self, preferred: Callable[[int], int]) -> int:
        """Move a mine wherever logic gets stuck, until a pass from the start needs no move."""
        while True:
            mines = self._draw()
            for _pass in range(_REPAIR_PASSES):
                sweep = self._open(mines)
                if not self._is_hard_enough(sweep, mines):
                    break
                if self._finishes(sweep, mines):
                    return mines
                mines = self._move_a_mine(sweep, mines, preferred(mines))
                while not self._solve(sweep, mines):
                    mines = self._move_a_mine(sweep, mines, preferred(mines))

    def _draw(self) -> int:
        self._budget.spend(15 * self._round_price)
        return self.board.sample(self._allowed, self._mine_count, self._random)

    def _open(self, mines: int) -> Sweep:
        sweep = Sweep(self.board, mines)
        sweep.learn(self._opening)
        return sweep

    def _solvable(self, mines: int) -> bool:
        sweep = self._open(mines)
        return self._is_hard_enough(sweep, mines) and self._clears(sweep, mines)

    def _is_hard_enough(self, sweep: Sweep, mines: int) -> bool:
        """Whether easier logic than the level's gets stuck. It moves the sweep on to that point."""
        return True

    def _clears(self, sweep: Sweep, mines: int) -> bool:
        """Go on with all the logic that the level allows."""
        safe = self.board.everything ^ mines
        while not self._solve(sweep, mines):
            if not sweep.use_counting(safe ^ sweep.hidden_safe, self._budget):
                return False
        return True

    def _finishes(self, sweep: Sweep, mines: int) -> bool:
        """Go on with the logic that a repair uses. Counting would cost more than it saves."""
        return self._solve(sweep, mines)

    def _solve(self, sweep: Sweep, mines: int) -> bool:
        """Go as far as one or two clues lead, revealing each safe cell once it is known."""
        safe = self.board.everything ^ mines
        while not self._solve_by_single_clues(sweep, mines):
            self._budget.spend(10 * self._round_price)
            if not sweep.use_two_clues(safe ^ sweep.hidden_safe):
                return False
        return True

    def _solve_by_single_clues(self, sweep: Sweep, mines: int) -> bool:
        safe = self.board.everything ^ mines
        # When only mines or only safe cells are left, the total says which.
        while sweep.hidden_safe and sweep.hidden_mines:
            self._budget.spend(self._round_price)
            if not sweep.use_one_clue(safe ^ sweep.hidden_safe):
                return False
        return True

    def _move_a_mine(self, sweep: Sweep, mines: int, preferred: int) -> int:
        """Take a mine from where logic is stuck, and put it where it does least harm."""
        board, random = self.board, self._random
        self._budget.spend(10 * self._round_price)
        revealed = board.everything ^ mines ^ sweep.hidden_safe
        in_sight = board.around(revealed)
        hidden = sweep.hidden_mines | sweep.hidden_safe
        # If no unsettled mine touches a revealed cell, a wall of known mines blocks the way.
        wall = mines & in_sight & board.around(hidden)
        source = board.pick(sweep.hidden_mines & in_sight or wall or sweep.hidden_mines, random)
        # A mine moved away from all clues spoils no deduction. One moved into the solved area
        # might, and the next pass checks that.
        unseen, solved = sweep.hidden_safe & ~in_sight, revealed & self._allowed
        target = board.pick(
            unseen & preferred or solved & preferred or unseen or solved or sweep.hidden_safe,
            random,
        )
        sweep.hidden_mines &= ~source
        sweep.hidden_safe |= source
        if target & sweep.hidden_safe:
            sweep.hidden_safe ^= target
            sweep.hidden_mines |= target
        return mines ^ source ^ target


class _SimpleSearch(_Search):
    fresh_steps = _FRESH_STEPS // 10  # one large board in a thousand is simple: repair is quicker

    def _solve(self, sweep: Sweep, mines: int) -> bool:
        return self._solve_by_single_clues(sweep, mines)

    _clears = _solve


class _PatternsSearch(_Search):
    def _is_hard_enough(self, sweep: Sweep, mines: int) -> bool:
        return not self._solve_by_single_clues(sweep, mines)

    def _clears(self, sweep: Sweep, mines: int) -> bool:
        return self._solve(sweep, mines)


class _DeepSearch(_Search):
    def _is_hard_enough(self, sweep: Sweep, mines: int) -> bool:
        if self._solve(sweep, mines):
            return False
        safe = self.board.everything ^ mines
        is_early = sweep.hidden_safe.bit_count() * _DEEP_ONE_IN >= safe.bit_count()
        # A repair here would remove the very step that makes the board deep.
        return is_early and sweep.use_counting(safe ^ sweep.hidden_safe, self._budget)

    def _finishes(self, sweep: Sweep, mines: int) -> bool:
        return self._clears(sweep, mines)


_SEARCHES = {
    Logic.ANY: _Search,
    Logic.SIMPLE: _SimpleSearch,
    Logic.PATTERNS: _PatternsSearch,
    Logic.DEEP: _DeepSearch,
}


def has_fifty_fifty(board: Bitboard, mines: int) -> bool:
    """Whether some mines could swap with safe cells beside them and change no other number.

    No logic can tell such a pair of layouts apart. Half of all expert layouts hold one.
    """
    stride = board.stride
    safe = board.everything ^ mines

    # A mine beside a safe cell, with no safe cell among the three beyond each end.
    for along, across in ((1, stride), (stride, 1)):
        pairs = mines & safe >> along | safe & mines >> along
        witnesses = safe | safe << across | safe >> across
        if pairs & ~(witnesses << along | witnesses >> 2 * along):
            return True

    # Two mines on the diagonal of a square, with no safe cell beyond any of its corners.
    falling, rising = mines & safe >> 1, safe & mines >> 1
    squares = falling & rising >> stride | rising & falling >> stride
    witnesses = safe << 1 | safe >> 2
    return bool(squares & ~(witnesses << stride | witnesses >> 2 * stride))
