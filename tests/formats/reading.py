"""What the tests of board files share."""

import pytest

from games.formats.boards import read_board
from games.formats.errors import FormatError
from games.formats.maps import write_solution
from games.formats.mbf import write_mbf
from games.formats.tatham import write_tatham
from tests.boards import layout

# Not square, with mines in the first and last rows and an empty row: slips show on it.
DRAWING = "*...... ....... ..*..*. ....... .**...*"
BOARD = layout(DRAWING)
ROWS = DRAWING.split()


def lines(*parts):
    return "".join(f"{part}\n" for part in parts)


RAWVF = lines(
    "RawVF_Version: Rev6",
    "Player: Ann",
    "Width: 7",
    "Height: 5",
    "Mines: 6",
    "Board:",
    *(row.replace(".", "0") for row in ROWS),
    "Events:",
    "0.000 lc 2 2 (24 18)",
)
TEXT_FILES = {
    "sized": lines("7x5x6", *ROWS),
    "bare": lines(*ROWS),
    "solution": write_solution(BOARD),
    "csv": lines(*map(",".join, ROWS)),
    "hex": lines(write_mbf(BOARD).hex(" ")),
    "rawvf": RAWVF,
    "tatham": write_tatham(BOARD, 10),
}


def read(data):
    return read_board(data).layout


def refusal(data):
    with pytest.raises(FormatError) as caught:
        read_board(data)
    return str(caught.value)
