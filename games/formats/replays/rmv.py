"""RMV, from Viennasweeper. It states every section's length, and what each click drew."""

import re
import struct
from collections.abc import Iterator

from games.engine.grid import Point
from games.engine.position import MARKED, NUMBERS
from games.formats.errors import FormatError
from games.formats.replays.binary import Fields, grid_of, has_more, layout_of, too_new
from games.formats.replays.dates import since_epoch
from games.formats.replays.modes import numbered_mode
from games.formats.replays.pointer import KINDS, Sighting, follow
from games.formats.replays.recording import CUT_SHORT, DAMAGED, TICK_MS, Event, Recording, Shown

_PIXELS = 16  # version 2 names its own
_CORNERS = {1: (12, 56), 2: (0, 0)}  # of the board, in the events' pixels
_BBBV = re.compile(rb"#3BV:(\d{1,5})#NF:[^#]*#TIMESTAMP:\d*#\n$")
_MOUSE = struct.Struct(">xIhh")  # the time shares a number with the buttons' state
_NEW_DATE, _SMALL_MOVE = 0, 28  # codes of events, in versions 1 and 2
_LOST, _WON, _STOPPED = 15, 16, 17
_LONGEST_ENDING = 16  # in bytes
_STATES = {13: MARKED, **dict(enumerate(NUMBERS, 18))}
_OTHER_STATES = (9, 10, 11, 12, 14, 27)


def read_rmv(data: bytes) -> Recording:
    file = Fields(data)
    (version,) = file.unpack("4xH")
    if version not in _CORNERS:
        raise too_new(version) if version else FormatError(DAMAGED)
    stated, *lengths = file.unpack("I6HIH" if version == 1 else "2xI6HIH")
    if len(data) < stated:
        raise FormatError(CUT_SHORT)
    if len(data) < (end := file.tell() + sum(lengths)) or has_more(data, end):
        raise FormatError(DAMAGED)
    sections = [file.take(length) for length in lengths]
    try:
        return _recording(version, sections)
    except FormatError as error:
        # The file's length is right, so a short section means damage, not truncation.
        raise FormatError(DAMAGED) if str(error) == CUT_SHORT else error from None


def _recording(version: int, sections: list[bytes]) -> Recording:
    board, marks, settings = map(Fields, sections[3:6] if version == 1 else sections[2:5])
    date, width, height, mine_count = board.unpack("IBBH")
    grid = grid_of(width, height, mine_count)
    layout = layout_of(grid, board.points(mine_count, counted_from=0))
    marked = marks.points(marks.number(2), counted_from=0) if marks.getvalue() else []
    question_marks, mode = settings.unpack("?xBx")
    if version == 1:
        found = _BBBV.search(sections[0])
        bbbv, pixels = found and int(found[1]), _PIXELS
    else:
        bbbv, pixels = int.from_bytes(settings.take(2), "little"), settings.number(1)
    if board.read() or marks.read() or not pixels or not all(cell in grid for cell in marked):
        raise FormatError(DAMAGED)
    video = _Video(version, sections[6])
    path = follow(grid, pixels, video.sightings())
    is_timed = video.ending != _STOPPED and video.time_ms is not None
    if is_timed and abs((video.time_ms or 0) - path.last_ms) > TICK_MS:
        raise FormatError(DAMAGED)
    return Recording(
        layout,
        [Event(0, "pf", cell) for cell in marked] + path.events,
        path.last_ms,
        path.last_ms,
        won=video.ending == _WON,
        has_ended=is_timed,
        bbbv=bbbv if video.ending == _WON else None,
        shown=video.shown,
        started_at=since_epoch(date * 10**6),
        question_marks=question_marks,
        mode=numbered_mode(mode),
    )


class _Video:
    """The section of events. The other attributes are filled in as its sightings are read."""

    def __init__(self, version: int, data: bytes) -> None:
        self._version, self._data = version, data
        self.shown: list[Shown] = []
        self.ending = _STOPPED
        self.time_ms: int | None = None

    def sightings(self) -> Iterator[Sighting]:
        data, (left, top), at, ms, x, y = self._data, _CORNERS[self._version], 0, 0, 0, 0
        try:
            while (code := data[at]) not in (_LOST, _WON, _STOPPED):
                if 1 <= code <= 7:
                    time, x, y = _MOUSE.unpack_from(data, at)
                    at, ms, x, y = at + _MOUSE.size, time >> 8, x - left, y - top
                    yield ms, KINDS[code], x, y
                elif code == _SMALL_MOVE and self._version == 2:
                    right, down = divmod(data[at + 2] ^ 0x88, 16)  # four bits each, with a sign
                    at, ms, x, y = at + 3, ms + data[at + 1], x + right - 8, y + down - 8
                    yield ms, "mv", x, y
                else:
                    at += self._read_other(at, ms)
        except (IndexError, struct.error):
            raise FormatError(DAMAGED) from None
        if len(data) - at > _LONGEST_ENDING:  # too much follows, so this was not the real end
            raise FormatError(DAMAGED)
        time_bytes = data[at + 1 : at + 4]
        self.ending, self.time_ms = code, int.from_bytes(time_bytes) if time_bytes else None

    def _read_other(self, at: int, ms: int) -> int:
        """Returns the event's length."""
        code, column, row = self._data[at], self._data[at + 1], self._data[at + 2]
        if code == _NEW_DATE and self._version == 1 and any(self._data[at + 1 : at + 5]):
            return 5
        if code in _STATES:
            self.shown.append(Shown(ms, Point(column + 1, row + 1), _STATES[code]))
        elif code not in _OTHER_STATES:
            raise FormatError(DAMAGED)
        return 3
