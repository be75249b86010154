"""A verdict on each reveal and chord of a game, from what the player could know at the time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Move
from games.engine.position import COVERED, Position
from games.engine.rules import Rules
from games.solver.bitboard import Bitboard
from games.solver.counting import doubtful
from games.solver.judging import SAFE, Judgement, judge
from games.solver.probabilities import Analysis, analyse
from games.solver.proofs import prove_nearest_safe
from games.solver.reasons import SafeReason
from games.solver.sweep import Sweep
from games.solver.verdicts import Loss, Verdict

# Raise this when a change would give any game another review. Stored ones are then made again.
VERSION = 3

# For counting, over the whole game. Moves that one or two clues justify need none.
STEPS = 550_000
_STEPS_FOR_THE_LOSS = 350_000
# For the two-clue rule. Only thousands of guesses on a huge board use these up.
PAIR_STEPS = 250_000


class MoveReview(NamedTuple):
    number: int  # the move's place in the game, from 1
    move: Move
    verdict: Verdict
    risk: float  # the chance of hitting a mine; for a chord, of hitting any
    best_risk: float  # the lowest risk of any covered cell
    hit: bool


@dataclass(frozen=True, slots=True)
class Review:
    moves: list[MoveReview]
    loss: Loss | None  # None if the game was not lost


def review(layout: Layout, rules: Rules, moves: Sequence[Move], first_is_safe: bool) -> Review:
    """Judge each move that uncovered something. `first_is_safe` is what the start promised."""
    grid = layout.grid
    field = Minefield.on(layout, rules)
    tracker = _ProofTracker(layout)
    reviewed: list[MoveReview] = []
    loss = None
    for number, move in enumerate(moves, start=1):
        if field.ended:
            break
        targets = field.aimed_at(move)
        changed = field.apply(move)
        if not targets:
            continue
        if reviewed:
            judgement = tracker.judge(targets, fatal=field.lost)
        else:
            risk = 0.0 if first_is_safe else layout.mine_count / grid.area
            judgement = Judgement(Verdict.FIRST, risk, risk)
        hit = any(layout.mined[cell] for cell in targets)
        reviewed.append(MoveReview(number, move, *judgement, hit))
        if field.lost:
            loss = _loss(reviewed[-1], tracker.position(), tracker.analysis)
        tracker.see(changed, field.cells)
    return Review(reviewed, loss)


class _ProofTracker:
    """Tracks which cells are provably safe. A proof stays valid, so most moves need no work."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._board = Bitboard(layout.grid)
        self._mines = self._board.of_flags(layout.mined)
        self._sweep = Sweep(self._board, self._mines)
        self._uncovered = 0
        self._cells = COVERED * layout.grid.area
        self._steps_left = STEPS
        self._pair_passes_left = PAIR_STEPS // (10 + layout.grid.area // 50)
        self.analysis: Analysis | None = None  # of the current position, if one was needed

    def position(self) -> Position:
        return Position(self._layout.grid, self._layout.mine_count, self._cells)

    def see(self, changed: list[int], cells: str) -> None:
        self._uncovered |= self._board.of(changed)
        self._sweep.learn(self._uncovered)
        self._cells = cells
        self.analysis = None

    def judge(self, targets: list[int], fatal: bool) -> Judgement:
        if self._plainly_safe(self._board.of(targets)):
            return SAFE
        if fatal:  # the move that the player will ask about has an allowance of its own
            self._steps_left = max(self._steps_left, _STEPS_FOR_THE_LOSS)
        if self._steps_left <= 0:
            return self._without_counting(targets)
        analysis = self.analysis = self._analyse()
        self._sweep.learn(self._board.of(analysis.safe))
        return judge(self.position(), targets, analysis, self._reanalyse)

    def _plainly_safe(self, targets: int) -> bool:
        clues = self._uncovered & ~self._mines
        is_settled = self._sweep.settles(targets, clues, self._use_two_clues)
        return is_settled and not targets & self._mines

    def _use_two_clues(self, clues: int) -> bool:
        self._pair_passes_left -= 1
        return self._pair_passes_left >= 0 and self._sweep.use_two_clues(clues)

    def _analyse(self, assumed_safe: Sequence[int] = ()) -> Analysis:
        analysis = analyse(self.position(), assumed_safe, self._steps_left)
        self._steps_left -= analysis.work
        return analysis

    def _reanalyse(self, assumed_safe: Sequence[int]) -> Analysis | None:
        return self._analyse(assumed_safe) if self._steps_left > 0 else None

    def _without_counting(self, targets: list[int]) -> Judgement:
        sweep, board = self._sweep, self._board
        hidden = sweep.hidden_mines | sweep.hidden_safe
        density = doubtful(sweep.hidden_mines.bit_count() / max(hidden.bit_count(), 1))
        best_risk = 0.0 if board.everything & ~(self._uncovered | hidden | self._mines) else density
        if board.of(targets) & self._mines & ~hidden:
            return Judgement(Verdict.BLUNDER, 1.0, best_risk)
        return Judgement(Verdict.UNKNOWN, density, best_risk)


def _loss(last: MoveReview, before: Position, analysis: Analysis | None) -> Loss:
    way_out = None
    if analysis and analysis.safe and last.verdict is not Verdict.FORCED_GUESS:
        proof = prove_nearest_safe(before, analysis, before.grid.index(last.move.point))
        way_out = SafeReason.of(proof.cell, proof.last, before)
    return Loss(last.move, last.verdict, last.risk, last.best_risk, way_out)
