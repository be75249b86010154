"""Whatever comes in, the outcome is a result or a one-line refusal."""

import pytest

from games.engine.grid import Grid
from games.formats.boards import read_board
from games.formats.errors import FormatError
from games.formats.mbf import write_mbf
from games.formats.moves import read_moves
from games.formats.positions import read_positions
from tests.formats.fuzzing import BYTES, PIECES, fuzz
from tests.formats.reading import BOARD, ROWS, TEXT_FILES, lines

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", TEXT_FILES)
def test_pasted_text(name):
    fuzz(read_board, TEXT_FILES[name], PIECES)


@pytest.mark.parametrize(
    "sample",
    [write_mbf(BOARD), *(lines(*ROWS).encode(code) for code in ("utf-8", "utf-16", "utf-16-be"))],
    ids=["mbf", "utf-8", "utf-16", "utf-16-be"],
)
def test_uploaded_bytes(sample):
    fuzz(read_board, sample, BYTES)


def test_positions():
    fuzz(read_positions, "Stuck\n```\n6x4x5\n01HHHH\n02FHHH\n02HHHH\n01HHHH\n```\n", PIECES)


def test_moves():
    fuzz(lambda text: read_moves(text, Grid(9, 9)), "3 4 r; flag (1, 2)\n9,9,C", PIECES)


@pytest.mark.parametrize(
    "name", ["sized", "solution", "bare", "csv", "rawvf", "metasweeper", "numbered", "gaps"]
)
def test_no_stray_letter_in_a_grid_gives_a_different_board(name):
    text = TEXT_FILES[name]
    for index in range(len(text)):
        for rest in (text[index:], text[index + 1 :]):
            for stray in ("z", "#", "9", "oops"):
                try:
                    board = read_board(text[:index] + stray + rest).layout
                except FormatError:
                    continue
                assert board == BOARD, text[:index] + stray + rest
