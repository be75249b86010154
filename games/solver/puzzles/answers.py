"""Judging the answer to a puzzle. Only the verdict `SAFE` is right."""

from dataclasses import replace

from games.engine.moves import Action, Move
from games.engine.position import COVERED, Position
from games.phrases import Phrase, paragraph, sentences
from games.solver.explanations import Explanation, explain
from games.solver.hints import hint
from games.solver.proofs import Step
from games.solver.puzzles.mistakes import Mistake
from games.solver.verdicts import Verdict
from games.solver.wording import answers
from games.solver.wording.mistakes import nearest_safe


def judge_answer(position: Position, cell: int) -> Explanation:
    """Judge an answer. After a wrong one, the steps also prove the solution."""
    why = _about(position, cell)
    if why.verdict is Verdict.SAFE:
        return why
    solution = hint(position)
    return replace(
        why,
        text=paragraph([why.text, answers.solution(position.grid.point(solution.cell))]),
        steps=_joined(why.steps, solution.steps),
        subject=solution.cell,
        pattern_match=solution.pattern_match,
    )


def judge_second_try(mistake: Mistake, cell: int) -> Explanation:
    """Judge an answer to one's own mistake. The steps also show what would have prevented it."""
    grid, played = mistake.position.grid, mistake.played
    why, then, way_out = _about(mistake.position, cell), mistake.explained(), mistake.way_out()
    is_right = why.verdict is Verdict.SAFE
    verdict = answers.in_the_game(mistake.move, then.verdict)
    said, proofs = [why.text, answers.same_again() if cell == played else verdict], [why.steps]
    is_blunder = then.verdict is Verdict.BLUNDER
    if is_blunder:
        said += sentences(then.text)[1:]  # which cell made a chord fatal
        proofs.append(then.steps)
    was_nearest = is_right and grid.distance(played, cell) == grid.distance(played, way_out.cell)
    # Whoever finds a safe cell, and sees why their own was a mine, needs no other.
    if not (was_nearest or (is_right and is_blunder and not mistake.is_chord)):
        said.append(nearest_safe(grid.point(way_out.cell)))
        proofs.append(way_out.steps)
    return replace(
        why,
        text=paragraph(said),
        steps=_joined(*proofs),
        subject=cell if is_right else way_out.cell,
        pattern_match=why.pattern_match if was_nearest and not is_blunder else then.pattern_match,
    )


def judge_cell(position: Position, cell: int, *if_forced: Phrase) -> Explanation:
    """Judge one cell without proving any other, so that a wrong guess gives no answer away."""
    point = position.grid.point(cell)
    why = explain(position, Move(point, Action.REVEAL))
    text = answers.judged(point, why.verdict, why.risk)
    if why.verdict in (Verdict.SAFE, Verdict.BLUNDER):
        return replace(why, text=text)
    if why.verdict is Verdict.FORCED_GUESS:
        text = paragraph([text, *if_forced])
    return Explanation(position, cell, Verdict.UNKNOWN, why.risk, text)


def _about(position: Position, cell: int) -> Explanation:
    """A puzzle has a safe cell, so a forced guess there is in a sealed 50/50."""
    cells = position.cells[:cell] + COVERED + position.cells[cell + 1 :]
    return judge_cell(replace(position, cells=cells), cell, answers.sealed())


def _joined(*proofs: list[Step]) -> list[Step]:
    """A proof from the total goes first, because it counts all the mines that were shown before."""
    in_order = sorted(proofs, key=lambda steps: not any(step.kind.uses_total for step in steps))
    steps: list[Step] = []
    for step in (step for proof in in_order for step in proof):
        if not any((step.safe, step.mines) == (told.safe, told.mines) for told in steps):
            steps.append(step)
    return steps
