"""ZiNi: the clicks of a greedy line that knows the mines, and marks them wherever a chord pays.

Without chords, each opening and each number outside the openings takes one click. Those are the
board's 3BV, and here its *targets*. A chord on a number solves every target beside it. It costs one
click, one for each mine there that has no mark yet, and one more if the number is still covered.
The targets less that cost are the number's *saving*. The line always chords where the saving is
greatest, even if it is 0, because the marks may serve again. Where every chord would lose, it
reveals the first target that is left. Ties go to the leftmost column, and then to the top.

These rules are ZiNi's definition, so other programs count the same. A shorter line often exists.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from heapq import heapify, heappop, heappush
from itertools import chain

from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.squares import MINE, Squares

_BITS = 14  # enough for any square's number
_SQUARE = (1 << _BITS) - 1


def zini(layout: Layout) -> int:
    squares = Squares(layout)
    return len(GreedyLine(squares, _all_targets(squares)).clicks)


def zini_line(layout: Layout) -> list[Move]:
    """The moves that ZiNi counts. They reveal every safe cell, but may leave mines unmarked."""
    squares = Squares(layout)
    clicks = GreedyLine(squares, _all_targets(squares)).clicks
    return [Move(squares.point(square), action) for square, action in clicks]


def _all_targets(squares: Squares) -> set[int]:
    safe = {square for square, content in enumerate(squares.contents) if content < MINE}
    return safe.difference(*squares.openings.values()).union(squares.openings)


class GreedyLine:
    """The `clicks` that solve some targets, each a number or an opening's first blank.

    It can begin with some squares revealed and some mines marked. Its work grows with the number of
    targets, and not with the board.
    """

    def __init__(
        self,
        squares: Squares,
        targets: Collection[int],
        revealed: Iterable[int] = (),
        marked: Iterable[int] = (),
    ) -> None:
        self.clicks: list[tuple[int, Action]] = []
        self._squares, self._contents, self._steps = squares, squares.contents, squares.steps
        self._unsolved, self._revealed, self._marked = set(targets), set(revealed), set(marked)
        self._savings = self._first_savings()
        # A heap with the best chord first. Each entry packs a saving and a square in one integer.
        # A number is added again when its saving rises. A fall is noticed when it comes to the top.
        self._chords = [-each << _BITS | at for at, each in self._savings.items() if each >= 0]
        heapify(self._chords)
        in_order = (target for target in sorted(targets) if target in self._unsolved)
        while self._unsolved:
            if number := self._best_chord():
                self._chord(number)
            else:
                self._click(next(in_order))

    def _first_savings(self) -> dict[int, int]:
        """For each number that has a target in reach. No other is ever worth a chord."""
        contents, revealed = self._contents, self._revealed
        targets_near = Counter(chain.from_iterable(map(self._reach, self._unsolved)))
        savings = {
            square: targets - contents[square] - (1 if square in revealed else 2)
            for square, targets in targets_near.items()
            if 0 < contents[square] < MINE
        }
        for square in chain.from_iterable(map(self._reach, self._marked)):
            if square in savings:
                savings[square] += 1
        return savings

    def _reach(self, square: int) -> Iterable[int]:
        """The squares from which a chord would touch this square, or this opening."""
        return self._squares.openings.get(square) or [square + step for step in self._steps]

    def _best_chord(self) -> int | None:
        while self._chords:
            entry = heappop(self._chords)
            number = entry & _SQUARE
            if self._savings[number] == -(entry >> _BITS):
                return number
            self._offer(number)
        return None

    def _offer(self, number: int) -> None:
        if (saving := self._savings[number]) >= 0:
            heappush(self._chords, -saving << _BITS | number)

    def _chord(self, number: int) -> None:
        if number not in self._revealed:
            self._click(number)
        for step in self._steps:
            square = number + step
            if self._contents[square] == MINE and square not in self._marked:
                self._mark(square)
        self.clicks.append((number, Action.CHORD))
        for step in self._steps:
            square = number + step
            if self._contents[square] < MINE and square not in self._revealed:
                self._reveal(square)

    def _mark(self, mine: int) -> None:
        self.clicks.append((mine, Action.MARK))
        self._marked.add(mine)
        self._cheapen(self._reach(mine))

    def _click(self, square: int) -> None:
        self.clicks.append((square, Action.REVEAL))
        self._reveal(square)

    def _reveal(self, square: int) -> None:
        target = self._squares.opening_of.get(square, square)
        uncovered = self._squares.openings.get(target, {square}) - self._revealed
        self._revealed |= uncovered
        savings = self._savings
        for solved in uncovered & self._unsolved:
            self._unsolved.remove(solved)
            for number in self._reach(solved):
                if number in savings:
                    savings[number] -= 1
        self._cheapen(uncovered)

    def _cheapen(self, numbers: Iterable[int]) -> None:
        """A chord on any of these now costs one click less."""
        savings = self._savings
        for number in numbers:
            if number in savings:
                savings[number] += 1
                self._offer(number)
