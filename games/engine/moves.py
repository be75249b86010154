"""A move: a cell, and what the player does to it."""

from enum import StrEnum
from typing import NamedTuple

from games.engine.grid import Point


class Action(StrEnum):
    REVEAL = "r"
    MARK = "m"
    CHORD = "c"
    QUESTION = "q"
    # MARK toggles. These two set a state, so two players marking one cell never cancel each other.
    SET = "s"
    CLEAR = "u"


class Move(NamedTuple):
    point: Point
    action: Action

    def __str__(self) -> str:
        return f"{self.point} {self.action}"
