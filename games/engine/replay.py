"""Replaying a game from its stored moves, and the figures that follow from them.

A layout, the rules and the moves determine every position of a game, so no earlier position is
stored. Code that needs one plays the moves again with `Replay`.
"""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from games.engine.figures import bbbv
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import COVERED, NUMBERS, Position
from games.engine.rules import Rules


class ReplayedMove(NamedTuple):
    number: int  # the move's place in the game, from 1
    move: Move
    changes: dict[int, str]  # the new content of each cell that it changed, by index
    hit_mine: bool


class Replay:
    """Iterate over it to play the moves one by one. `field` is the board after the latest.

    It stops when the moves run out or the game ends.
    """

    def __init__(self, layout: Layout, rules: Rules, moves: Iterable[Move]) -> None:
        self.field = Minefield.on(layout, rules)
        self.move_count = 0  # played so far
        self._moves = iter(moves)

    def __iter__(self) -> Iterator[ReplayedMove]:
        field = self.field
        while not field.ended and (move := next(self._moves, None)):
            hits = field.hits
            changes = {index: field.cell(index) for index in field.apply(move)}
            self.move_count += 1
            yield ReplayedMove(self.move_count, move, changes, field.hits > hits)

    def advance(self, move_count: int | None = None) -> Minefield:
        """Play on until that many moves have been made in all, or else to the end."""
        remaining = None if move_count is None else move_count - self.move_count
        for move in islice(self._moves, remaining):
            if self.field.ended:
                break
            self.field.apply(move)
            self.move_count += 1
        return self.field


def after_opening(layout: Layout, first_cell: int) -> Minefield:
    """The board once its first cell has been revealed."""
    return Replay(layout, Rules(), [Move(layout.grid.point(first_cell), Action.REVEAL)]).advance()


class Clicks(NamedTuple):
    """A game's clicks, counted by their effect."""

    reveals: int = 0
    marks: int = 0  # placed or removed, question marks too
    chords: int = 0
    wasted: int = 0  # those that changed nothing

    def after(self, move: Move, changed: Collection[int]) -> "Clicks":
        reveals, marks, chords, wasted = self
        if not changed:
            return Clicks(reveals, marks, chords, wasted + 1)
        if move.action is Action.REVEAL:
            return Clicks(reveals + 1, marks, chords, wasted)
        if move.action is Action.CHORD:
            return Clicks(reveals, marks, chords + 1, wasted)
        return Clicks(reveals, marks + 1, chords, wasted)


class Hesitation(NamedTuple):
    """The time between two moves."""

    ms: int
    number: int  # of the move that ended it, from 1
    move: Move


def solved_by(
    layout: Layout, revealed_at: Mapping[int, int], moments: Iterable[int]
) -> Iterator[int]:
    """The 3BV solved by each of the ascending moments, given when each cell was revealed."""
    cells = [COVERED] * layout.grid.area
    waiting = sorted(revealed_at, key=revealed_at.__getitem__, reverse=True)
    for moment in moments:
        while waiting and revealed_at[waiting[-1]] <= moment:
            cells[waiting.pop()] = NUMBERS[0]  # which number it shows makes no difference
        yield bbbv(layout, "".join(cells)).solved


def longest_hesitations(timed_moves: Iterable[tuple[int, Move]], count: int) -> list[Hesitation]:
    def gaps() -> Iterable[Hesitation]:
        before = 0
        for number, (at_ms, move) in enumerate(timed_moves, 1):
            yield Hesitation(at_ms - before, number, move)
            before = at_ms

    return heapq.nlargest(count, (gap for gap in gaps() if gap.ms), key=lambda gap: gap.ms)


def positions_before(
    layout: Layout, rules: Rules, moves: Sequence[Move], numbers: Collection[int]
) -> Iterator[tuple[int, Move, Position]]:
    """The number, move and preceding position of each of those moves, in order. 1 is the first."""
    replay = Replay(layout, rules, moves)
    for number in sorted(set(numbers)):
        if 1 <= number <= len(moves):
            yield number, moves[number - 1], replay.advance(number - 1).position


def last_hit(layout: Layout, rules: Rules, moves: Sequence[Move]) -> int:
    """The number of the last move that hit a mine, or 0."""
    return max((each.number for each in Replay(layout, rules, moves) if each.hit_mine), default=0)
