"""ZiNi, beside ms_toollib's count and on our own board."""

from random import Random

import ms_toollib
import pytest

from games.engine.figures import bbbv
from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.engine.zini import zini, zini_line
from tests.boards import layout


def scattered(grid, mine_count, random):
    mine_count = min(max(mine_count, 1), grid.area - 1)
    return Layout.of(grid, random.sample(range(grid.area), mine_count))


def as_numbers(board):
    """Rows as ms_toollib reads a layout."""
    numbers = [-1 if mined else board.number(cell) for cell, mined in enumerate(board.mined)]
    return board.grid.rows(numbers)


def preset(name):
    return lambda random: scattered(*PRESETS[name][:2], random)


def shaped(widths, heights, densities):
    def board(random):
        grid = Grid(random.randint(*widths), random.randint(*heights))
        return scattered(grid, round(grid.area * random.uniform(*densities)), random)

    return board


KINDS = {
    **{name: preset(name) for name in PRESETS},
    "custom": shaped((8, 30), (8, 24), (0.08, 0.3)),
    "dense": shaped((2, 30), (2, 24), (0.3, 1)),
    "sparse": shaped((2, 30), (2, 24), (0, 0.08)),
    "wide": shaped((2, 100), (2, 3), (0, 0.4)),
    "tall": shaped((2, 3), (2, 100), (0, 0.4)),
    "tiny": shaped((2, 5), (2, 5), (0, 1)),
}


def check(board):
    line, field = zini_line(board), Minefield.on(board, Rules(health=1))
    assert zini(board) == len(line) == ms_toollib.cal_zini(as_numbers(board)), board.mines
    assert all(field.apply(move) for move in line)  # an ended game would refuse a move
    assert field.won
    assert len(line) <= bbbv(board).total


@pytest.mark.parametrize("count", [20, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_it_equals_ms_toollibs_and_its_line_wins_in_that_many_clicks(kind, count):
    random = Random(f"{kind} {count}")
    for _ in range(count):
        check(KINDS[kind](random))


@pytest.mark.parametrize("mine_count", [1, 500, 2000, 5000, 9999])
def test_so_it_does_on_the_largest_board(mine_count):
    check(scattered(Grid(100, 100), mine_count, Random(mine_count)))


def test_a_chord_that_solves_six_numbers_is_worth_two_marks():
    line = zini_line(layout(".*. ... .*."))
    assert list(map(str, line)) == ["2 2 r", "2 1 m", "2 3 m", "2 2 c"]
