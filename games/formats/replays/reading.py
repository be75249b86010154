"""Replay files in. The format is recognised from the content, and read in a child process."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TypeVar

from games.engine.layout import Layout
from games.formats.errors import MAX_FILE_BYTES, FileTooLargeError, FormatError, ReaderBusyError
from games.formats.replays.avf import read_avf
from games.formats.replays.evf import read_evf
from games.formats.replays.evfs import games_in_set
from games.formats.replays.mvf import read_mvf
from games.formats.replays.playing import Replay, played
from games.formats.replays.rawvf_reading import read_rawvf_replay
from games.formats.replays.recording import DAMAGED, Recording
from games.formats.replays.rmv import read_rmv
from games.formats.replays.signatures import Format, format_of
from games.phrases import gettext as _
from games.phrases import reason_of
from games.processes import BusyError, ChildProcess

T = TypeVar("T")

READER = ChildProcess(most_waiting=8, seconds=10, megabytes=256, idle_seconds=30)
TOO_LARGE = _("the file is over %(size)s MB.", size=MAX_FILE_BYTES >> 20)

logger = logging.getLogger(__name__)


def _read_set_of_one(data: bytes) -> Recording:
    first, *others = islice(filter(None, games_in_set(data)), 2)
    if others:
        raise FormatError(_("it holds several games, and only one board is imported at a time."))
    return read_evf(first)


_READERS: dict[Format, Callable[[bytes], Recording]] = {
    Format.AVF: read_avf,
    Format.EVF: read_evf,
    Format.EVFS: _read_set_of_one,
    Format.RMV: read_rmv,
    Format.MVF: read_mvf,
    Format.RAWVF: read_rawvf_replay,
}


def read_replay(data: bytes) -> Replay:
    """The game in a replay file, or a `FormatError` that names the format and the cause."""
    file_format = format_of(data)
    if len(data) > MAX_FILE_BYTES:
        raise FileTooLargeError(naming_format(file_format, TOO_LARGE))
    if file_format is None:
        reason = _("it is none of AVF, EVF, EVFS, RMV, MVF and RAWVF.")
        raise FormatError(naming_format(None, reason if data else _("it is empty.")))
    return _in_child(replay_in, file_format, data)


def is_readable_set(data: bytes) -> bool:
    """Then `games_in_set` gives its games, for `read_game_of_set`."""
    return len(data) <= MAX_FILE_BYTES and format_of(data) is Format.EVFS


def read_game_of_set(data: bytes) -> Replay:
    if format_of(data) is not Format.EVF:
        raise FormatError(naming_format(Format.EVF, _("the file is damaged or cut short.")))
    return _in_child(replay_in, Format.EVF, data)


def read_replay_board(file_format: Format, data: bytes) -> Layout:
    """Whatever became of the game, and whatever its rules were."""
    return _in_child(_board_in, file_format, data)


def replay_in(file_format: Format, data: bytes) -> Replay:
    return played(file_format, _READERS[file_format](data))


def _board_in(file_format: Format, data: bytes) -> Layout:
    return _READERS[file_format](data).layout


def _in_child(read: Callable[[Format, bytes], T], file_format: Format, data: bytes) -> T:
    try:
        return READER.run(partial(read, file_format, data))
    except BusyError:
        message = _("The replay reader is busy with other files. Try again in a moment.")
        raise ReaderBusyError(message) from None
    except FormatError as error:
        reason = reason_of(error)
    except TimeoutError:
        reason = _("reading it took over %(count)s seconds.", count=READER.seconds)
    except MemoryError:
        reason = _("reading it took over %(size)s MB of memory.", size=READER.megabytes)
    except Exception:  # a reader met something that it was not written for
        logger.exception("Reading a replay failed.")
        reason = DAMAGED
    raise FormatError(naming_format(file_format, reason))


def naming_format(file_format: Format | None, reason: str) -> str:
    if file_format is None:
        return _("Not read as a replay: %(reason)s", reason=reason)
    return _("%(format)s replay: %(reason)s", format=file_format.value, reason=reason)
