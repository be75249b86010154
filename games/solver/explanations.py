"""Why a move that the player made was good or bad, from what they could know at the time."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.position import COVERED, MARKED, QUESTION, UNREVEALED, Position
from games.engine.replay import positions_before
from games.engine.rules import Rules
from games.phrases import Phrase, paragraph
from games.solver import cases
from games.solver.budget import OutOfBudgetError
from games.solver.grounds import points
from games.solver.guessing.choice import Reason, best_guess
from games.solver.inference import Kind
from games.solver.judging import judge, sealed_cells
from games.solver.patterns import Sighting
from games.solver.probabilities import Analysis, analyse
from games.solver.proofs import Proof, Step, prove_mine, prove_nearest_safe, prove_safe
from games.solver.verdicts import MISTAKES, Excuse, Verdict
from games.solver.wording import mistakes as words
from games.solver.wording.guesses import why_best

# For all the explanations of one game.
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
    sighting: Sighting | None = None
    had_safe_cell: bool = False
    excuse: Excuse | None = None
    work: int = 0  # about how many steps it took

    @property
    def makes_puzzle(self) -> bool:
        """Whether the move was a mistake, and the player had a safe cell to find instead."""
        return self.verdict in MISTAKES and self.had_safe_cell


def explain(position: Position, move: Move) -> Explanation:
    """For a reveal or a chord that uncovers something."""
    played, analysis = position.grid.index(move.point), analyse(position)
    aimed_at = position.grid.neighbours(played) if move.action is Action.CHORD else (played,)
    targets = [cell for cell in aimed_at if position.cells[cell] in (COVERED, QUESTION)]
    verdict, risk, _ = judge(position, targets, analysis, partial(analyse, position))
    if all(cell in UNREVEALED for cell in position.cells):
        verdict = Verdict.FIRST
    # The proof reads the same clues again, and more slowly.
    text, work = words.judged_move(move, verdict, risk), 3 * analysis.work
    brief = Explanation(
        position, played, verdict, risk, text, had_safe_cell=bool(analysis.safe), work=work
    )
    if verdict is Verdict.FORCED_GUESS:
        return _forced_guess(brief, targets, analysis)
    if verdict is Verdict.SAFE:
        return _with_proof(brief, prove_safe(position, targets))
    if verdict is Verdict.BLUNDER:
        if move.action is Action.CHORD:
            return _fatal_chord(brief, targets, analysis)
        return _with_proof(brief, prove_mine(position, played))
    if analysis.safe:
        proof = prove_nearest_safe(position, analysis, played)
        return _with_proof(brief, proof, words.nearest_safe(position.grid.point(proof.cell)))
    return brief


def _with_proof(brief: Explanation, proof: Proof, *remarks: Phrase) -> Explanation:
    was_enumerated = proof.last.kind in (Kind.CASES, Kind.CASES_WITH_TOTAL) and not proof.last.links
    return replace(
        brief,
        text=paragraph([brief.text, *remarks]),
        steps=proof.steps,
        subject=proof.cell,
        sighting=proof.sighting,
        work=brief.work + cases.STEPS // 3 * was_enumerated,
    )


def _fatal_chord(brief: Explanation, targets: list[int], analysis: Analysis) -> Explanation:
    position, grid = brief.position, brief.position.grid
    if mines := [cell for cell in targets if analysis.risk[cell] == 1]:
        remark = words.mine_in_chord(grid.point(mines[0]))
        return _with_proof(brief, prove_mine(position, mines[0]), remark)
    marks = [cell for cell in grid.neighbours(brief.played) if position.cells[cell] == MARKED]
    if wrong := [cell for cell in marks if analysis.risk[cell] == 0]:
        proof = prove_safe(position, wrong)
        return _with_proof(brief, proof, words.wrong_mark(grid.point(proof.cell)))
    return replace(brief, text=paragraph([brief.text, words.impossible_marks()]))


def _forced_guess(brief: Explanation, targets: list[int], analysis: Analysis) -> Explanation:
    position, point = brief.position, brief.position.grid.point
    is_about_as_safe = 1 - brief.risk >= _ABOUT_AS_SAFE * (1 - min(analysis.risk.values()))
    with suppress(OutOfBudgetError):
        reanalyse = partial(analyse, position)
        if not is_about_as_safe and (cells := sealed_cells(position, targets, analysis, reanalyse)):
            return _sealed_guess(brief, cells, next(cell for cell in targets if cell in cells))
    guess = best_guess(position, analysis)
    rival, best_risk = guess.rival, analysis.risk[guess.cell]
    # The best guess often has twins. Those of a 50/50 are its own cells, which were seen to above.
    is_twin = brief.risk == best_risk and not (rival and rival.reason is Reason.FIFTY_FIFTY)
    is_good = is_about_as_safe or is_twin
    if is_good:
        blame = words.none_better()
    elif rival:
        blame = words.safer_cell(point(rival.cell), analysis.risk[rival.cell])
    else:
        blame = words.safer_guess()
    best = words.beside_best_guess(point(brief.played), point(guess.cell), best_risk)
    more = why_best(position, analysis, guess)
    return replace(
        brief,
        text=paragraph([brief.text, blame, best]),
        steps=[Step(Kind.GUESS, paragraph(more))] if more else [],
        subject=guess.cell,
        excuse=Excuse.NONE_BETTER if is_good else None,
        work=brief.work + _STEPS_FOR_A_GUESS,
    )


def _sealed_guess(brief: Explanation, cells: set[int], taken: int) -> Explanation:
    said = [brief.text, words.sealed(points(cells, brief.position)), words.not_your_fault()]
    return replace(
        brief, text=paragraph(said), subject=taken, excuse=Excuse.SEALED, work=2 * brief.work
    )


def explain_moves(
    layout: Layout, rules: Rules, moves: Sequence[Move], numbers: Collection[int]
) -> dict[int, Explanation]:
    """By their numbers, from 1. The last always gets one, and the others while the work lasts."""
    explained, steps_left, last = {}, STEPS, max(numbers, default=0)
    for number, move, position in positions_before(layout, rules, moves, numbers):
        if steps_left > 0 or number == last:
            explained[number] = explain(position, move)
            steps_left -= explained[number].work
    return explained
