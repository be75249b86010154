"""A simulated player. It chooses moves from the visible board, never from the layout."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import COVERED
from games.models import Game
from games.services.step import Batch
from games.solver.guessing.choice import best_guess
from games.solver.probabilities import analyse

_SECONDS_TO_GUESS = 2.5


class TimedMove(NamedTuple):
    at: datetime
    move: Move


def in_batches(moves: Iterator[TimedMove], size: int) -> Iterator[tuple[datetime, Batch]]:
    """Group moves into batches as a browser would, each with the time of its last move."""
    while some := list(islice(moves, size)):
        sent_at = some[-1].at
        ages = [(sent_at - each.at) // timedelta(milliseconds=1) for each in some]
        yield sent_at, Batch(";".join(str(each.move) for each in some), ages_ms=ages)


@dataclass(frozen=True, slots=True)
class Bot:
    seconds_per_move: float
    slip_chance: float  # the chance of a misclick on a neighbouring cell
    marks_mines: bool

    @classmethod
    def of_skill(cls, skill: float, random: Random) -> "Bot":
        """Skill is from 0 to 1."""
        return cls(1.7 - 1.3 * skill, 0.08 - 0.065 * skill, random.random() < 0.7)

    def timed_moves(self, game: Game, now: datetime, random: Random) -> Iterator[TimedMove]:
        """The rest of a game from `now` on, played on a copy of its board.

        On a fair board it stops at a mine, because the site may then move the mines.
        """
        field = game.minefield(game.board.secret_layout())
        for seconds, move in self._play(field, game.first_cell or 0, random):
            now += timedelta(seconds=seconds)
            yield TimedMove(now, move)
            if game.is_fair and field.hits > game.hits:
                return

    def _play(self, field: Minefield, cursor: int, random: Random) -> Iterator[tuple[float, Move]]:
        """Play `field` to its end, giving each move with the seconds of thought before it."""
        grid, form = field.grid, random.lognormvariate(0, 0.15)
        while not field.ended:
            actions, is_guess = self._choices(field)
            while actions and not field.ended:
                cursor = _nearest(field, cursor, list(actions))
                action = actions.pop(cursor)
                if field.cell(cursor) != COVERED:
                    continue
                if action is Action.REVEAL and random.random() < self.slip_chance:
                    cursor = random.choice(grid.neighbours(cursor))
                move = Move(grid.point(cursor), action)
                field.apply(move)
                thought = self.seconds_per_move * form * random.lognormvariate(-0.1, 0.5)
                yield thought + _SECONDS_TO_GUESS * is_guess, move

    def _choices(self, field: Minefield) -> tuple[dict[int, Action], bool]:
        """Every move that logic allows, or else one guess."""
        analysis = analyse(field.position)
        certain = {0.0: Action.REVEAL}
        if self.marks_mines or field.rules.must_mark_mines:
            certain[1.0] = Action.MARK
        actions = {
            cell: certain[risk]
            for cell, risk in analysis.risk.items()
            if risk in certain and field.cell(cell) == COVERED
        }
        if actions:
            return actions, False
        return {best_guess(field.position, analysis).cell: Action.REVEAL}, True


def _nearest(field: Minefield, cursor: int, cells: list[int]) -> int:
    width = field.grid.width
    here = divmod(cursor, width)
    return min(cells, key=lambda cell: math.dist(here, divmod(cell, width)))
