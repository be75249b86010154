"""The course of a game, from its moves: what the clicks did, the pace, and the hesitations."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from games.engine.figures import bbbv
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import Position
from games.engine.rules import Rules


class Clicks(NamedTuple):
    reveals: int = 0
    marks: int = 0  # placed or removed, question marks too
    chords: int = 0
    wasted: int = 0  # those that changed nothing

    def after(self, move: Move, changed: Sequence[int]) -> "Clicks":
        reveals, marks, chords, wasted = self
        if not changed:
            return Clicks(reveals, marks, chords, wasted + 1)
        if move.action is Action.REVEAL:
            return Clicks(reveals + 1, marks, chords, wasted)
        if move.action is Action.CHORD:
            return Clicks(reveals, marks, chords + 1, wasted)
        return Clicks(reveals, marks + 1, chords, wasted)


class Hesitation(NamedTuple):
    ms: int
    number: int  # of the move that ended it, from 1
    move: Move


def solved_by(
    layout: Layout, rules: Rules, timed_moves: Iterable[tuple[int, Move]], moments: Iterable[int]
) -> list[int]:
    """The 3BV solved at each of some rising moments, in milliseconds."""
    field, moves = Minefield.on(layout, rules), iter(timed_moves)
    waiting, solved = next(moves, None), []
    for moment in moments:
        while waiting and waiting[0] <= moment:
            field.apply(waiting[1])
            waiting = next(moves, None)
        solved.append(bbbv(layout, field.cells).solved)
    return solved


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
    """For the moves with those numbers, which count from 1, in order."""
    field = Minefield.on(layout, rules)
    for number, move in enumerate(moves[: max(numbers, default=0)], 1):
        if number in numbers:
            yield number, move, field.position
        field.apply(move)


def last_hit(layout: Layout, rules: Rules, moves: Sequence[Move]) -> int:
    """The number of the last move that hit a mine, or 0."""
    field, found = Minefield.on(layout, rules), 0
    for number, move in enumerate(moves, 1):
        hits = field.hits
        field.apply(move)
        if field.hits > hits:
            found = number
    return found
