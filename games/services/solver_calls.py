"""The one way from the site to the solver: it runs in a child process, and counts against a limit.

A call cannot be interrupted, and one on a huge board takes seconds. So each worker has two
children. One is kept for play, such as laying a no-guess board of a usual size. The other, of low
priority, takes the calls of heavy views and all calls on larger boards.
"""

import copyreg
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import SystemRandom
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from games.engine.grid import Grid
from games.engine.laying import Logic, Start
from games.engine.layout import Layout
from games.models import Board
from games.players import Player
from games.processes import BusyError, ChildProcess, DiedError
from games.solver.errors import NoBoardError
from games.solver.fairness import Decision, decide
from games.solver.generation import lay
from games.solver.timing import timed
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import TooManyError, UnavailableError
from minesweeper_site.common.threads import is_heavy_thread, release_connection

T = TypeVar("T")

CELLS_IN_ONE_CALL = 30 * 24
USUAL_MS = 10  # nearly every call on an expert board takes less
CALLS_FOR_A_FURTHER_MS = 2
MOVES_FOR_A_FURTHER_MS = 10


class _Solver(ChildProcess):
    """Outside `serve`, as in a command or under WSGI, a call runs in the caller's own thread."""

    is_in_use = False

    def run(self, work: Callable[[], T]) -> T:
        return super().run(work) if _Solver.is_in_use else work()


# A request thread that waits is lost to play, so together these must leave some free.
SOLVER = _Solver(most_waiting=8, low_priority=False)
HEAVY_SOLVER = _Solver(most_waiting=4)

# It has no state to send, and pickle takes that for a fault.
copyreg.pickle(SystemRandom, lambda _: (SystemRandom, ()))


class SolverBusyError(UnavailableError):
    event = "solver-busy"


SOLVER_REFUSALS = (SolverBusyError, TooManyError)


def start_solvers() -> None:
    _Solver.is_in_use = True
    SOLVER.run(partial(len, (lay, decide)))  # the child imports them before any player waits


def stop_solvers() -> None:
    SOLVER.stop()
    HEAVY_SOLVER.stop()


def solve(player: Player, grid: Grid, function: Callable[..., T], *arguments: Any) -> T:
    """Call outside any transaction. A large board, or a long search, counts as several calls."""
    limits.SOLVER_CALLS.spend(player.client, _cost(grid))
    answer, seconds = _run(grid, partial(timed, function, *arguments))
    limits.SOLVER_CALLS.add_cost(player.client, CALLS_FOR_A_FURTHER_MS * _further_ms(seconds))
    if isinstance(answer, NoBoardError):
        raise answer
    return answer


def reserve_call(player: Player, grid: Grid) -> None:
    """Charge and refuse as `solve` would, for a call that the player's next page will make."""
    limits.SOLVER_CALLS.reserve(player.client, _cost(grid))
    _run(grid, int)  # no work, but it is refused if the solver is busy


def release_call(player: Player, grid: Grid) -> None:
    """That page does this first, so that the call is paid for once."""
    limits.SOLVER_CALLS.release(player.client, _cost(grid))


def _further_ms(seconds: float) -> int:
    return max(int(1000 * seconds) - USUAL_MS, 0)


def _cost(grid: Grid) -> int:
    return math.ceil(grid.area / CELLS_IN_ONE_CALL)


def _run(grid: Grid, work: Callable[[], T]) -> T:
    release_connection()
    try:
        if is_heavy_thread():  # there are few of these, and play does not need them
            return HEAVY_SOLVER.wait_and_run(work)
        return (SOLVER if grid.area <= CELLS_IN_ONE_CALL else HEAVY_SOLVER).run(work)
    except (BusyError, DiedError):
        message = _("The solver is busy with other players. Try again in a moment.")
        raise SolverBusyError(message, retry_after=1) from None


def lay_for(player: Player, board: Board, first: int) -> Layout:
    """Only a no-guess board needs the solver, and only it can raise `NoBoardError`."""
    grid, start = board.grid, Start(board.start)
    terms = (grid, board.mine_count, first, start, SystemRandom(), Logic(board.logic))
    return solve(player, grid, lay, *terms) if start is Start.NO_GUESS else lay(*terms)


def decide_for(
    player: Player, layout: Layout, cells: str, targets: list[int], is_strict: bool
) -> Decision:
    """Decide a guess on a fair board.

    Whether a move comes here depends on the mines, so a refusal of its own would give one away.
    It is refused only if the next move would be, and a long search counts as further moves.
    """
    limits.BATCHED_MOVES.spend(player.client, 0)
    terms = (layout, cells, targets, is_strict, SystemRandom())
    decision, seconds = solve_for_the_site(timed, decide, *terms)
    if further_ms := _further_ms(seconds):
        with suppress(TooManyError):
            limits.MOVES.spend(player.client, MOVES_FOR_A_FURTHER_MS * further_ms)
    assert isinstance(decision, Decision)
    return decision


def solve_for_the_site(function: Callable[..., T], *arguments: Any) -> T:
    """For a check that no player asked for. It is never refused, so nobody can dodge it."""
    work = partial(function, *arguments)
    try:
        return SOLVER.run(work)
    except (BusyError, DiedError):
        return work()
