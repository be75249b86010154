"""AVF, from Minesweeper Arbiter: the mines, a summary in text, the events, and a footer."""

import re
import struct
from collections.abc import Iterator

from games.engine.grid import Point
from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.formats.replays.binary import Fields, grid_of, layout_of
from games.formats.replays.dates import date_in
from games.formats.replays.pointer import Sighting, follow
from games.formats.replays.recording import CUT_SHORT, DAMAGED, LOOSE_CLOCK_MS, TICK_MS, Recording
from games.formats.replays.signatures import AVF_SUMMARY

_PIXELS = 16
_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (30, 16, 99)}
_KINDS = {
    1: "mv",
    3: "lc",
    5: "lr",
    9: "rc",
    17: "rr",
    33: "mc",
    65: "mr",
    # The same with Shift, or with another button down.
    11: "sc",
    21: "lr",
    145: "rr",
    193: "mr",
}
_AFTER_BOARD_SUM = b"\xd3\xd3"
_WITH_KNOWN_SUM = 52  # version 0.52, the only one whose board checksum we can check
# Up to version 0.46, the 3BV is followed by how much of it was solved.
_FIGURES = re.compile(
    rb"(?:W\d+H\d+M\d+\|)?(?P<date>[^|\]]{0,40})\|[^\]]{0,40}?"
    rb"B(?P<bbbv>\d{1,5})(?: ?/ ?\d{1,5})? ?T(?P<seconds>\d{1,6}(?:[.,]\d{1,3})?)\]"
)
# The events follow some padding. The first is near the left, and in the first second.
_CODE = b"[%s]" % re.escape(bytes(_KINDS))
_PADDING = re.compile(rb".{0,64}?(?=%s[\x00\x01]\x01.{5}%s)" % (_CODE, _CODE), re.DOTALL)
_EVENT = struct.Struct("8B")
_END = 2 * _EVENT.pack(1, 0, 0, 0, 0, 0, 0, 0)
_FOOTER = b"cs="


def read_avf(data: bytes) -> Recording:
    if _FOOTER not in data:
        raise FormatError(CUT_SHORT)
    file = Fields(data)
    layout = _layout(file)
    summary = AVF_SUMMARY.search(data, file.tell())
    figures = summary and _FIGURES.match(data, summary.end())
    padding = figures and _PADDING.match(data, figures.end())
    if not (summary and figures and padding):
        raise FormatError(DAMAGED)
    board_sum, has_sum, _rest = data[file.tell() : summary.start()].partition(_AFTER_BOARD_SUM)
    if has_sum and data[0] == _WITH_KNOWN_SUM and board_sum != _sum_of(layout):
        raise FormatError(DAMAGED)
    events, rest = _split_at_end(data[padding.end() :])
    path, is_closed = follow(layout.grid, _PIXELS, _sightings(events)), rest.startswith(_END)
    # Arbiter's clock starts at 1. Now and then it states a time that is not the game's.
    time_ms = round(1000 * float(figures["seconds"].replace(b",", b"."))) - 1000
    is_timed = time_ms >= path.last_ms
    return Recording(
        layout,
        path.events,
        path.last_ms,
        time_ms if is_timed else None,
        # Zeroed bytes look like the end of the events, so with no end mark the time must match.
        slack_ms=LOOSE_CLOCK_MS if is_closed else TICK_MS,
        may_be_stale=is_closed,
        won=True if b"|HS|" in figures[0] else None,  # a high score
        # Only Arbiter writes the checksum, and it records until a release ends the game.
        has_ended=bool(has_sum) and (path.ends_on_release or not (is_timed and is_closed)),
        bbbv=int(figures["bbbv"]),
        started_at=date_in(figures["date"].decode("latin-1")),
        question_marks=summary[1] == b"\x11",
    )


def _layout(file: Fields) -> Layout:
    (level,) = file.unpack("5xB")
    if level in _LEVELS:
        width, height, mine_count = _LEVELS[level]
    else:
        last_column, last_row, mine_count = file.unpack("BBH")
        width, height = last_column + 1, last_row + 1
    grid = grid_of(width, height, mine_count)
    return layout_of(grid, (Point(x, y) for y, x in file.points(mine_count, counted_from=1)))


def _sum_of(layout: Layout) -> bytes:
    """Arbiter's check on its board: each cell's number, weighted by the cell's place."""
    places = (divmod(cell, layout.grid.width) for cell in range(layout.grid.area))
    total = sum(
        (10 if layout.mined[cell] else layout.number(cell) + 1) * x * (y + 1)
        for cell, (y, x) in enumerate(places)
    )
    return bytes(int(digit) + 3 for digit in str(total))


def _split_at_end(data: bytes) -> tuple[bytes, bytes]:
    """Split at the end of the events, which is the first whose two bytes of seconds are zero."""
    size = _EVENT.size
    for count, seconds in enumerate(zip(data[2::size], data[6::size], strict=False)):
        if seconds == (0, 0):
            return data[: count * size], data[count * size :]
    raise FormatError(DAMAGED)


def _sightings(events: bytes) -> Iterator[Sighting]:
    for code, x_high, seconds, x, hundredths, y_high, seconds_high, y in _EVENT.iter_unpack(events):
        if code not in _KINDS or hundredths > 100:
            raise FormatError(DAMAGED)
        ms = 1000 * ((seconds_high << 8 | seconds) - 1) + 10 * hundredths
        yield ms, _KINDS[code], x_high << 8 | x, y_high << 8 | y
