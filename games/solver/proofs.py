"""The shortest argument that can be found for a safe cell or a mine, as steps in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from games.engine.position import MARKED, Position
from games.phrases import Phrase
from games.solver.cases import mine_by_cases, safe_by_cases
from games.solver.deduction import Deduction
from games.solver.inference import Inference, Kind
from games.solver.patterns import PatternMatch, find_pattern
from games.solver.probabilities import Analysis
from games.solver.wording.steps import Narrator

_MOST_COMPARED = 40
# A proof from the total can need every mine on the board. If more than this many steps each prove
# mines from one clue, they are merged into a single step.
_MOST_SEPARATE_STEPS = 6
# Looking this many cells further away is as much trouble as reading one more clue.
_CELLS_FOR_A_CLUE = 2
_CLUES_SAVED_BY_A_NAME = 0.9  # a named pattern is easier to see and to learn


@dataclass(frozen=True, slots=True)
class Step:
    """`safe` and `mines` follow from the numbers at `clues` and the steps before this one."""

    kind: Kind
    text: Phrase  # English text that can also be translated
    clues: tuple[int, ...] = ()
    safe: tuple[int, ...] = ()
    mines: tuple[int, ...] = ()


class Proof(NamedTuple):
    cell: int
    steps: list[Step]
    last: Inference
    pattern_match: PatternMatch | None


def prove_mine(position: Position, cell: int) -> Proof:
    """Explain a cell that counting has proven to be a mine."""
    deduction = Deduction(position)
    last_steps = (
        deduction.mine_by_clues(cell)
        or deduction.by_single_clues([cell])
        or mine_by_cases(deduction, cell)
    )
    return _in_words(deduction, min(map(deduction.argument, last_steps), key=_clues_cited), cell)


def prove_safe(position: Position, cells: Sequence[int]) -> Proof:
    """Explain the easiest of some cells that counting has proven safe."""
    deduction, among = Deduction(position), set(cells)
    last_steps = (
        deduction.safe_by_clues(among)
        or deduction.by_single_clues(among)
        or [last for last in deduction.safe_by_total() if not among.isdisjoint(last.safe)]
        or safe_by_cases(deduction, cells)
    )
    return simplest(deduction, last_steps, among=among)


def prove_nearest_safe(position: Position, analysis: Analysis, cell: int) -> Proof:
    safe = {other: position.grid.distance(cell, other) for other in analysis.safe}
    least = min(safe.values())
    return prove_safe(position, [other for other in safe if safe[other] == least])


def simplest(
    deduction: Deduction,
    last_steps: list[Inference],
    near: int | None = None,
    among: set[int] | None = None,
) -> Proof:
    """Build the proof that is easiest to follow, from a choice of last steps."""
    position = deduction.position

    def distance(cell: int) -> float:
        return 0 if near is None else position.grid.distance(near, cell) / _CELLS_FOR_A_CLUE

    def is_marked(cell: int) -> bool:
        return position.cells[cell] == MARKED

    def target(last: Inference) -> int:
        cells = last.safe if among is None else among.intersection(last.safe)
        return min(cells, key=lambda cell: (is_marked(cell), distance(cell), cell))

    targets = {last: target(last) for last in last_steps}

    def rough_effort(last: Inference) -> tuple[float, bool]:
        return len(last.premises) + distance(targets[last]), is_marked(targets[last])

    def effort(last: Inference) -> tuple[float, bool, int]:
        argument = deduction.argument(last)
        trouble = _clues_cited(argument) + distance(targets[last])
        trouble -= _CLUES_SAVED_BY_A_NAME * bool(find_pattern(deduction, argument))
        return trouble, is_marked(targets[last]), len(last.premises)

    best = min(sorted(last_steps, key=rough_effort)[:_MOST_COMPARED], key=effort)
    return _in_words(deduction, deduction.argument(best), targets[best])


def _clues_cited(argument: list[Inference]) -> int:
    return sum(len(inference.links or inference.clues) for inference in argument)


def _in_words(deduction: Deduction, argument: list[Inference], cell: int) -> Proof:
    narrator = Narrator(deduction.position)
    steps = [
        Step(
            inference.kind,
            narrator.explain(inference, cell),
            tuple(clue.cell for clue in inference.clues),
            inference.safe,
            inference.mines,
        )
        for inference in _condensed(argument)
    ]
    return Proof(cell, steps, argument[-1], find_pattern(deduction, argument))


def _condensed(argument: list[Inference]) -> list[Inference]:
    obvious = [
        step for step in argument if step.kind is Kind.ONE_CLUE and step.mines and not step.premises
    ]
    if len(obvious) <= _MOST_SEPARATE_STEPS:
        return argument
    clues = tuple(sorted(step.clues[0] for step in obvious))
    mines = tuple(sorted({mine for step in obvious for mine in step.mines}))
    # These steps have no premises, so they are the first of the argument.
    return [Inference(Kind.ONE_CLUE, clues, mines=mines), *argument[len(obvious) :]]
