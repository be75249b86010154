"""Recognises a replay's format from its first bytes, even if it is damaged or cut short."""

import re
import struct
from enum import StrEnum
from itertools import islice

from games.engine.sizes import CLASSIC_PRESETS
from games.formats.replays.evfs import games_in_set


class Format(StrEnum):
    AVF = "AVF"  # Minesweeper Arbiter
    EVF = "EVF"  # Metasweeper
    EVFS = "EVFS"  # a set of those
    RMV = "RMV"  # Viennasweeper
    MVF = "MVF"  # Minesweeper Clone
    RAWVF = "RAWVF"


MVF_SIGNATURE = b"\x11Minesweeper Clone"
# Below an AVF's mines: whether question marks are on, then the level and the dates in brackets.
AVF_SUMMARY = re.compile(rb"([\x11\x7f]).\[[0-3]\|", re.DOTALL)

_ENOUGH_TO_TELL = 64 * 1024
_RAWVF_KEYS = [re.compile(rb"%s *:" % key) for key in (b"rawvf_version", b"width", b"board")]
_AVF_LEVELS = (b"\3", b"\4", b"\5", b"\6")
_LAST_ARBITER = b"\x34"  # version 0.52
_LONGEST_AVF_BOARD = 21_000
_EVF_SIZE = struct.Struct(">BBHB")  # height, width, mines, and the pixels of a cell
_SHORTEST_EVF = 32
_OLD_MVF_BOARDS = {
    struct.pack(">BBH", grid.width, grid.height, mine_count): 4 + 2 * mine_count
    for grid, mine_count, _least_bbbv in CLASSIC_PRESETS.values()
}
# Whether question marks are on, then an event in the first second with a button down.
_OLD_MVF_EVENTS = re.compile(rb"[\x00\x01\xff].\x00[\x00-\x63][\x01-\x07].{13}", re.DOTALL)


def format_of(data: bytes) -> Format | None:
    return binary_format_of(data) or (Format.RAWVF if _is_rawvf(data) else None)


def binary_format_of(data: bytes) -> Format | None:
    if data.startswith(b"*rmv\0"):
        return Format.RMV
    if data.startswith(MVF_SIGNATURE) or _is_old_mvf(data):
        return Format.MVF
    if data[5:6] in _AVF_LEVELS and (
        AVF_SUMMARY.search(data, 0, _LONGEST_AVF_BOARD) or data.startswith(_LAST_ARBITER)
    ):
        return Format.AVF
    if data.startswith(b"\0\0") and any(map(_is_evf, islice(games_in_set(data), 3))):
        return Format.EVFS
    return Format.EVF if _is_evf(data) else None


def _is_rawvf(data: bytes) -> bool:
    """Its keys are ASCII, so in any encoding they are these bytes, with or without zeros."""
    letters = data[:_ENOUGH_TO_TELL].replace(b"\0", b"").lower()
    version, width, board = (key.search(letters) for key in _RAWVF_KEYS)
    return bool(version or (width and board))


def _is_old_mvf(data: bytes) -> bool:
    """Up to version 0.96 it is an MBF board of a preset size, with the events after it."""
    board_end = _OLD_MVF_BOARDS.get(data[:4])
    return board_end is not None and bool(_OLD_MVF_EVENTS.match(data, board_end))


def _is_evf(data: bytes) -> bool:
    """EVF has no signature, so check for a small version, clear unused bits and a valid board."""
    if len(data) < _SHORTEST_EVF or data[0] > 5 or data[1] & 0b111:
        return False
    height, width, mine_count, pixels = _EVF_SIZE.unpack_from(data, 2 if data[0] < 3 else 3)
    return bool(0 < mine_count < height * width and pixels)
