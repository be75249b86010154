import pytest

from games.engine.grid import Grid, Point
from games.engine.moves import Action, Move
from games.formats.errors import FormatError
from games.formats.moves import MAX_MOVES, read_moves

GRID = Grid(9, 12)


@pytest.mark.parametrize(
    "text",
    ["3 4 r", "3,4,R", " 3\t4  reveal ", "(3, 4) r", "[3 4],r", "r 3 4", "Reveal(3,4)", "3 4r"],
)
def test_ways_to_type_a_move(text):
    assert read_moves(text, GRID) == [Move(Point(3, 4), Action.REVEAL)]


@pytest.mark.parametrize(
    ("words", "action"),
    [("m mark f flag", Action.MARK), ("c chord", Action.CHORD), ("q question", Action.QUESTION)],
)
def test_action_words(words, action):
    for word in words.split():
        assert read_moves(f"9 12 {word}", GRID) == [Move(Point(9, 12), action)]


def test_several_moves_keep_their_order():
    moves = read_moves("1 1 r;2 2 m\r\n\n3 3 c;", GRID)
    assert list(map(str, moves)) == ["1 1 r", "2 2 m", "3 3 c"]


def test_the_limit_on_moves():
    assert len(read_moves("1 1 m;" * MAX_MOVES, GRID)) == MAX_MOVES
    with pytest.raises(FormatError, match="at most 500"):
        read_moves("1 1 m;" * (MAX_MOVES + 1), GRID)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ; ", "Type a move"),
        ("3 4", "not a move"),
        ("34 r", "not a move"),
        ("3 4 5 r", "not a move"),
        ("3.5 4 r", "not a move"),
        ("r 3 4 m", "not a move"),
        ("(3 4] r", "not a move"),
        ("1 " + "9" * 5000 + " r", "not a move"),
        ("3 4 dig", "“dig” is not an action"),
        ("0 1 r", "off the board"),
        ("-1 1 r", "off the board"),
        ("1 1 r; 10 1 r", "10 1 is off the board: x is from 1 to 9 and y from 1 to 12"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, reason):
    with pytest.raises(FormatError, match=reason):
        read_moves(text, GRID)
