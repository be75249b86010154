"""Bytes to text, whichever editor or spreadsheet saved them."""

import codecs

from games.formats.errors import FormatError
from games.phrases import gettext as _

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_SPACES = "\xa0\u2007\u2009\u202f\u3000"
_INVISIBLES = "\ufeff\u200b\u200e\u200f\u2060\ufe0f"
_DOS_END_OF_FILE = "\x1a"


def decode(data: bytes) -> str:
    """The text of a file, tidied. Raises `FormatError` for broken UTF-16 or UTF-32."""
    encoding = _wide_encoding(data)
    try:
        return tidy(data.decode(encoding or "utf-8"))
    except UnicodeDecodeError as error:
        if encoding:
            raise FormatError(_("The file is not text, or it is damaged or cut short.")) from None
        if error.reason == "unexpected end of data" and len(data) - error.start > 1:
            raise FormatError(_("The file is cut short in the middle of a character.")) from None
    # Only titles and names stray outside ASCII in such files, so any code page will do.
    return tidy(data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace"))


def tidy(text: str) -> str:
    """The same text with `\\n` line ends, ordinary spaces and no invisible marks."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    for space in _SPACES:
        text = text.replace(space, " ")
    for invisible in _INVISIBLES:
        text = text.replace(invisible, "")
    return text.removesuffix(_DOS_END_OF_FILE)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of each ASCII character.
    # A few zeros prove nothing: old programs leave them in names.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) <= 1 + len(data) // 256:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"
