"""A puzzle, classed by the simplest argument that solves it."""

from collections.abc import Set
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from games.engine.position import COVERED, MARKED, UNREVEALED, Position
from games.solver.deduction import Deduction
from games.solver.hints import Hint, hint
from games.solver.inference import Kind
from games.solver.patterns import PatternMatch
from games.solver.proofs import Step


class Theme(StrEnum):
    """Ordered from the easiest. A theme that is a pattern has the pattern's name."""

    ONE_NUMBER = "one-number"
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"
    REDUCTION = "reduction"
    TWO_NUMBERS = "two-numbers"
    MINE_COUNT = "mine-count"
    CHAINS = "chains"


class Puzzle(NamedTuple):
    position: Position
    theme: Theme
    solution: Hint


def puzzle_from(position: Position) -> Puzzle:
    """Classify a position that has a safe cell."""
    position = with_obvious_marks(position)
    solution = hint(position)
    return Puzzle(position, theme_of(solution.steps, solution.pattern_match), solution)


def with_obvious_marks(position: Position, but: Set[int] = frozenset()) -> Position:
    """Replace the position's marks with marks on the mines that a single clue proves."""
    obvious = Deduction(position).obvious_mines - but
    cells = "".join(
        MARKED if cell in obvious else COVERED if shown in UNREVEALED else shown
        for cell, shown in enumerate(position.cells)
    )
    return replace(position, cells=cells)


def theme_of(steps: list[Step], pattern_match: PatternMatch | None) -> Theme:
    beyond_one_clue = [step.kind for step in steps if step.kind is not Kind.ONE_CLUE]
    if not beyond_one_clue:
        return Theme.ONE_NUMBER
    if beyond_one_clue[-1].uses_total:
        return Theme.MINE_COUNT
    if beyond_one_clue != [Kind.TWO_CLUES]:
        return Theme.CHAINS
    if pattern_match is None:
        return Theme.TWO_NUMBERS
    return Theme.REDUCTION if pattern_match.is_reduced else Theme(pattern_match.pattern)
