"""Bytes to text, whichever editor or spreadsheet saved them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from games.formats.errors import FormatError, NotTextError
from games.phrases import gettext as _
from games.phrases import reason_of

# These are recognised for certain: by their validity, or by a byte-order mark.
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# A board has too few words to tell code pages apart: given more, chardet often reads “×” as a
# letter. A title in another code page is garbled, which is harmless because titles are dropped.
_GUESSED = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252", "iso8859-1")

_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_SPACES = "\xa0\u2007\u2009\u202f\u3000"
_INVISIBLES = "\ufeff\u200b\u200e\u200f\u2060\ufe0f"
_DOS_END_OF_FILE = "\x1a"


def decode(data: bytes) -> str:
    """The text of a file, tidied. Raises `NotTextError` if it has none that can be read."""
    return _text_and_encoding(data)[0]


@contextmanager
def decoded(data: bytes) -> Iterator[str]:
    """Like `decode`. If the encoding was guessed, errors in the block advise saving as UTF-8."""
    text, encoding = _text_and_encoding(data)
    try:
        yield text
    except FormatError as error:
        if encoding in _CERTAIN:
            raise
        raise FormatError(
            _("%(reason)s If the file looks right, save it as UTF-8.", reason=reason_of(error))
        ) from None


def tidy(text: str) -> str:
    """The same text with `\\n` line ends, ordinary spaces and no invisible marks."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    for space in _SPACES:
        text = text.replace(space, " ")
    for invisible in _INVISIBLES:
        text = text.replace(invisible, "")
    return text.removesuffix(_DOS_END_OF_FILE)


def _text_and_encoding(data: bytes) -> tuple[str, str]:
    import chardet  # imported late, so that a process for binary replays starts sooner

    found = chardet.detect(
        data.removesuffix(_DOS_END_OF_FILE.encode()),
        max_bytes=len(data) + 1,
        include_encodings=_CERTAIN + _GUESSED,
        compat_names=False,
        no_match_encoding="iso8859-1",
    )
    if encoding := found["encoding"]:
        with suppress(UnicodeDecodeError):
            return tidy(data.decode(encoding)), encoding
    raise NotTextError(
        _(
            "The file is not text, or it is cut short or in an unknown encoding. "
            "If it is text, save it as UTF-8."
        )
    )
