from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.replay import Replay, after_opening, last_hit, positions_before, solved_by
from games.engine.rules import Rules

# * 1 . .
# 1 1 1 1
# . . 1 *
LAYOUT = Layout.of(Grid(4, 3), [0, 11])
MOVES = [
    Move(Point(2, 1), Action.REVEAL),
    Move(Point(1, 1), Action.REVEAL),
    Move(Point(4, 3), Action.MARK),
    Move(Point(4, 1), Action.REVEAL),
]


def test_each_move_comes_with_its_number_and_its_effect():
    assert list(Replay(LAYOUT, Rules(), MOVES[:3])) == [
        (1, MOVES[0], {1: "1"}, False),
        (2, MOVES[1], {0: "*"}, True),
        (3, MOVES[2], {11: "m"}, False),
    ]


def test_moves_after_the_end_are_not_played():
    assert len(list(Replay(LAYOUT, Rules(health=1), MOVES))) == 2
    assert Replay(LAYOUT, Rules(health=1), MOVES).advance().cells == "*1##########"


def test_it_can_be_advanced_in_stages():
    replay = Replay(LAYOUT, Rules(), MOVES)
    assert replay.advance(0).cells == "############"
    assert replay.advance(2).cells == replay.advance(2).cells == "*1##########"
    assert next(iter(replay)).number == 3
    assert replay.advance().cells == "*1..#111###m"


def test_positions_before_moves_that_the_game_has():
    found = positions_before(LAYOUT, Rules(), MOVES, [3, 0, 1, 9])
    assert [(number, move, position.cells) for number, move, position in found] == [
        (1, MOVES[0], "############"),
        (3, MOVES[2], "*1##########"),
    ]


def test_the_last_hit():
    assert last_hit(LAYOUT, Rules(), MOVES) == 2
    assert last_hit(LAYOUT, Rules(), MOVES[:1]) == 0


def test_a_move_counts_from_its_own_moment():
    revealed_at = {1: 0} | dict.fromkeys([2, 3, 5, 6, 7], 300)
    assert list(solved_by(LAYOUT, revealed_at, [0, 299, 300])) == [0, 0, 1]


def test_the_board_after_its_opening():
    assert after_opening(LAYOUT, 8).cells == "####111#..1#"
