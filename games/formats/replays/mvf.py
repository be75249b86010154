"""MVF, from Minesweeper Clone. Each of its versions is laid out in its own way.

A file holds samples of the mouse: a time, a place, and which buttons are down.
"""

import struct
from collections.abc import Iterable, Iterator
from math import cos, sin, sqrt
from typing import NamedTuple

from games.formats.errors import FormatError
from games.formats.replays.binary import Fields, grid_of, layout_of
from games.formats.replays.dates import moment
from games.formats.replays.pointer import Sighting, follow
from games.formats.replays.recording import CUT_SHORT, DAMAGED, TICK_MS, Mode, Recording
from games.formats.replays.signatures import MVF_SIGNATURE
from games.phrases import gettext as _

_PIXELS = 16
_YEAR_DIGIT = slice(27, 28)  # the last of the copyright years, which tells the version
_AIDED_MODES = (3, 4)  # a known board, and the program's cheats
_CHECKSUM_LENGTH = 32
_ROUNDING_MS = 1  # from 2006 on, the stated time is that of the last sample
_OLD_SAMPLE = struct.Struct(">BBBHHx")
_OLD_SLACK_MS = 100  # the mouse was sampled about 20 times a second
_OLD_ENDINGS = (125, 113, 13)  # bytes from the stated time to the end, in each old version


class _Sample(NamedTuple):
    ms: int
    x: int
    y: int
    left: int
    right: int
    middle: int


def read_mvf(data: bytes) -> Recording:
    if not data.startswith(MVF_SIGNATURE):
        return _read_headless(data)
    year, file = data[_YEAR_DIGIT], Fields(data)
    if year not in (b"5", b"6", b"7", b""):
        raise FormatError(_("it is from a version of Minesweeper Clone that we cannot read."))
    is_097 = year == b"5"
    file.seek(74 if is_097 else 71)
    month, day, full_year, *clock, mode, time = file.unpack("BBHBBBxB3s")
    bbbv, solved = file.unpack("HH6x") if is_097 else (0, 0)
    question_marks, width, height, mine_count = file.unpack("?BBH")
    grid = grid_of(width, height, mine_count)
    layout = layout_of(grid, file.points(mine_count, counted_from=1))
    file.take(file.number(1))  # the player's name
    order = bit_order(file.number(2), 5 if is_097 else 6)
    packed, checksum = file.take(file.number(3) * len(order) // 8), file.read()
    if 0 < len(checksum) < _CHECKSUM_LENGTH:
        raise FormatError(CUT_SHORT)
    samples = map(_sample_097 if is_097 else _sample_2006, _unshuffled(packed, order))
    path = follow(grid, _PIXELS, _sightings(samples))
    if not mode or (is_097 and abs(_milliseconds(time) - path.last_ms) > TICK_MS):
        raise FormatError(DAMAGED)
    return Recording(
        layout,
        path.events,
        path.last_ms,
        # Version 0.97 starts its clock before the first reveal, and others do not count that.
        time_ms=None if is_097 else int.from_bytes(time),
        slack_ms=_ROUNDING_MS,
        won=bbbv == solved if is_097 else None,
        has_ended=bool(checksum),  # Clone itself saves only wins and losses
        bbbv=bbbv,
        started_at=moment(full_year, month, day, *clock),
        question_marks=question_marks,
        mode=Mode(is_aided=mode in _AIDED_MODES),
    )


def _milliseconds(time: bytes) -> int:
    """From two bytes of seconds and one of hundredths."""
    return 1000 * int.from_bytes(time[:2]) + 10 * time[2]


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
    """Read a file of version 0.96 or older. Its samples end where their times stop rising."""
    file = Fields(data)
    width, height, mine_count = file.unpack("BBH")
    grid, mines = grid_of(width, height, mine_count), file.points(mine_count, counted_from=0)
    layout, (question_marks,) = layout_of(grid, mines), file.unpack("?x")
    if list(map(grid.index, mines)) != layout.mines:  # they are written row by row
        raise FormatError(DAMAGED)
    samples = [_Sample(0, 0, 0, 0, 0, 0)]
    while len(piece := file.read(_OLD_SAMPLE.size)) == _OLD_SAMPLE.size:
        seconds, hundredths, buttons, x, y = _OLD_SAMPLE.unpack(piece)
        ms = 1000 * seconds + 10 * hundredths
        if ms < samples[-1].ms or hundredths > 99 or buttons > 7:
            break
        samples.append(_Sample(ms, x, y, buttons & 1, buttons & 4, buttons & 2))
    last = samples[-1]
    rest = data[file.tell() - len(piece) :]
    times = {each: _milliseconds(rest[-each:][:3]) for each in _OLD_ENDINGS if each <= len(rest)}
    ending = next((each for each, ms in times.items() if abs(ms - last.ms) <= 1000), None)
    is_cut = last.left or last.right or last.middle or (ending and times[ending] > last.ms)
    has_more_samples = ending and len(rest) - ending >= _OLD_SAMPLE.size
    if ending is None or (has_more_samples and (is_cut or not times[ending])):
        raise FormatError(_("the file is damaged or cut short."))
    samples.append(last._replace(left=0, right=0, middle=0))  # the last release may be missing
    events = follow(grid, _PIXELS, _sightings(samples[1:])).events
    return Recording(
        layout,
        events,
        last.ms,
        times[ending],
        slack_ms=_OLD_SLACK_MS,
        has_ended=True,
        question_marks=question_marks,
    )


def _sightings(samples: Iterable[_Sample]) -> Iterator[Sighting]:
    held = [False, False, False]
    for ms, x, y, left, right, middle in samples:
        down = [left > 0, right > 0, middle > 0]
        if down == held:
            yield ms, "mv", x, y
            continue
        changes = list(zip("lrm", held, down, strict=True))
        yield from ((ms, f"{name}c", x, y) for name, was, now in changes if now > was)
        yield from ((ms, f"{name}r", x, y) for name, was, now in changes if now < was)
        held = down
