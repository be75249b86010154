"""A game in play: moves go in, changed cells come out."""

from collections.abc import Iterable

from games.engine import position
from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.position import Position
from games.engine.rules import Rules

_COVERED = ord(position.COVERED)
_MARKED = ord(position.MARKED)
_QUESTION = ord(position.QUESTION)
_HIT = ord(position.HIT)
_NUMBERS = position.NUMBERS.encode()
_OPENABLE = (_COVERED, _QUESTION)


class GameOverError(Exception):
    """An ended game takes no moves."""


class Minefield:
    """The cells are the whole state: health, counters and the outcome all follow from them.

    Without a `layout`, only moves that reveal nothing can be made.
    """

    def __init__(
        self,
        grid: Grid,
        mine_count: int,
        rules: Rules,
        layout: Layout | None,
        cells: str | None = None,
    ) -> None:
        self.grid = grid
        self.mine_count = mine_count
        self.rules = rules
        self._layout = layout
        self._cells = bytearray(cells or position.COVERED * grid.area, "ascii")
        self._safe_count = len(self._cells) - mine_count
        self.marks = self._cells.count(_MARKED)
        self.hits = self._cells.count(_HIT)
        unmarked = self._cells.count(_COVERED) + self._cells.count(_QUESTION)
        self.revealed = len(self._cells) - unmarked - self.marks - self.hits

    @classmethod
    def on(cls, layout: Layout, rules: Rules) -> "Minefield":
        """A new game on these mines, with every cell covered."""
        return cls(layout.grid, layout.mine_count, rules, layout)

    @property
    def cells(self) -> str:
        return self._cells.decode()

    def cell(self, index: int) -> str:
        return chr(self._cells[index])

    @property
    def position(self) -> Position:
        return Position(self.grid, self.mine_count, self.cells)

    @property
    def health(self) -> int:
        return max(self.rules.health - self.hits, 0)

    @property
    def started(self) -> bool:
        return self.revealed + self.hits > 0

    @property
    def lost(self) -> bool:
        return self.hits >= self.rules.health

    @property
    def won(self) -> bool:
        if self.lost or self.revealed < self._safe_count:
            return False
        # With every safe cell revealed, a mark can only be on a mine.
        return not self.rules.must_mark_mines or self.marks + self.hits == self.mine_count

    @property
    def ended(self) -> bool:
        return self.hits >= self.rules.health or (self.revealed == self._safe_count and self.won)

    def apply(self, move: Move) -> list[int]:
        """Make a move, and return the cells that it changed."""
        if self.ended:
            raise GameOverError
        index = self.grid.index(move.point)
        match move.action:
            case Action.REVEAL:
                return self._reveal(self._openable([index]))
            case Action.CHORD:
                return self._reveal(self._chorded(index))
            case Action.MARK:
                return self._toggle(index, _MARKED)
            case Action.QUESTION:
                return self._toggle(index, _QUESTION)
            case Action.SET:
                return self._note(index, _MARKED)
            case Action.CLEAR:
                return self._note(index, _COVERED)
            case Action.MARK_AROUND:
                return self._mark_around(index)

    def aimed_at(self, move: Move) -> list[int]:
        """The cells that a move would put at risk. What a flood opens beyond them is safe."""
        index = self.grid.index(move.point)
        if move.action is Action.REVEAL:
            return self._openable([index])
        return self._chorded(index) if move.action is Action.CHORD else []

    def _toggle(self, index: int, note: int) -> list[int]:
        return self._note(index, _COVERED if self._cells[index] == note else note)

    def _note(self, index: int, after: int) -> list[int]:
        before = self._cells[index]
        if before == after or before not in (_COVERED, _MARKED, _QUESTION):
            return []
        self._cells[index] = after
        self.marks += (after == _MARKED) - (before == _MARKED)
        return [index]

    def _mark_around(self, index: int) -> list[int]:
        cells = self._cells
        closed = [cell for cell in self.grid.neighbours(index) if cells[cell] not in _NUMBERS]
        if cells[index] != _NUMBERS[len(closed)]:
            return []
        return [cell for cell in closed if self._note(cell, _MARKED)]

    def _chorded(self, index: int) -> list[int]:
        cells, around = self._cells, self.grid.neighbours(index)
        states = [cells[cell] for cell in around]
        marks = states.count(_MARKED) + states.count(_HIT)
        return self._openable(around) if cells[index] == _NUMBERS[marks] else []

    def _openable(self, indexes: Iterable[int]) -> list[int]:
        cells = self._cells
        return [index for index in indexes if cells[index] in _OPENABLE]

    def _reveal(self, changed: list[int]) -> list[int]:
        """Open these cells. The list grows by all that they flood."""
        cells, neighbours = self._cells, self.grid.neighbours
        if not changed:
            return changed
        if self._layout is None:
            raise ValueError("The mines are not laid yet.")
        is_mine = self._layout.mined.__getitem__
        queued = set(changed)
        for index in changed:  # grows as the flood spreads: no recursion, whatever the size
            if is_mine(index):
                cells[index] = _HIT
                self.hits += 1
                continue
            around = neighbours(index)
            number = sum(map(is_mine, around))
            cells[index] = _NUMBERS[number]
            self.revealed += 1
            if number == 0:
                for cell in around:
                    if cell not in queued and cells[cell] in _OPENABLE:
                        queued.add(cell)
                        changed.append(cell)
        return changed
