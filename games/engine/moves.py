"""A move: a cell, and what the player does to it."""

from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from games.engine.grid import Point


class Action(StrEnum):
    REVEAL = "r"
    MARK = "m"
    CHORD = "c"
    QUESTION = "q"
    # MARK toggles. These two set a state, so two players marking one cell never cancel each other.
    SET = "s"
    CLEAR = "u"
    MARK_AROUND = "a"  # marks a number's covered neighbours, if they must all be mines


class Move(NamedTuple):
    point: Point
    action: Action

    def __str__(self) -> str:
        return f"{self.point} {self.action}"

    def __reduce__(self) -> tuple[Any, ...]:
        """Whole games are sent to the solver's process, and pickle's own way is far slower."""
        return move_at, (*self.point, str(self.action))


@lru_cache(maxsize=2048)  # finding one is several times quicker than making it
def move_at(x: int, y: int, action: str) -> Move:
    return Move(Point(x, y), Action(action))
