import pytest

from games.engine.figures import bbbv, percentage
from tests.boards import A, T, layout, play, winning_moves


@pytest.mark.parametrize(
    ("drawing", "total"),
    [
        pytest.param(A, 17, id="A"),
        pytest.param(T, 22, id="T"),
        pytest.param("... ... ..*", 1, id="one opening"),
        pytest.param("... .*. ...", 8, id="no opening"),
        pytest.param("...* .... .... *...", 1, id="blanks that touch at a corner"),
        pytest.param("..*.. ..*..", 2, id="two openings"),
        pytest.param("*.* ... ...", 2, id="a number that touches no blank"),
    ],
)
def test_3bv_counts_openings_and_lone_numbers(drawing, total):
    assert bbbv(layout(drawing)) == (total, 0)


@pytest.mark.parametrize(
    ("moves", "solved"),
    [
        pytest.param("8 1 r", 1, id="an opening"),
        pytest.param("6 2 m; 8 1 r", 0, id="an opening that a mark holds back"),
        pytest.param("4 4 r", 0, id="the rim of an opening"),
        pytest.param("2 8 r", 1, id="a lone number"),
        pytest.param("3 3 r", 0, id="a mine"),
        pytest.param(";".join(winning_moves(layout(A))), 17, id="everything"),
    ],
)
def test_solved_3bv_counts_only_what_is_wholly_revealed(moves, solved):
    assert bbbv(layout(A), play(A, moves).cells) == (17, solved)


@pytest.mark.parametrize(
    ("share", "places", "expected"),
    [(1 / 8, 0, 13), (5 / 8, 0, 63), (0.285, 0, 29), (1 / 3, 0, 33), (1 / 16, 1, 6.3), (1, 0, 100)],
)
def test_a_percentage_rounds_a_half_up(share, places, expected):
    assert percentage(share, places) == expected
