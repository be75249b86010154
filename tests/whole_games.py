"""Whole games, won as people win them: by logic, marks and chords, with a lucky guess at need.

The seeded ones are ours and always there. The recorded ones were played by people.
"""

import json
from functools import cache
from random import Random
from typing import NamedTuple

import ms_toollib
import pytest

from games.engine.laying import Start, lay_mines
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.formats.moves import read_moves
from games.solver.probabilities import analyse
from tests.boards import SAMPLES, layout, needs_samples


class WholeGame(NamedTuple):
    layout: Layout
    moves: list[Move]
    bbbv: int  # as another program counts it


def recorded_games():
    games = []
    for line in (SAMPLES / "games.jsonl").read_text().splitlines():
        game = json.loads(line)
        board = layout(" ".join(game["layout"]))
        moves = [read_moves(text, board.grid)[0] for _, text in game["moves"]]
        games.append(WholeGame(board, moves, game["bbbv"]))
    return games


@cache
def seeded_games():
    sizes = ["small"] * 3 + ["medium"] * 3 + ["expert"] * 7
    return [_played(*PRESETS[size][:2], Random(seed)) for seed, size in enumerate(sizes)]


both_sources = pytest.mark.parametrize(
    "whole_games", [seeded_games, pytest.param(recorded_games, marks=needs_samples)]
)


def _played(grid, mine_count, random):
    first = random.randrange(grid.area)
    board = lay_mines(grid, mine_count, first, Start.SAFE, random)
    field, moves = Minefield.on(board, Rules(1)), []

    def make(cell, action):
        if not field.ended:
            moves.append(Move(grid.point(cell), action))
            field.apply(moves[-1])

    make(first, Action.REVEAL)
    while not field.ended:
        risk = analyse(field.position).risk
        safe = [cell for cell in risk if risk[cell] == 0]
        for cell in safe or [min((cell for cell in risk if not board.mined[cell]), key=risk.get)]:
            if field.cell(cell) != "#":
                continue
            clue = _clue_to_chord(field, risk, cell) if random.random() < 0.5 else None
            if clue is None:
                make(cell, Action.REVEAL)
                continue
            for other in grid.neighbours(clue):
                if field.cell(other) == "#" and risk[other] == 1:
                    make(other, Action.MARK)
            make(clue, Action.CHORD)
    numbers = [-1 if mined else board.number(cell) for cell, mined in enumerate(board.mined)]
    return WholeGame(board, moves, ms_toollib.cal_bbbv(grid.rows(numbers)))


def _clue_to_chord(field, risk, cell):
    """A number beside the cell, around which every covered cell is certain."""
    around = field.grid.neighbours
    clues = (clue for clue in around(cell) if field.cell(clue).isdigit())
    return next(
        (c for c in clues if all(risk.get(other, 0) in (0, 1) for other in around(c))), None
    )
