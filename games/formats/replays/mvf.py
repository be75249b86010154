"""MVF, from Minesweeper Clone. The library reads one version in five, so this reads them all.

A file holds samples of the mouse: a time, a place, and which buttons are down.
"""

import struct
from collections.abc import Iterable, Iterator
from io import BytesIO
from math import cos, sin, sqrt
from typing import Any, NamedTuple

from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.formats.replays.recording import (
    CUT_SHORT,
    DAMAGED,
    Event,
    Recording,
    cell_at,
    layout_of,
    moment,
)
from games.formats.replays.signatures import MVF_SIGNATURE
from games.phrases import gettext as _

_PIXELS = 16
_YEAR_DIGIT = slice(27, 28)  # the last of the copyright years, which tells the version
_AIDED_MODES = (3, 4)  # a known board, and the program's cheats
_OLD_SAMPLE = struct.Struct(">BBBHHx")
_OLD_ENDINGS = (125, 113, 13)  # bytes from the stated time to the end, in each old version


class _Sample(NamedTuple):
    ms: int
    x: int
    y: int
    left: int
    right: int
    middle: int


class _File(BytesIO):
    def take(self, length: int) -> bytes:
        if len(piece := self.read(length)) < length:
            raise FormatError(CUT_SHORT)
        return piece

    def unpack(self, fields: str) -> tuple[Any, ...]:
        return struct.unpack(f">{fields}", self.take(struct.calcsize(f">{fields}")))

    def layout(self, counted_from: int) -> Layout:
        width, height, mine_count = self.unpack("BBH")
        places = struct.iter_unpack("BB", self.take(2 * mine_count))
        mines = (Point(x + 1 - counted_from, y + 1 - counted_from) for x, y in places)
        if (layout := layout_of(width, height, mines)).mine_count != mine_count:
            raise FormatError(DAMAGED)
        return layout


def read_mvf(data: bytes) -> Recording:
    if not data.startswith(MVF_SIGNATURE):
        return _read_headless(data)
    year, file = data[_YEAR_DIGIT], _File(data)
    if year not in (b"5", b"6", b"7", b""):
        raise FormatError(_("it is from a version of Minesweeper Clone that we cannot read."))
    is_097 = year == b"5"
    file.seek(74 if is_097 else 71)
    month, day, full_year, *clock, mode, time = file.unpack("BBHBBBxB3s")
    bbbv, solved = file.unpack("HH6x") if is_097 else (0, 0)
    (question_marks,), layout = file.unpack("?"), file.layout(counted_from=1)
    file.take(file.take(1)[0])  # the player's name
    key, count = file.unpack("H3s")
    order = bit_order(key, 5 if is_097 else 6)
    packed = file.take(int.from_bytes(count) * len(order) // 8)
    samples = [*map(_sample_097 if is_097 else _sample_2006, _unshuffled(packed, order))]
    return Recording(
        layout,
        list(_events(layout.grid, samples)),
        last_event_ms=samples[-1].ms if samples else 0,
        # Version 0.97 starts its clock before the first reveal, and others do not count that.
        time_ms=None if is_097 else int.from_bytes(time),
        won=bbbv == solved if is_097 else None,
        started_at=moment(full_year, month, day, *clock),
        question_marks=question_marks,
        is_aided=mode in _AIDED_MODES,
    )


def bit_order(key: int, length: int) -> list[int]:
    """Clone shuffles each sample's bits, by sorting the digits of numbers made from a key."""
    root, other = sqrt(key), sqrt(key + 1000)
    numbers = (
        cos(sqrt(root + 1000) + 1000),
        sin(sqrt(other)),
        cos(sqrt(root + 1000)),
        sin(sqrt(root) + 1000),
        cos(sqrt(other + 1000)),
        sin(sqrt(other + 1000)),
    )
    digits = "".join(f"{round(abs(number) * 10**8):08}"[:8] for number in numbers[:length])
    return sorted(range(8 * length), key=digits.__getitem__)


def _unshuffled(packed: bytes, order: list[int]) -> Iterator[int]:
    length = len(order) // 8
    places = [order.index(bit) for bit in range(len(order))]
    # What each value of each byte adds to a sample.
    tables = [
        [
            sum((value >> bit & 1) << places[8 * byte + bit] for bit in range(8))
            for value in range(256)
        ]
        for byte in range(length)
    ]
    for sample in struct.iter_unpack(f"{length}B", packed):
        yield sum(table[value] for table, value in zip(tables, sample, strict=True))


def _fields(bits: int, *widths: int) -> Iterator[int]:
    for width in widths:
        yield bits & (1 << width) - 1
        bits >>= width


def _sample_097(bits: int) -> _Sample:
    right, middle, left, y, x, hundredths, seconds = _fields(bits, 1, 1, 1, 9, 9, 7, 10)
    return _Sample(1000 * seconds + 10 * hundredths, x, y, left, right, middle)


def _sample_2006(bits: int) -> _Sample:
    right, middle, left, y, x, ms = _fields(bits, 1, 1, 1, 11, 11, 22)
    return _Sample(ms, x - 32, y - 32, left, right, middle)


def _read_headless(data: bytes) -> Recording:
    """Up to version 0.96. Nothing counts the samples: they end where their times stop rising."""
    file = _File(data)
    layout, (question_marks,) = file.layout(counted_from=0), file.unpack("?x")
    samples = [_Sample(0, 0, 0, 0, 0, 0)]
    while len(piece := file.read(_OLD_SAMPLE.size)) == _OLD_SAMPLE.size:
        seconds, hundredths, buttons, x, y = _OLD_SAMPLE.unpack(piece)
        ms = 1000 * seconds + 10 * hundredths
        if ms < samples[-1].ms or hundredths > 99 or buttons > 7:
            break
        samples.append(_Sample(ms, x, y, buttons & 1, buttons & 4, buttons & 2))
    last = samples[-1]
    rest = data[file.tell() - len(piece) :]
    stated = (rest[-ending:][:3] for ending in _OLD_ENDINGS if ending <= len(rest))
    times = (1000 * int.from_bytes(time[:2]) + 10 * time[2] for time in stated)
    time_ms = next((ms for ms in times if abs(ms - last.ms) <= 1000), None)
    if time_ms is None:
        raise FormatError(_("the file is damaged or cut short."))
    samples.append(last._replace(left=0, right=0, middle=0))  # the last release may be missing
    events = list(_events(layout.grid, samples))
    return Recording(layout, events, last.ms, time_ms, question_marks=question_marks)


def _events(grid: Grid, samples: Iterable[_Sample]) -> Iterator[Event]:
    held: list[str] = []
    for ms, x, y, *buttons in samples:
        down = [name for name, is_down in zip("lrm", buttons, strict=True) if is_down]
        if down != held:
            cell = cell_at(grid, x, y, _PIXELS)
            yield from (Event(ms, f"{name}c", cell) for name in down if name not in held)
            yield from (Event(ms, f"{name}r", cell) for name in held if name not in down)
        held = down
