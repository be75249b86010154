"""Whatever comes in, the outcome is a result or a one-line refusal."""

import random
from collections import Counter

import pytest

from games.engine.grid import Grid
from games.formats.boards import read_board
from games.formats.errors import FormatError
from games.formats.mbf import write_mbf
from games.formats.moves import read_moves
from tests.formats.reading import BOARD, ROWS, TEXT_FILES, lines

pytestmark = pytest.mark.slow

ROUNDS = 1500
PIECES = [
    *'*.xXm#?0189af-:,;|"()[] \t\r\n\0\x1a\xa0²٣İ×…💣\ufeff\ud800',
    *["0x", "7x5", "x6", "n6", ":m", ":u", "Board:", "Width: ", "Events:", "flag", "9" * 5000],
]
BYTES = [bytes([byte]) for byte in range(256)]


def mutated(data, pieces, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 1, 1, 2, 8, 1000])
        filling = chance.choice([data[:0], data[start:end] * 2, *chance.choices(pieces, k=3)])
        data = data[:start] + filling + data[end:]
    return data


def fuzz(parse, sample, pieces):
    chance = random.Random(1)
    outcomes = Counter()
    for _ in range(ROUNDS):
        data = mutated(sample, pieces, chance)
        try:
            parse(data)
            outcomes["read"] += 1
        except FormatError as error:
            outcomes["refused"] += 1
            message = str(error)
            assert message.isprintable(), data
            assert 20 < len(message) < 250, data
    assert outcomes.keys() == {"read", "refused"}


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


def test_moves():
    fuzz(lambda text: read_moves(text, Grid(9, 9)), "3 4 r; flag (1, 2)\n9,9,C", PIECES)


@pytest.mark.parametrize("name", ["sized", "solution", "bare", "csv", "rawvf"])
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
