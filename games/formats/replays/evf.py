"""EVF, from Metasweeper. Version 4 has another header, and gives each event as a change."""

import struct
import sys
from array import array
from collections.abc import Iterator
from datetime import datetime

from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.formats.replays.binary import Fields, grid_of, has_more, too_new
from games.formats.replays.dates import date_in, since_epoch
from games.formats.replays.modes import ADDING_MINES, numbered_mode
from games.formats.replays.pointer import KINDS, Sighting, buttons_alternate, follow
from games.formats.replays.recording import CUT_SHORT, DAMAGED, LOOSE_CLOCK_MS, Recording

_NEWEST = 4
_COMPLETED, _FAIR, _CONVERTED = 0x80, 0x20, 0x08  # bits of the summary
_QUESTION_MARKS = 0x80  # a bit of the settings: on by ms_toollib, but off by the standard
_METASWEEPER = "元".encode().decode("latin-1")
_ROUNDING_MS = 1  # Metasweeper takes its time and its events from one clock
_EVENT_BYTES = 8  # before version 4: one for the code, three for the time, and two each for x and y
_EVENT_CODES = bytes(range(1, len(KINDS)))
_CHANGE = struct.Struct(">BBhh")
_CHECKSUM_LENGTHS = {0: 32, 255: 0}  # by the code that ends the events, before version 4
_PAUSE = 255
_GAME_STATES, _CELL_STATES, _FIGURE, _TEXT = range(81, 100), range(100, 122), 200, 201


def read_evf(data: bytes) -> Recording:
    file = Fields(data)
    version, summary = file.unpack("BB")
    if version > _NEWEST:
        raise too_new(version)
    settings = file.number(1) if version >= 3 else 0
    height, width, mine_count, pixels, mode_number, bbbv = file.unpack("BBHBHH")
    grid, time_ms = grid_of(width, height, mine_count), file.number(4 if version == 4 else 3)
    is_converted, started_at = _origin_4(file, summary) if version == 4 else _origin(file, version)
    bitmap = file.take((grid.area + 7) // 8)
    added = int.from_bytes(bitmap).bit_count() - mine_count
    if not pixels or added < 0 or (added and mode_number not in ADDING_MINES):
        raise FormatError(DAMAGED)
    try:
        layout = Layout.unpack(grid, bitmap)
    except ValueError:
        raise FormatError(DAMAGED) from None
    path = follow(grid, pixels, _changes(file) if version == 4 else _sightings(file))
    checksum = file.read().strip()
    mode, won = numbered_mode(mode_number), bool(summary & _COMPLETED)
    if won and not summary & _FAIR:
        mode = mode._replace(is_aided=True)
    # Version 4 also saves restarted games, with no flag to tell them from losses. The only sign is
    # a clock that runs past the last event. A loss with a damaged end looks the same, but such
    # damage usually also moves the pointer off the board or drops half of a click.
    may_be_restarted = version == 4 and not (won or added)
    return Recording(
        layout,
        path.events,
        path.last_ms,
        time_ms,
        slack_ms=LOOSE_CLOCK_MS if is_converted else _ROUNDING_MS,
        may_end_idle=may_be_restarted and path.is_within and buttons_alternate(path.events),
        won=won,
        has_ended=added > 0 or (bool(checksum) and (version < 4 or path.ends_on_release)),
        bbbv=None if mode.moves_mines else bbbv,
        started_at=started_at,
        question_marks=bool(settings & _QUESTION_MARKS),
        may_mean_no_questions=True,
        mode=mode,
    )


def _origin(file: Fields, version: int) -> tuple[bool, datetime | None]:
    """Whether the game was converted from another format, and when it began."""
    program, _player, _contest, _nickname, start, *_rest = (
        file.text() for _field in range(7 if version < 2 else 8)
    )
    return not program.startswith(_METASWEEPER), date_in(start)


def _origin_4(file: Fields, summary: int) -> tuple[bool, datetime | None]:
    (start,), is_converted = file.unpack("2xQ8x"), bool(summary & _CONVERTED)
    for _name in range(6 if is_converted else 4):
        file.text()
    file.take(file.number(2))  # the device
    return is_converted, since_epoch(start)


def _sightings(file: Fields) -> Iterator[Sighting]:
    """Read the events of versions 0 to 3, and leave the file at its checksum."""
    rest = file.getvalue()[file.tell() :]
    codes = rest[: len(rest) - len(rest) % _EVENT_BYTES : _EVENT_BYTES]
    count = len(codes) - len(codes.lstrip(_EVENT_CODES))
    # A game has thousands of events, so each field is read for all of them at once.
    events = bytearray(file.take(count * _EVENT_BYTES))
    events[::_EVENT_BYTES] = bytes(count)  # without its code, the time is a four-byte number
    times, places = _big_endian("I", events)[::2], _big_endian("H", events)
    kinds = [KINDS[code] for code in codes[:count]]
    yield from zip(times, kinds, places[2::4], places[3::4], strict=True)
    if (code := file.number(1)) in _EVENT_CODES:
        raise FormatError(CUT_SHORT)
    if code not in _CHECKSUM_LENGTHS:
        raise FormatError(DAMAGED)
    _require_rest(file, _CHECKSUM_LENGTHS[code])


def _big_endian(type_code: str, data: bytearray) -> "array[int]":
    numbers = array(type_code, data)
    if sys.byteorder == "little":
        numbers.byteswap()
    return numbers


def _changes(file: Fields) -> Iterator[Sighting]:
    for _name in range(file.number(2)):  # of the program's own figures
        file.text()
    data, at, ms, x, y = file.getvalue(), file.tell(), 0, 0, 0
    try:
        while code := data[at]:
            if code < len(KINDS):
                _code, later, right, down = _CHANGE.unpack_from(data, at)
                at, ms, x, y = at + _CHANGE.size, ms + later, x + right, y + down
                yield ms, KINDS[code], x, y
            elif code == _PAUSE:
                at, ms = at + 3, ms + int.from_bytes(data[at + 1 : at + 3])
            elif code == _TEXT:
                at, ms = data.find(0, at + 4) + 1 or len(data), ms + data[at + 1]
            else:
                at, ms = at + _length_of_other(code), ms + data[at + 1]
    except (IndexError, struct.error):
        raise FormatError(CUT_SHORT) from None
    file.seek(at + 1)
    _require_rest(file, file.number(2))


def _length_of_other(code: int) -> int:
    if code in _GAME_STATES:
        return 2
    if code in _CELL_STATES:
        return _CHANGE.size
    if code == _FIGURE:
        return 12
    raise FormatError(DAMAGED)


def _require_rest(file: Fields, length: int) -> None:
    """Require that only the checksum is left, since a zeroed byte also looks like the end."""
    rest = file.getvalue()[file.tell() :]
    if len(rest) < length or has_more(rest, length):
        raise FormatError(CUT_SHORT if len(rest) < length <= _CHECKSUM_LENGTHS[0] else DAMAGED)
