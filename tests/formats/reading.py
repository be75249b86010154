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
SOLUTION = write_solution(BOARD).split()[1:]
METASWEEPER = lines(
    *["# MINESWEEPER-BOARD v0.1", "# Render: ascii", "", "author: Ann", "rows: 5", "columns: 7"],
    *["mines: 6", "game_mode: classic", "", "[real]"],
    *(row.replace(".", "0") for row in SOLUTION),
    *["", "[view]", *["UUUUUUU"] * 5],
)
LINK = "https://example.org/zini/?b=75&m=g00901h"
SAVE = lines(
    "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection",
    *["VERSION :1:1", "GAME    :5:Mines", "PARAMS  :5:7x5n6", "CPARAMS :5:7x5n6"],
    *["DESC    :14:3,1,mf47035674", "UI      :2:D0"],
)
MINEGAULER = (
    '{"x_size": 7, "y_size": 5, "mine_coords": [[0, 0], [2, 2], [5, 2], [1, 4], [2, 4], [6, 4]], '
    '"per_cell": 1}'
)
TEXT_FILES = {
    "sized": lines("7x5x6", *ROWS),
    "bare": lines(*ROWS),
    "solution": write_solution(BOARD),
    "csv": lines(*map(",".join, ROWS)),
    "hex": lines(write_mbf(BOARD).hex(" ")),
    "rawvf": RAWVF,
    "tatham": write_tatham(BOARD, 10),
    "metasweeper": METASWEEPER,
    "link": lines(LINK),
    "save": SAVE,
    "minegauler": lines(MINEGAULER),
    "markdown": lines(*(f"| {' | '.join(row)} |" for row in ROWS)).replace(
        "\n", "\n" + "|-" * 7 + "|\n", 1
    ),
    "numbered": lines(",1,2,3,4,5,6,7", *(f"{n},{','.join(r)}" for n, r in enumerate(ROWS, 1))),
    "gaps": lines("7x5x6,,,,,,", *(",".join(row).replace(".", "") for row in ROWS)),
}


def read(data):
    return read_board(data).layout


def refusal(data):
    with pytest.raises(FormatError) as caught:
        read_board(data)
    return str(caught.value)
