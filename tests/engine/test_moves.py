import pytest

from games.engine.grid import Point
from games.engine.minefield import GameOverError
from games.engine.moves import Action, Move
from games.engine.rules import Rules
from tests.boards import picture, play, rows

CORNER = """
    ....
    ....
    ...*
"""
PAIR = """
    *.*
    ...
    ...
"""


def test_a_number_counts_the_mines_among_eight_neighbours():
    field = play("**** *.*. ****", moves="2 2 r")
    assert picture(field) == rows("#### #8## ####")


def test_a_blank_floods_as_far_as_the_numbers():
    assert picture(play(PAIR, moves="1 3 r")) == rows("""
        ###
        121
        ...
    """)


def test_a_flood_passes_between_blanks_that_touch_at_a_corner():
    field = play("...* .... .... *...", moves="1 1 r")
    assert picture(field) == rows("""
        ..1#
        ..11
        11..
        #1..
    """)


def test_a_flood_stops_at_a_mark():
    assert picture(play(CORNER, moves="2 1 m; 1 3 r")) == rows("""
        .m..
        ..11
        ..1#
    """)


def test_a_flood_runs_over_a_question_mark():
    assert play(CORNER, moves="2 1 q; 1 3 r").won


def test_the_largest_board_floods_in_one_move():
    field = play(" ".join(["." * 100] * 99 + ["." * 99 + "*"]), moves="1 1 r")
    assert (field.revealed, field.won) == (9999, True)


@pytest.mark.parametrize(
    ("moves", "cell", "marks"),
    [
        ("1 1 m", "m", 1),
        ("1 1 m; 1 1 m", "#", 0),
        ("1 1 q", "?", 0),
        ("1 1 q; 1 1 q", "#", 0),
        ("1 1 m; 1 1 q", "?", 0),
        ("1 1 q; 1 1 m", "m", 1),
        ("1 1 m; 1 1 r", "m", 1),
        ("1 1 q; 1 1 r", "*", 0),
    ],
)
def test_notes_toggle_and_only_a_mark_protects(moves, cell, marks):
    field = play(PAIR, moves)
    assert (field.cell(0), field.marks) == (cell, marks)


@pytest.mark.parametrize("action", Action)
@pytest.mark.parametrize("point", [Point(2, 2), Point(1, 1)], ids=["number", "hit mine"])
def test_a_revealed_cell_takes_no_reveal_and_no_note(point, action):
    field = play(PAIR, moves="2 2 r; 1 1 r")
    assert field.apply(Move(point, action)) == []
    assert (picture(field), field.health) == (rows("*## #2# ###"), 2)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("1 1 m; 3 1 m", "m2m 121 ...", id="right marks"),
        pytest.param("1 1 m", "m## #2# ###", id="too few marks"),
        pytest.param("1 1 m; 2 1 m; 3 1 m", "mmm #2# ###", id="too many marks"),
        pytest.param("1 1 m; 3 1 q", "m#? #2# ###", id="a question mark is no mark"),
        pytest.param("1 1 r; 3 1 m", "*2m 121 ...", id="a hit mine is a mark"),
        pytest.param("1 1 m; 2 1 m", "mm* 121 ...", id="a wrong mark"),
    ],
)
def test_a_chord_needs_exactly_as_many_marks_as_its_number(before, after):
    assert picture(play(PAIR, moves=f"2 2 r; {before}; 2 2 c")) == rows(after)


def test_a_chord_on_a_covered_cell_does_nothing():
    assert picture(play(CORNER, moves="1 1 c")) == rows("#### #### ####")


def test_a_chord_on_a_blank_reveals_what_a_mark_held_back():
    assert play(CORNER, moves="2 1 m; 1 3 r; 2 1 m; 1 1 c").won


@pytest.mark.parametrize(("health", "left", "lost"), [(3, 1, False), (2, 0, True), (1, 0, True)])
def test_each_mine_under_a_chord_costs_health_down_to_zero(health, left, lost):
    field = play(PAIR, moves="2 2 r; 1 3 m; 2 3 m; 2 2 c", health=health)
    assert (field.health, field.lost) == (left, lost)


def test_a_chord_that_clears_the_board_with_the_last_health_point_loses():
    field = play("*. ..", moves="2 2 r; 2 1 m; 2 2 c", rules="classic")
    assert (field.lost, field.won) == (True, False)


@pytest.mark.parametrize(
    ("rules", "moves", "won"),
    [
        ("health", "1 3 r; 2 1 r", True),
        ("health", "1 1 r; 3 1 r; 1 3 r; 2 1 r", True),
        ("health", "1 1 m; 3 1 m; 1 3 r", False),
        ("classic", "1 3 r; 2 1 r", True),
        ("flag-all", "1 3 r; 2 1 r", False),
        ("flag-all", "1 3 r; 2 1 r; 1 1 m; 3 1 q", False),
        ("flag-all", "1 1 m; 3 1 m", False),
        ("flag-all", "1 3 r; 2 1 r; 1 1 m; 3 1 m", True),
        ("flag-all", "1 1 m; 3 1 m; 1 3 r; 2 1 r", True),
    ],
)
def test_the_win_condition(rules, moves, won):
    field = play(PAIR, moves, rules)
    assert (field.won, field.lost) == (won, False)


@pytest.mark.parametrize("ending", ["1 1 r", "1 3 r; 2 1 r"], ids=["lost", "won"])
def test_an_ended_game_takes_no_moves(ending):
    with pytest.raises(GameOverError):
        play(PAIR, f"{ending}; 3 1 m", rules="classic")


@pytest.mark.parametrize("point", [Point(0, 1), Point(1, 0), Point(5, 1), Point(1, 4)])
def test_a_move_off_the_board_names_the_range(point):
    with pytest.raises(ValueError, match="x is from 1 to 4 and y from 1 to 3"):
        play(CORNER).apply(Move(point, Action.REVEAL))


@pytest.mark.parametrize(("name", "health"), [("health", 7), ("classic", 1), ("flag-all", 1)])
def test_only_the_health_rules_take_a_choice_of_health(name, health):
    assert Rules.named(name, 7).health == health


@pytest.mark.parametrize("health", [0, 10])
def test_health_is_from_1_to_9(health):
    with pytest.raises(ValueError, match="from 1 to 9"):
        Rules.named("health", health)
