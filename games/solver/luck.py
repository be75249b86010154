"""How much a win owes to luck, and how much is too much to believe without a look."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from games.engine.layout import Layout
from games.engine.moves import Move
from games.engine.rules import Rules
from games.solver.review import review
from games.solver.verdicts import Verdict

# Over three times the most that we have seen in a recorded win by a person.
TOO_MANY_NEEDLESS_GUESSES = 18
# However someone plays, at most this share of their games survives guesses as unlikely as this.
LEAST_CHANCE = 1e-5


class Luck(NamedTuple):
    needless_guesses: int
    chance: float  # of surviving all of its guesses that could have hit, forced ones too

    @property
    def is_implausible(self) -> bool:
        return self.needless_guesses >= TOO_MANY_NEEDLESS_GUESSES or self.chance < LEAST_CHANCE


def luck_of(layout: Layout, rules: Rules, moves: Sequence[Move], is_fair: bool = False) -> Luck:
    """On a fair board a forced guess is safe, so it takes no luck."""
    judged = review(layout, rules, moves, first_is_safe=True).moves
    if is_fair:
        judged = [move for move in judged if move.verdict is not Verdict.FORCED_GUESS]
    needless = sum(move.verdict is Verdict.NEEDLESS_GUESS for move in judged)
    return Luck(needless, math.prod(1 - move.risk for move in judged))
