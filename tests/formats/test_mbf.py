import pytest

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.formats.mbf import write_mbf
from tests.formats.reading import BOARD, lines, read, refusal

HEX = "07 05 00 06 00 00 02 02 05 02 01 04 02 04 06 04"
MBF = bytes.fromhex(HEX)


def test_the_bytes_are_those_of_the_format():
    assert write_mbf(BOARD) == MBF
    assert read(MBF) == BOARD


def test_mines_may_come_in_any_order():
    assert read(MBF[:4] + MBF[6:] + MBF[4:6]) == BOARD


def test_a_file_that_is_also_utf_16_text_is_mbf():
    # Mines in the top row are pairs of a character and a zero: here "*.\n" and "X0".
    columns = b"*.\nX0"
    board = Layout.of(Grid(100, 100), columns)
    assert read(bytes([100, 100, 0, 5]) + columns.decode().encode("utf-16-le")) == board


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (MBF[:-1], "cut short"),
        (MBF[:-2], "cut short"),
        (MBF + b"\0\0", "too long"),
        (MBF[:-2] + b"\0\0", "Mine 6 of the MBF board, at column 1, row 1, is listed twice"),
        (MBF[:-2] + b"\7\0", "column 8, row 1, is off the 7 × 5 board"),
        (MBF[:-2] + b"\0\5", "column 1, row 6, is off"),
        (bytes([101, 5, 0, 1, 0, 0]), "from 2 to 100"),
        (bytes([8, 8, 0, 0]), "from 1 to 63 mines"),
    ],
)
def test_damage_is_named_in_binary_and_in_hex(data, reason):
    assert reason in refusal(data)
    assert reason in refusal(data.hex(" "))


@pytest.mark.parametrize(
    "text",
    [
        HEX.replace(" ", ""),
        HEX.replace(" ", "\n"),
        HEX.replace(" ", ", "),
        MBF.hex(" ", 2),
        lines("Board 12", HEX[:24], "", HEX[24:], "Good luck"),
        lines(*(" ".join(f"0x{byte:02X}" for byte in half) for half in (MBF[:8], MBF[8:]))),
    ],
)
def test_ways_to_write_hex(text):
    assert read(text) == BOARD


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HEX[:-1], "Line 1: “0” is not whole bytes"),
        (HEX.replace(" ", "")[:-1], "is not whole bytes"),
        (lines(HEX[:24], HEX[24:].replace("01", "O1")), "Line 2: “o1”"),
        (lines(HEX, HEX), "too long"),
    ],
)
def test_damaged_hex(text, reason):
    assert reason in refusal(text)
