"""The verdicts on moves and the record of a loss, as plain data."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.solver.reasons import SafeReason


class Verdict(StrEnum):
    FIRST = "first"
    SAFE = "safe"
    FORCED_GUESS = "forced-guess"  # no safe cell existed, or it was a sealed 50/50
    NEEDLESS_GUESS = "needless-guess"  # any other guess
    BLUNDER = "blunder"  # certain to hit a mine
    UNKNOWN = "unknown"  # the work bound left it undecided, and the risks are estimates


MISTAKES = (Verdict.BLUNDER, Verdict.NEEDLESS_GUESS)


class Excuse(StrEnum):
    """Why a forced guess was not the player's fault."""

    NONE_BETTER = "none-better"  # it was the best guess, or about as safe as any
    SEALED = "sealed"  # other cells were safer, but this 50/50 had to be taken some time


@dataclass(frozen=True, slots=True)
class Loss:
    move: Move
    verdict: Verdict
    risk: float
    best_risk: float
    way_out: SafeReason | None = None  # the nearest cell that was provably safe, if there was one

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Undoes `dataclasses.asdict` and a trip through JSON."""
        point, action = data["move"]
        way_out = data["way_out"] and SafeReason.from_json(data["way_out"])
        move = Move(Point(*point), Action(action))
        return cls(move, Verdict(data["verdict"]), data["risk"], data["best_risk"], way_out)
