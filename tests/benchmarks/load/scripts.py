"""Seeded games to replay, won as an expert would: by reveals, marks and chords."""

from functools import cache
from random import Random
from typing import NamedTuple

from games.engine.grid import Grid
from games.engine.laying import Start, lay_mines
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.rules import Rules
from games.formats.maps import write_layout


class Script(NamedTuple):
    layout: str
    moves: list[str]


@cache
def script(seed, width=30, height=16, mine_count=99):
    grid, random = Grid(width, height), Random(seed)
    first = random.randrange(grid.area)
    layout = lay_mines(grid, mine_count, first, Start.OPENING, random)
    field, moves = Minefield.on(layout, Rules()), []

    def make(index, action):
        moves.append(Move(grid.point(index), action))
        return field.apply(moves[-1])

    for seed_cell in (first, *range(grid.area)):
        is_new = field.cell(seed_cell) == "#" and not layout.mined[seed_cell]
        clues = make(seed_cell, Action.REVEAL) if is_new else []
        for clue in clues:  # grows as more cells are revealed
            covered = [cell for cell in grid.neighbours(clue) if field.cell(cell) == "#"]
            safe = [cell for cell in covered if not layout.mined[cell]]
            if len(safe) == 1:
                clues += make(safe[0], Action.REVEAL)
            elif safe:
                for mine in sorted(set(covered) - set(safe)):
                    make(mine, Action.MARK)
                clues += make(clue, Action.CHORD)
    assert field.won
    return Script(write_layout(layout), list(map(str, moves)))
