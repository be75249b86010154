"""Why a move that the player made was good or bad, from what they could know at the time."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from games.engine.laying import Start
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.position import COVERED, MARKED, QUESTION, UNREVEALED, Position
from games.engine.replay import positions_before
from games.engine.rules import Rules
from games.phrases import Phrase, paragraph
from games.solver import cases
from games.solver.budget import OutOfBudgetError
from games.solver.guessing.choice import Reason, best_guess
from games.solver.inference import Kind
from games.solver.judging import judge, sealed_cells
from games.solver.patterns import PatternMatch
from games.solver.probabilities import Analysis, analyse
from games.solver.proofs import Proof, Step, prove_mine, prove_nearest_safe, prove_safe
from games.solver.reasons import points
from games.solver.verdicts import MISTAKES, Excuse, Verdict
from games.solver.wording import fair_boards
from games.solver.wording import mistakes as words
from games.solver.wording.hints import why_best

# The budget for all the explanations of one game.
STEPS = 1_000_000
_STEPS_FOR_A_GUESS = 50_000
# A guess with this share of the safest cell's chance of being safe is about as good.
_ABOUT_AS_SAFE = 0.95


@dataclass(frozen=True, slots=True)
class Explanation:
    position: Position  # as it was before the move
    played: int
    verdict: Verdict
    risk: float
    text: Phrase
    steps: list[Step] = field(default_factory=list)
    subject: int | None = None  # the cell that the steps prove, or else the best guess
    pattern_match: PatternMatch | None = None
    had_safe_cell: bool = False
    excuse: Excuse | None = None
    work: int = 0  # about how many steps it took

    @property
    def makes_puzzle(self) -> bool:
        """Whether the move was a mistake, and the player had a safe cell to find instead."""
        return self.verdict in MISTAKES and self.had_safe_cell


def explain(
    position: Position, move: Move, analysis: Analysis | None = None, promise: Start | None = None
) -> Explanation:
    """Explain a reveal or a chord, which uncovers a cell. `promise` is a fair game's start."""
    played, analysis = position.grid.index(move.point), analysis or analyse(position)
    aimed_at = position.grid.neighbours(played) if move.action is Action.CHORD else (played,)
    targets = [cell for cell in aimed_at if position.cells[cell] in (COVERED, QUESTION)]
    verdict, risk, _ = judge(position, targets, analysis, partial(analyse, position))
    if all(cell in UNREVEALED for cell in position.cells):
        verdict = Verdict.FIRST
    # Building a proof reads the clues again, at about twice the cost of the analysis.
    text, work = _headline(move, verdict, risk, promise), 3 * analysis.work
    basic = Explanation(
        position, played, verdict, risk, text, had_safe_cell=bool(analysis.safe), work=work
    )
    if verdict is Verdict.FORCED_GUESS:
        return basic if promise else _forced_guess(basic, targets, analysis)
    if verdict is Verdict.SAFE:
        return _with_proof(basic, prove_safe(position, targets))
    if verdict is Verdict.BLUNDER:
        if move.action is Action.CHORD:
            return _fatal_chord(basic, targets, analysis)
        return _with_proof(basic, prove_mine(position, played))
    if analysis.safe:
        proof = prove_nearest_safe(position, analysis, played)
        return _with_proof(basic, proof, words.nearest_safe(position.grid.point(proof.cell)))
    return basic


def _headline(move: Move, verdict: Verdict, risk: float, promise: Start | None) -> Phrase:
    if promise and verdict is Verdict.FORCED_GUESS:
        return fair_boards.kept_safe(move)
    if promise is Start.STRICT and verdict is Verdict.NEEDLESS_GUESS:
        return fair_boards.certain_to_hit(move)
    text = words.judged_move(move, verdict, risk)
    is_tangled = promise and verdict is Verdict.UNKNOWN
    return paragraph([text, fair_boards.too_tangled_to_move()]) if is_tangled else text


def _with_proof(basic: Explanation, proof: Proof, *remarks: Phrase) -> Explanation:
    was_enumerated = proof.last.kind in (Kind.CASES, Kind.CASES_WITH_TOTAL) and not proof.last.links
    return replace(
        basic,
        text=paragraph([basic.text, *remarks]),
        steps=proof.steps,
        subject=proof.cell,
        pattern_match=proof.pattern_match,
        work=basic.work + cases.STEPS // 3 * was_enumerated,
    )


def _fatal_chord(basic: Explanation, targets: list[int], analysis: Analysis) -> Explanation:
    position, grid = basic.position, basic.position.grid
    if mines := [cell for cell in targets if analysis.risk[cell] == 1]:
        remark = words.mine_in_chord(grid.point(mines[0]))
        return _with_proof(basic, prove_mine(position, mines[0]), remark)
    marks = [cell for cell in grid.neighbours(basic.played) if position.cells[cell] == MARKED]
    if wrong := [cell for cell in marks if analysis.risk[cell] == 0]:
        proof = prove_safe(position, wrong)
        return _with_proof(basic, proof, words.wrong_mark(grid.point(proof.cell)))
    return replace(basic, text=paragraph([basic.text, words.impossible_marks()]))


def _forced_guess(basic: Explanation, targets: list[int], analysis: Analysis) -> Explanation:
    position, point = basic.position, basic.position.grid.point
    is_about_as_safe = 1 - basic.risk >= _ABOUT_AS_SAFE * (1 - min(analysis.risk.values()))
    with suppress(OutOfBudgetError):
        reanalyse = partial(analyse, position)
        if not is_about_as_safe and (cells := sealed_cells(position, targets, analysis, reanalyse)):
            return _sealed_guess(basic, cells, next(cell for cell in targets if cell in cells))
    guess = best_guess(position, analysis)
    safer_cell, best_risk = guess.safer_cell, analysis.risk[guess.cell]
    # A cell as risky as the best guess is as good, unless the best was chosen for being in a 50/50.
    is_equally_safe = basic.risk == best_risk and not (
        safer_cell and safer_cell.reason is Reason.FIFTY_FIFTY
    )
    is_good = is_about_as_safe or is_equally_safe
    if is_good:
        blame = words.none_better()
    elif safer_cell:
        blame = words.safer_cell(point(safer_cell.cell), analysis.risk[safer_cell.cell])
    else:
        blame = words.safer_guess()
    best = words.beside_best_guess(point(basic.played), point(guess.cell), best_risk)
    more = why_best(position, analysis, guess)
    return replace(
        basic,
        text=paragraph([basic.text, blame, best]),
        steps=[Step(Kind.GUESS, paragraph(more))] if more else [],
        subject=guess.cell,
        excuse=Excuse.NONE_BETTER if is_good else None,
        work=basic.work + _STEPS_FOR_A_GUESS,
    )


def _sealed_guess(basic: Explanation, cells: set[int], taken: int) -> Explanation:
    said = [basic.text, words.sealed(points(cells, basic.position)), words.not_your_fault()]
    return replace(
        basic, text=paragraph(said), subject=taken, excuse=Excuse.SEALED, work=2 * basic.work
    )


def explain_moves(
    layout: Layout,
    rules: Rules,
    moves: Sequence[Move],
    numbers: Collection[int],
    promise: Start | None = None,
) -> dict[int, Explanation]:
    """Explanations by move number. The last move always gets one; others, within the budget."""
    explained, steps_left, last = {}, STEPS, max(numbers, default=0)
    for number, move, position in positions_before(layout, rules, moves, numbers):
        if steps_left > 0 or number == last:
            explained[number] = explain(position, move, promise=promise)
            steps_left -= explained[number].work
    return explained
