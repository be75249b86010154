"""Puzzles from a player's own mistakes, cut down where possible to a size that a phone can show.

A cut is a board of its own, so the numbers on its rim no longer count the mines beyond it. That can
make new arguments. A cut is used only if it has just the safe cells that the whole board had there,
and if what it teaches about the move was true of the whole board too.
"""

from collections.abc import Collection, Iterator, Sequence, Set
from itertools import islice, product
from typing import NamedTuple

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.position import MARKED, NUMBERS, Position
from games.engine.replay import positions_before
from games.engine.rules import Rules
from games.engine.window import Window
from games.solver.explanations import Explanation, explain
from games.solver.frontier import settle
from games.solver.probabilities import Analysis, analyse
from games.solver.proofs import Step, prove_nearest_safe
from games.solver.puzzles.mistakes import Mistake
from games.solver.puzzles.themes import Theme, puzzle_from, theme_of, with_obvious_marks

LARGEST_CUTS = (Grid(10, 10), Grid(16, 16))  # the second only if none of the first will do
LARGEST_WHOLE = 30 * 24  # in cells, for a board that no cut will do for

# For one game. That is 100 mistakes on an expert board, and fewer on a larger one.
_MOST_CELLS = 48_000
_MOST_CUTS_TRIED = 30
_MOST_COMPARED = 4
_STEPS_FOR_A_CUT = 3000


class MistakePuzzle(NamedTuple):
    mistake: Mistake
    theme: Theme  # what the move overlooked, which need not be the puzzle's easiest answer
    window: Window
    answers: frozenset[int]  # as cells of the whole board


def puzzles_from_mistakes(
    layout: Layout, rules: Rules, moves: Sequence[Move], numbers: Collection[int]
) -> dict[int, MistakePuzzle]:
    """Make puzzles from these moves, keyed by move number. Of very many, only the last are used.

    No two share an answer, and mines that were hit in a row give one. The later mistake is kept.
    """
    latest = set(sorted(numbers)[-(_MOST_CELLS // layout.grid.area) :])
    found: dict[int, MistakePuzzle] = {}
    answers: set[int] = set()
    stages = set()
    for number, move, position in reversed([*positions_before(layout, rules, moves, latest)]):
        stage = sum(map(position.cells.count, NUMBERS))  # hitting a mine reveals no number
        if stage not in stages and (puzzle := cut_puzzle(layout, position, move, answers)):
            found[number] = puzzle
            answers |= puzzle.answers
            stages.add(stage)
    return found


def cut_puzzle(
    layout: Layout, position: Position, move: Move, taken: Set[int] = frozenset()
) -> MistakePuzzle | None:
    """Make a puzzle from one mistake, with no answer among the `taken` cells.

    None if there is no such puzzle of a size that can be shown, if the move was no mistake, if no
    cell was safe, or if the position cannot be counted in full.
    """
    analysis = analyse(position)
    why = explain(position, move, analysis)
    if not (why.makes_puzzle and analysis.complete):
        return None
    cutter = _Cutter(layout, why, analysis, move, taken)
    for windows in cutter.windows():
        others = []
        # A cut's rim can make another pattern, so one that keeps the mistake's own is preferred.
        for puzzle in islice(filter(None, map(cutter.puzzle_in, windows)), _MOST_COMPARED):
            if puzzle_from(puzzle.mistake.position).theme is puzzle.theme:
                return puzzle
            others.append(puzzle)
        if others:
            return others[0]
    return None


class _Cutter:
    def __init__(
        self, layout: Layout, why: Explanation, analysis: Analysis, move: Move, taken: Set[int]
    ) -> None:
        self._layout, self._why, self._position = layout, why, why.position
        self.analysis = analysis
        self._safe = frozenset(self.analysis.safe)
        self._taken = self._safe & taken
        self._undecided = {cell for cell, risk in self.analysis.risk.items() if risk < 1}
        is_chord = move.action is Action.CHORD
        self._around_chord = layout.grid.neighbours(why.played) if is_chord else ()

    def windows(self) -> Iterator[list[Window]]:
        """Yield the candidate windows for each size, smallest size first and best window first."""
        grid, why = self._position.grid, self._why
        if not _fits(grid, LARGEST_CUTS[0]):
            around = self._around_the_proofs()
            # Such a cell would let the player answer without facing what they missed.
            is_plain = theme_of(why.steps, why.pattern_match) is Theme.ONE_NUMBER
            too_easy = [] if is_plain else settle(self._position).safe
            around.sort(key=lambda window: (window.holds_any(too_easy), -window.grid.area))
            for room in LARGEST_CUTS:
                yield [window for window in around if _fits(window.grid, room)][:_MOST_CUTS_TRIED]
                around = [window for window in around if not _fits(window.grid, room)]
        if grid.area <= LARGEST_WHOLE and not self._taken:
            yield [Window.around(grid, [0, grid.area - 1], margin=0)]

    def _around_the_proofs(self) -> list[Window]:
        """List the windows that hold the move and its proofs, and no answer that is taken."""
        grid, why = self._position.grid, self._why
        way_out = prove_nearest_safe(self._position, self.analysis, why.played)
        steps = why.steps + way_out.steps
        if any(step.kind.uses_total for step in steps):
            needed = self._undecided
        else:
            needed = {way_out.cell, *(clue for step in steps for clue in step.clues)}
        around = [Window.around(grid, {why.played, *needed}, margin) for margin in (4, 3, 2, 1)]
        columns, rows = _spans([each.columns for each in around]), _spans([w.rows for w in around])
        windows = (Window(grid, *sides) for sides in product(columns, rows))
        return [window for window in windows if not window.holds_any(self._taken)]

    def puzzle_in(self, window: Window) -> MistakePuzzle | None:
        """Make the puzzle for a window, or return None if cutting there would change the logic."""
        cells, is_whole = window.cells, window.grid == self._position.grid
        part = self._position if is_whole else _cut(self._layout, self._position, window)
        if part is None:
            return None
        safe = [place for place, cell in enumerate(cells) if cell in self._safe]
        own = self.analysis if is_whole else analyse(part, steps=_STEPS_FOR_A_CUT)
        if not (own.complete and own.safe == safe):
            return None
        mistake = self._mistake_in(part, cells)
        why, way_out = mistake.explained(own), mistake.way_out(own)
        if why.verdict is not self._why.verdict:
            return None
        if not all(self._holds_on_whole_board(step, cells) for step in why.steps + way_out.steps):
            return None
        missed = why if why.steps else way_out
        answers = self._safe.intersection(cells)
        return MistakePuzzle(mistake, theme_of(missed.steps, missed.pattern_match), window, answers)

    def _mistake_in(self, part: Position, cells: list[int]) -> Mistake:
        """Restate the mistake on the cut board, with no mark that gives its answer away."""
        why, place_of = self._why, {cell: place for place, cell in enumerate(cells)}
        overlooked = [why.played, *self._around_chord, *(why.steps[-1].mines if why.steps else ())]
        marks = [cell for cell in self._around_chord if self._position.cells[cell] == MARKED]
        return Mistake(
            with_obvious_marks(part, but={place_of[c] for c in overlooked if c in place_of}),
            place_of[why.played],
            tuple(place_of[cell] for cell in marks),
        )

    def _holds_on_whole_board(self, step: Step, cells: list[int]) -> bool:
        """Whether the cut left alone the cells that a step counts, by its clues or the total."""
        if step.kind.uses_total and not self._undecided.issubset(cells):
            return False
        position = self._position
        seen = {other for clue in step.clues for other in position.grid.neighbours(cells[clue])}
        return all(position.cells[cell] in NUMBERS for cell in seen.difference(cells))


def _fits(grid: Grid, room: Grid) -> bool:
    return grid.width <= room.width and grid.height <= room.height


def _spans(sides: list[range]) -> list[range]:
    """List every range that runs from the start of one of these to the end of any."""
    return list(dict.fromkeys(range(one.start, two.stop) for one, two in product(sides, sides)))


def _cut(layout: Layout, position: Position, window: Window) -> Position | None:
    inside, grid = window.cells, window.grid
    mined = bytes(layout.mined[cell] for cell in inside)
    if not any(mined):
        return None
    part, cells = Layout(grid, mined), [position.cells[cell] for cell in inside]
    width, area = grid.width, grid.area
    rim = {
        *range(width),
        *range(area - width, area),
        *range(0, area, width),
        *range(width - 1, area, width),
    }
    for place in rim:
        if cells[place] in NUMBERS:
            cells[place] = NUMBERS[part.number(place)]
    return Position(grid, part.mine_count, "".join(cells))
