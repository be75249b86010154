"""The bytes of an MBF file written out as hex, such as `1e 10 00 63 …`."""

import re
from itertools import dropwhile, takewhile

from games.engine.layout import Layout
from games.formats.errors import FormatError, quoted
from games.formats.lines import Line
from games.formats.mbf import read_mbf
from games.phrases import gettext as _

_WORD = re.compile(r'[^ \t,;|"]+')
_DIGITS = re.compile(r"[0-9a-f]{2,}")
_HEADER_DIGITS = 8


def resembles_mbf_hex(lines: list[Line]) -> bool:
    """Whether the text, once past any title, opens with enough bytes for a header."""
    words = (word for line in _body(lines) for word in _words(line))
    opening = "".join(takewhile(_DIGITS.fullmatch, words))
    return len(opening) >= _HEADER_DIGITS


def read_mbf_hex(lines: list[Line]) -> Layout:
    body = _body(lines)
    if _could_be_digit_grid(body):
        raise FormatError(
            _(
                "These rows of digits could be a grid or MBF as hex. In a grid, write each mine "
                "as *; in hex, put a space between bytes."
            )
        )
    data = bytearray()
    for line in body:
        for word in _words(line):
            if not _DIGITS.fullmatch(word) or len(word) % 2:
                raise line.error(
                    _("%(text)s is not whole bytes of hex, such as 1e 10.", text=quoted(word))
                )
            data += bytes.fromhex(word)
    return read_mbf(bytes(data))


def _words(line: Line) -> list[str]:
    return [word.removeprefix("0x") for word in _WORD.findall(line.text.lower())]


def _body(lines: list[Line]) -> list[Line]:
    """The lines without the titles above and the notes below."""
    below_title = list(dropwhile(_is_prose, lines))
    return list(dropwhile(_is_prose, reversed(below_title)))[::-1]


def _is_prose(line: Line) -> bool:
    # A line that is mostly hex is data with a typo, so it must be reported, not skipped.
    words = _words(line)
    return 2 * sum(1 for word in words if _DIGITS.fullmatch(word)) <= len(words)


def _could_be_digit_grid(body: list[Line]) -> bool:
    rows = [line.content for line in body]
    widths = set(map(len, rows))
    return len(rows) > 1 and len(widths) == 1 and widths != {2} and "".join(rows).isdigit()
