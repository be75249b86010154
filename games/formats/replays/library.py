"""AVF, EVF and RMV, through ms_toollib. It aborts on bad input, so this runs only in the sandbox.

It only parses here. Its own replaying knows no question marks, and aborts on some sound games.
"""

import struct
from dataclasses import replace
from typing import Any

from games.engine.grid import Point
from games.formats.errors import FormatError
from games.formats.replays.recording import (
    CUT_SHORT,
    DAMAGED,
    Event,
    Recording,
    cell_at,
    layout_of,
    since_epoch,
)
from games.formats.replays.signatures import AVF_SUMMARY
from games.phrases import gettext as _

_NEWEST_EVF = 4
_AIDED_MODES = (1, 2)  # a known board, and the program's cheats
_USUAL_MODES = (0, 1, 2, 3, 4, 5)  # the others only lay their mines in another way
_MODE_NAMES = {
    6: _("strict no-guess"),
    7: _("weak no-guess"),
    8: _("blessed no-guess"),
    9: _("guessable no-guess"),
    10: _("lucky guesses"),
}
# The file's length, then those of its first sections. Version 1 begins with a line of results.
_RMV_HEADERS = {1: struct.Struct(">6xI5H8x"), 2: struct.Struct(">8xI4H10x")}


def read_avf(data: bytes) -> Recording:
    summary = AVF_SUMMARY.search(data)
    video = _parsed("AvfVideo", data)
    if not summary:
        raise FormatError(DAMAGED)
    # It states no result, so its 3BV is the only check on its board.
    terms = {"won": None, "bbbv": video.bbbv, "question_marks": summary[1] == b"\x11"}
    return replace(_recording(video), **terms)


def read_evf(data: bytes) -> Recording:
    if data[0] > _NEWEST_EVF:
        raise _too_new(data[0])
    return _recording(_parsed("EvfVideo", data))


def read_rmv(data: bytes) -> Recording:
    version = int.from_bytes(data[4:6])
    if len(data) < _RMV_HEADERS[2].size:
        raise FormatError(CUT_SHORT)
    if version not in _RMV_HEADERS:
        raise _too_new(version)
    header = _RMV_HEADERS[version]
    length, *texts, board, marks = header.unpack_from(data)
    body = data[header.size + sum(texts) :]
    if len(data) < length:
        raise FormatError(CUT_SHORT)
    # The library aborts on a name that is not UTF-8. We keep no names, so it gets none.
    blanks = [b"\n\n\n", b"", b"\0\0"][-len(texts) :]
    start = 10 if version == 1 else 12
    lengths = struct.pack(f">{len(blanks)}H", *map(len, blanks))
    nameless = data[:start] + lengths + data[start + len(lengths) : header.size] + b"".join(blanks)
    recording = _recording(_parsed("RmvVideo", nameless + body))
    return replace(recording, question_marks=any(body[board + marks : board + marks + 1]))


def _too_new(version: int) -> FormatError:
    return FormatError(_("this site cannot read version %(version)s of it.", version=version))


def _parsed(class_name: str, data: bytes) -> Any:
    try:
        import ms_toollib  # here, so that the server's own process never loads it
    except ImportError:
        raise FormatError(_("this server lacks ms-toollib, the library that reads it.")) from None
    video = getattr(ms_toollib, class_name)(raw_data=data)
    video.parse()
    return video


def _recording(video: Any) -> Recording:
    mines = [
        Point(x, y)
        for y, row in enumerate(video.board, 1)
        for x, number in enumerate(row, 1)
        if number == -1
    ]
    layout, pixels = layout_of(video.column, video.row, mines), video.pix_size
    if len(mines) != video.mine_num or not pixels:
        raise FormatError(DAMAGED)
    events, ms = [], 0
    for entry in video.events:
        ms = round(1000 * entry.time)
        if (mouse := entry.event.unwrap_mouse()) and mouse.mouse != "mv":
            events.append(Event(ms, mouse.mouse, cell_at(layout.grid, mouse.x, mouse.y, pixels)))
    mode = video.mode
    foreign_rule = _MODE_NAMES.get(mode) or _("mode %(number)s", number=mode)
    return Recording(
        layout,
        events,
        last_event_ms=ms,
        time_ms=video.rtime_ms,
        won=video.is_completed,
        started_at=since_epoch(video.start_time),
        is_aided=mode in _AIDED_MODES,
        foreign_rule="" if mode in _USUAL_MODES else foreign_rule,
    )
