from games.engine.grid import Grid
from games.engine.position import Position
from games.formats.maps import write_entered, write_layout, write_position, write_solution
from tests.boards import layout

BOARD = layout("*... *...")
POSITION = Position(Grid(4, 2), 3, "m2.#" + "*2?#")


def test_a_position_shows_a_question_mark_as_covered():
    assert write_position(POSITION) == "4x2x3\nm2.#\n*2##\n"


def test_entered_cells_include_a_mine_that_was_hit():
    assert write_entered(POSITION) == "4x2x3\n.xx.\nxx..\n"


def test_a_layout_has_no_numbers():
    assert write_layout(BOARD) == "4x2x2\n*...\n*...\n"


def test_a_solution_has_them():
    assert write_solution(BOARD) == "4x2x2\n*2..\n*2..\n"
