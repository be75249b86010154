"""Board files in and out. The format of a file is recognised from its content."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from games.engine.layout import Layout
from games.formats.decoding import decoded, tidy
from games.formats.errors import MAX_FILE_BYTES, FileTooLargeError, FormatError, NotTextError
from games.formats.lines import Line, nonblank_lines
from games.formats.maps import write_layout
from games.formats.mbf import read_mbf, resembles_mbf, write_mbf
from games.formats.mbf_hex import read_mbf_hex, resembles_mbf_hex
from games.formats.metasweeper import read_metasweeper, resembles_metasweeper
from games.formats.minegauler import read_minegauler, resembles_minegauler
from games.formats.positions import resembles_mine_file
from games.formats.rawvf import read_rawvf, resembles_rawvf
from games.formats.replays.reading import read_replay_board
from games.formats.replays.signatures import binary_format_of
from games.formats.tables import read_table
from games.formats.tatham import read_tatham, resembles_tatham, write_tatham
from games.formats.tatham_save import read_tatham_save, resembles_tatham_save
from games.formats.text_grid import resembles_text_grid
from games.formats.zini_link import read_zini_link, resembles_zini_link
from games.phrases import gettext as _

TOO_LARGE = _("That is over %(size)s MB, too large for a board.", size=MAX_FILE_BYTES >> 20)

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f]")


@dataclass(frozen=True, slots=True)
class BoardFile:
    layout: Layout
    start: int | None = None  # the safe cell that the file says to reveal first


@dataclass(frozen=True, slots=True)
class Export:
    label: str
    extension: str  # without the dot
    content_type: str
    write: Callable[[Layout, int | None], bytes]


EXPORTS = {
    "text": Export(
        label=_("Text"),
        extension="txt",
        content_type="text/plain; charset=utf-8",
        write=lambda layout, start: write_layout(layout).encode(),
    ),
    "mbf": Export(
        label=_("MBF"),
        extension="mbf",
        content_type="application/octet-stream",
        write=lambda layout, start: write_mbf(layout),
    ),
    "tatham": Export(
        label=_("Tatham game ID"),
        extension="txt",
        content_type="text/plain; charset=utf-8",
        write=lambda layout, start: write_tatham(layout, start).encode(),
    ),
}


def read_board(data: bytes | str) -> BoardFile:
    """The board in an uploaded file or in pasted text, or a `FormatError` that says why not."""
    if _is_too_large(data):
        raise FileTooLargeError(TOO_LARGE)
    if isinstance(data, str):
        return _read_text(tidy(data))
    # MBF has no signature, and its zeros can pass for UTF-16. But no text has the exact length
    # and the distinct, in-range pairs of a valid MBF, so that is tried first.
    try:
        return BoardFile(read_mbf(data))
    except FormatError as error:
        binary_error = error if resembles_mbf(data) else None
    if replay_format := binary_format_of(data):
        try:
            return BoardFile(read_replay_board(replay_format, data))
        except FormatError as error:
            binary_error = error
    # It may still be text, because UTF-16 with no mark can begin as a binary file does.
    try:
        with decoded(data) as text:
            return _read_text(text)
    except NotTextError:
        raise binary_error or FormatError(
            _(
                "This is not a board file, or it is cut short: it is not MBF, a replay or text "
                "that can be read. If it is text, save it as UTF-8."
            )
        ) from None
    except FormatError as error:
        raise binary_error or error from None


def _is_too_large(data: bytes | str) -> bool:
    if isinstance(data, str) and len(data) <= MAX_FILE_BYTES:
        data = data.encode(errors="replace")
    return len(data) > MAX_FILE_BYTES


def _read_text(text: str) -> BoardFile:
    if resembles_rawvf(text):
        return BoardFile(read_rawvf(text))
    if control := _CONTROL_CHARACTER.search(text):
        raise FormatError(
            _(
                "This is not a board file, or it is damaged: line %(line)s holds a character "
                "that is not text.",
                line=text.count("\n", 0, control.start()) + 1,
            )
        )
    lines = nonblank_lines(text)
    if not lines:
        raise FormatError(_("There is no board: the text is empty."))
    if resembles_metasweeper(lines):
        return BoardFile(read_metasweeper(lines))
    if resembles_tatham_save(lines):
        return BoardFile(*read_tatham_save(lines))
    if resembles_minegauler(lines):
        return BoardFile(read_minegauler(lines))
    if resembles_mine_file(lines):
        raise FormatError(
            _(
                "This is a position, which does not say where its mines are. "
                "Open it on the analysis board."
            )
        )
    return _read_without_signature(text, lines)


def _read_without_signature(text: str, lines: list[Line]) -> BoardFile:
    """Read a format that has no signature. These can appear anywhere in a pasted message."""
    has_grid = resembles_text_grid(lines)
    if resembles_tatham(lines):
        if has_grid:
            raise FormatError(_("The text holds both a game ID and a grid. Keep only one of them."))
        return BoardFile(*read_tatham(lines))
    if not has_grid and resembles_zini_link(lines):
        return BoardFile(read_zini_link(lines))
    if not has_grid and resembles_mbf_hex(lines):
        return BoardFile(read_mbf_hex(lines))
    return BoardFile(read_table(text, lines))
