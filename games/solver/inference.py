"""The parts of an argument, before they are put into words."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from games.solver.frontier import Clue


class Kind(StrEnum):
    ONE_CLUE = "one-clue"
    TWO_CLUES = "two-clues"
    THREE_CLUES = "three-clues"
    TOTAL = "total"
    CASES = "cases"
    CASES_WITH_TOTAL = "cases-with-total"
    GUESS = "guess"
    WRONG_MARK = "wrong-mark"

    @property
    def uses_total(self) -> bool:
        return self in (Kind.TOTAL, Kind.CASES_WITH_TOTAL)


class Link(NamedTuple):
    """A step of a proof by contradiction: a clue forces `cells`, or with none it is violated."""

    clue: Clue
    cells: tuple[int, ...]
    wants_mines: bool  # True if the clue still needs mines, False if it has all of them
    causes: tuple[int, ...]  # the safe cells that leave it short, or the mines that fill it


@dataclass(frozen=True, slots=True, eq=False)
class Inference:
    """`safe` and `mines` follow from `clues`, given what is proven of the `premises`.

    Premises are mines, except in a one-clue inference that proves mines, where they are safe cells.
    """

    kind: Kind
    clues: tuple[Clue, ...]
    premises: frozenset[int] = frozenset()
    safe: tuple[int, ...] = ()
    mines: tuple[int, ...] = ()
    links: tuple[Link, ...] = ()  # how supposing the opposite leads to a contradiction

    @property
    def settled(self) -> tuple[int, ...]:
        return self.safe + self.mines
