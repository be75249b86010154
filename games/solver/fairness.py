"""The rule of fair boards: a forced guess is safe, and on a strict board a needless one hits.

Where the mines as they lie would break that promise, they are laid again, evenly among the layouts
that fit all that the player has seen and give the promised outcome. So nothing that is visible
changes, the last layout fits every earlier position, and the risks of later guesses stay true.
Whether a guess is forced is for `judging.py` to say, as it does for reviews.
"""

from contextlib import suppress
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from games.engine.laying import Ruling
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Move
from games.engine.position import UNREVEALED, Position
from games.solver.bitboard import Bitboard
from games.solver.budget import OutOfBudgetError
from games.solver.judging import first_mine_chances, judge
from games.solver.probabilities import Analysis, analyse
from games.solver.sampling import draw_layout
from games.solver.sweep import Sweep
from games.solver.verdicts import Verdict

_IS_UNCOVERED = bytes(chr(code) not in UNREVEALED for code in range(256))

_bitboard_for = lru_cache(maxsize=16)(Bitboard)


class Decision(NamedTuple):
    layout: Layout  # on which the move is to be made
    ruling: Ruling | None = None


def needs_deciding(layout: Layout, field: Minefield, move: Move, is_strict: bool) -> bool:
    """False if the move surely stands as the mines lie. It counts nothing, so it is quick."""
    targets = field.aimed_at(move)
    if any(map(layout.mined.__getitem__, targets)):
        return True
    if not (is_strict and targets and field.started):
        return False
    board, shown = _bitboard_for(layout.grid), field.cells.encode()
    mines, uncovered = board.of_flags(layout.mined), board.of_flags(shown.translate(_IS_UNCOVERED))
    sweep = Sweep(board, mines)
    sweep.learn(uncovered)
    return not sweep.settles(board.of(targets), uncovered & ~mines, sweep.use_two_clues)


def decide(
    layout: Layout, cells: str, targets: list[int], is_strict: bool, random: Random
) -> Decision:
    """Keep the promise for a move at these covered cells. It is not the game's first reveal."""
    position = Position(layout.grid, layout.mine_count, cells)
    analysis, would_hit = analyse(position), any(layout.mined[cell] for cell in targets)
    verdict = judge(position, targets, analysis, partial(analyse, position)).verdict
    with suppress(OutOfBudgetError):
        if verdict is Verdict.FORCED_GUESS and would_hit:
            return Decision(draw_layout(position, random, safe=targets), Ruling.RESCUED)
        if verdict is Verdict.NEEDLESS_GUESS and is_strict and not would_hit:
            return Decision(_with_a_mine(position, targets, analysis, random), Ruling.PUNISHED)
        if verdict is not Verdict.UNKNOWN:
            return Decision(layout)
    return Decision(layout, Ruling.TANGLED if would_hit else None)


def _with_a_mine(
    position: Position, targets: list[int], analysis: Analysis, random: Random
) -> Layout:
    """Each such layout has one first mine among the targets, so that is chosen first."""
    chances = first_mine_chances(targets, analysis, partial(analyse, position))
    (mine,) = random.choices(list(chances), list(chances.values()))
    return draw_layout(position, random, safe=targets[: targets.index(mine)], mines=[mine])
