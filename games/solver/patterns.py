"""The names that players give to the commonest arguments."""

from collections.abc import Set
from enum import StrEnum
from typing import NamedTuple

from games.engine.grid import Point
from games.engine.position import NUMBERS, Position
from games.solver.deduction import Deduction
from games.solver.frontier import Clue
from games.solver.inference import Inference, Kind


class Pattern(StrEnum):
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"
    MINE_COUNT = "mine-count"


class PatternMatch(NamedTuple):
    """A named pattern and the clues that form it."""

    pattern: Pattern
    clues: tuple[int, ...] = ()
    is_reduced: bool = False  # it appears only after subtracting known mines from its numbers


def find_pattern(deduction: Deduction, argument: list[Inference]) -> PatternMatch | None:
    """The named pattern that the argument uses, if any."""
    last = argument[-1]
    if last.kind.uses_total:
        return PatternMatch(Pattern.MINE_COUNT)
    pairs = [place for place, step in enumerate(argument) if step.kind is Kind.TWO_CLUES]
    if not pairs or last.kind not in (Kind.ONE_CLUE, Kind.TWO_CLUES):
        return None
    line = _line_from(argument[pairs[-1]], deduction)
    shown = {mine for step in argument[: pairs[-1]] for mine in step.mines}
    # A player also subtracts obvious mines, even those that the argument did not need.
    readings = (shown, shown | deduction.obvious_mines)
    found = [_named(line, mines, deduction.position) for mines in readings]
    return max(
        filter(None, found), key=lambda pattern_match: len(pattern_match.clues), default=None
    )


def _line_from(pair: Inference, deduction: Deduction) -> list[Clue]:
    """Up to four clues side by side, from the pair's lower one through its higher one."""
    grid, (high, low) = deduction.position.grid, pair.clues
    if grid.distance(low.cell, high.cell) != 1:
        return []
    (x, y), (next_x, next_y) = grid.point(low.cell), grid.point(high.cell)
    clues, line = deduction.clue_at, [low, high]
    for steps in (2, 3):
        point = Point(x + steps * (next_x - x), y + steps * (next_y - y))
        if point not in grid or grid.index(point) not in clues:
            break
        line.append(clues[grid.index(point)])
    return line


def _named(line: list[Clue], mines: Set[int], position: Position) -> PatternMatch | None:
    match [clue.without(mines) for clue in line]:
        case [a, b, c, d] as clues if _is_one_two(a, b) and _is_one_two(d, c):
            pattern = Pattern.ONE_TWO_TWO_ONE
        case [a, b, c, *_] if _is_one_two(a, b) and _is_one_two(c, b):
            pattern, clues = Pattern.ONE_TWO_ONE, [a, b, c]
        case [a, b, *_] if _is_one_two(a, b):
            pattern, clues = Pattern.ONE_TWO, [a, b]
        case [a, b, *_] if a.need == b.need == 1 < len(b.cells) and {*b.cells} < {*a.cells}:
            pattern, clues = Pattern.ONE_ONE, [a, b]
        case _:
            return None
    is_reduced = any(position.cells[clue.cell] != NUMBERS[clue.need] for clue in clues)
    return PatternMatch(pattern, tuple(sorted(clue.cell for clue in clues)), is_reduced)


def _is_one_two(one: Clue, two: Clue) -> bool:
    """The 2 has a single cell out of the 1's reach, and a choice among those that they share."""
    beyond = set(two.cells).difference(one.cells)
    return (one.need, two.need, len(beyond)) == (1, 2, 1) and len(two.cells) > 2
