"""Cells that are lettered and coloured on a board, and the sentences that use their letters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from django.utils import translation
from django.utils.safestring import SafeString

from games.drawing.markup import cell_id, lettered_cell, marked_up, named_cell
from games.engine.grid import Grid, Point
from games.phrases import pieces
from games.solver.proofs import Step

# I and O would pass for digits. Cells past the last letter go by their coordinates.
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"


class Role(StrEnum):
    """A cell's `data-hint`, which board.css colours."""

    NOTED = "noted"  # only spoken of
    CLUE = "clue"
    MINE = "mine"
    CLEAR = "clear"  # proven safe
    SAFE = "safe"  # the one to reveal
    GUESS = "guess"
    WRONG = "wrong"


@dataclass(frozen=True, slots=True)
class Lighting:
    grid: Grid
    roles: Mapping[int, Role] = field(default_factory=dict)
    letters: Mapping[int, str] = field(default_factory=dict)

    def naming(self, text: str) -> "Lighting":
        """Return a copy with a letter for each cell that the phrase names, in reading order."""
        points = (piece for piece in pieces(text, translation) if isinstance(piece, Point))
        named = dict.fromkeys([*self.letters, *map(self.grid.index, points)])
        letters = dict(zip(named, _LETTERS, strict=False))
        return Lighting(self.grid, self.roles, letters).over(Role.NOTED, letters)

    def showing(self, role: Role, cells: Iterable[int]) -> "Lighting":
        return Lighting(self.grid, {**self.roles, **dict.fromkeys(cells, role)}, self.letters)

    def over(self, role: Role, cells: Iterable[int]) -> "Lighting":
        """Return a copy in which those cells have this role, unless they have one already."""
        return Lighting(self.grid, {**dict.fromkeys(cells, role), **self.roles}, self.letters)

    def after(self, step: Step) -> "Lighting":
        lit = self.naming(step.text).showing(Role.CLUE, step.clues)
        return lit.showing(Role.MINE, step.mines).showing(Role.CLEAR, step.safe)

    def say(self, text: str) -> SafeString:
        return marked_up(text, self._name)

    def _name(self, point: Point) -> SafeString:
        cell = self.grid.index(point)
        if cell not in self.letters:
            return named_cell(point)
        return lettered_cell(point, self.letters[cell], self.roles[cell])

    @property
    def attributes(self) -> dict[int, str]:
        """Each highlighted cell's HTML attributes, for a board that the server draws."""
        letters = {cell: f' data-letter="{letter}"' for cell, letter in self.letters.items()}
        return {
            cell: f' data-hint="{role}"{letters.get(cell, "")}' for cell, role in self.roles.items()
        }

    @property
    def for_script(self) -> str:
        """The highlights as data, for `lightCells` in highlights.js."""
        return " ".join(
            f"{cell_id(self.grid.point(cell))}:{role}:{self.letters.get(cell, '')}"
            for cell, role in self.roles.items()
        )
