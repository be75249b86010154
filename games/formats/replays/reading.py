"""Replay files in. The format is recognised from the content, and read in a child process."""

from collections.abc import Callable
from typing import TypeVar

from games.engine.layout import Layout
from games.formats.errors import MAX_FILE_BYTES, FileTooLargeError, FormatError, ReaderBusyError
from games.formats.replays.library import read_avf, read_evf, read_rmv
from games.formats.replays.mvf import read_mvf
from games.formats.replays.playing import Replay, played
from games.formats.replays.rawvf_reading import read_rawvf_replay
from games.formats.replays.recording import CUT_SHORT, DAMAGED, Recording
from games.formats.replays.sandbox import BusyError, DiedError, Sandbox
from games.formats.replays.signatures import Format, format_of
from games.phrases import gettext as _
from games.phrases import reason_of

T = TypeVar("T")

READER = Sandbox(seconds=10, megabytes=1024, most_waiting=8)
TOO_LARGE = _("the file is over %(size)s MB.", size=MAX_FILE_BYTES >> 20)

_READERS: dict[Format, Callable[[bytes], Recording]] = {
    Format.AVF: read_avf,
    Format.EVF: read_evf,
    Format.RMV: read_rmv,
    Format.MVF: read_mvf,
    Format.RAWVF: read_rawvf_replay,
}
_ENOUGH_TO_TELL = 64 * 1024


def read_replay(data: bytes) -> Replay:
    """The game in a replay file, or a `FormatError` that names the format and the cause."""
    file_format = format_of(data[:_ENOUGH_TO_TELL])
    if len(data) > MAX_FILE_BYTES:
        raise FileTooLargeError(naming_format(file_format, TOO_LARGE))
    if file_format is None:
        reason = _("it is none of AVF, EVF, RMV, MVF and RAWVF.") if data else _("it is empty.")
        raise FormatError(naming_format(None, reason))
    return _in_child(replay_in, file_format, data)


def read_replay_board(file_format: Format, data: bytes) -> Layout:
    """Whatever became of the game, and whatever its rules were."""
    return _in_child(_board_in, file_format, data)


def replay_in(file_format: Format, data: bytes) -> Replay:
    return played(file_format, _READERS[file_format](data))


def _board_in(file_format: Format, data: bytes) -> Layout:
    return _READERS[file_format](data).layout


def _in_child(read: Callable[[Format, bytes], T], file_format: Format, data: bytes) -> T:
    try:
        return READER.run(read, file_format, data)
    except BusyError:
        message = _("The replay reader is busy with other files. Try again in a moment.")
        raise ReaderBusyError(message) from None
    except FormatError as error:
        reason = reason_of(error)
    except DiedError as death:
        reason = CUT_SHORT if "FileIsTooShort" in str(death) else DAMAGED
    except TimeoutError:
        reason = _("reading it took over %(count)s seconds.", count=READER.seconds)
    except MemoryError:
        reason = _("reading it took over %(size)s MB of memory.", size=READER.megabytes)
    raise FormatError(naming_format(file_format, reason))


def naming_format(file_format: Format | None, reason: str) -> str:
    if file_format is None:
        return _("Not read as a replay: %(reason)s", reason=reason)
    return _("%(format)s replay: %(reason)s", format=file_format.value, reason=reason)
