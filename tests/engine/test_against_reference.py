from collections import Counter
from random import Random

import pytest

from games.engine.figures import bbbv
from games.engine.grid import Point
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from tests.boards import layout, picture, play
from tests.engine.reference import random_game, random_move


def state(field):
    outcome = "won" if field.won else "lost" if field.lost else None
    return picture(field), field.health, field.revealed, field.marks, outcome


def expected_state(game):
    return game.picture(), game.health, len(game.open - game.mines), len(game.marked), game.outcome


@pytest.mark.parametrize("rules", ["health", "classic", "flag-all"])
def test_random_games_follow_the_reference_move_by_move(rules):
    random, outcomes = Random(rules), Counter()
    for _ in range(120):
        game = random_game(random, rules)
        board = layout(game.drawing())
        field = play(game.drawing(), rules=rules, health=game.full_health)
        while not game.outcome:
            cell, action = random_move(random, game)
            before = field.cells
            game.apply(cell, action)
            changed = field.apply(Move(Point(*cell), Action(action)))

            assert state(field) == expected_state(game)
            assert sorted(changed) == [i for i, was in enumerate(before) if was != field.cell(i)]
            restored = Minefield(field.grid, field.mine_count, field.rules, board, field.cells)
            assert state(restored) == state(field)
        outcomes[game.outcome] += 1
    assert min(outcomes["won"], outcomes["lost"]) >= 10


def test_3bv_is_the_fewest_reveals_that_clear_a_board():
    random = Random(3)
    for _ in range(300):
        game = random_game(random, "classic")
        assert bbbv(layout(game.drawing())).total == game.fewest_reveals(), game.drawing()
