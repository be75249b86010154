from random import Random

import pytest

from games.engine import sizes
from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.engine.position import Position
from tests.boards import A, layout


@pytest.mark.parametrize(
    ("bounds", "grid", "expected"),
    [
        (sizes.custom_mines, Grid(8, 8), (10, 63)),
        (sizes.custom_mines, Grid(30, 22), (10, 659)),
        (sizes.custom_mines, Grid(30, 24), (10, 668)),
        (sizes.square_mines, Grid(2, 2), (1, 3)),
        (sizes.square_mines, Grid(100, 100), (1, 9999)),
    ],
)
def test_a_chosen_size_always_keeps_a_safe_cell(bounds, grid, expected):
    assert bounds(grid) == expected


@pytest.mark.parametrize(("width", "height"), [(1, 5), (5, 1), (101, 5), (5, 101), (-2, -2)])
def test_sides_are_from_2_to_100(width, height):
    with pytest.raises(ValueError, match="from 2 to 100"):
        Grid(width, height)


@pytest.mark.parametrize("drawing", [".. ..", "** **"])
def test_a_layout_needs_a_mine_and_a_safe_cell(drawing):
    with pytest.raises(ValueError, match="from 1 to 3 mines"):
        layout(drawing)


def test_x_is_the_column_and_y_the_row_from_1():
    grid = Grid(5, 3)
    assert [grid.point(index) for index in (0, 4, 5, 14)] == [(1, 1), (5, 1), (1, 2), (5, 3)]
    assert grid.index(Point(2, 3)) == 11


def test_a_layout_survives_packing_at_any_size():
    random = Random(1)
    for _ in range(100):
        grid = Grid(random.randint(2, 40), random.randint(2, 40))
        laid = Layout.of(grid, random.sample(range(grid.area), random.randrange(1, grid.area)))
        assert Layout.unpack(grid, laid.pack()) == laid


def test_a_layout_keeps_its_mines_out_of_logs():
    assert repr(layout(A)) == "Layout(grid=Grid(width=8, height=8))"


@pytest.mark.parametrize("cells", ["###", "###M"])
def test_a_position_holds_only_what_a_player_can_know(cells):
    with pytest.raises(ValueError, match="Not the cells"):
        Position(Grid(2, 2), 1, cells)
