"""A move that a player got wrong, and the proofs that would have prevented it."""

from dataclasses import replace
from typing import NamedTuple

from games.engine.moves import Action, Move
from games.engine.position import MARKED, NUMBERS, Position
from games.solver.explanations import Explanation, explain
from games.solver.probabilities import Analysis, analyse
from games.solver.proofs import Proof, prove_nearest_safe


class Mistake(NamedTuple):
    """The position must have a safe cell. Its marks are the puzzle's, and not the player's."""

    position: Position
    played: int
    trusted_marks: tuple[int, ...] = ()  # the player's marks around a chord

    @property
    def is_chord(self) -> bool:
        return self.position.cells[self.played] in NUMBERS

    @property
    def move(self) -> Move:
        action = Action.CHORD if self.is_chord else Action.REVEAL
        return Move(self.position.grid.point(self.played), action)

    def explained(self, analysis: Analysis | None = None) -> Explanation:
        shown = enumerate(self.position.cells)
        cells = "".join(MARKED if cell in self.trusted_marks else sign for cell, sign in shown)
        return explain(replace(self.position, cells=cells), self.move, analysis)

    def way_out(self, analysis: Analysis | None = None) -> Proof:
        """The proof of the safe cell that was nearest to the move."""
        return prove_nearest_safe(self.position, analysis or analyse(self.position), self.played)
