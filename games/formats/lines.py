"""The numbered lines of a text board file, and errors that name a line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from games.formats.errors import FormatError
from games.phrases import gettext as _
from games.phrases import reason_of

# Room for the largest board in the wordiest form, and small enough to go through line by line.
MAX_CHARACTERS = 200_000
MAX_LINES = 25_000
# What editors and spreadsheets leave around a line's content.
PADDING = ' \t,;|"'

# East Asian keyboards type full-width ASCII, and word processors join three dots into one mark.
_PLAIN = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)} | {ord("…"): "..."}


class Line(NamedTuple):
    number: int
    text: str

    @property
    def content(self) -> str:
        return self.text.strip(PADDING)

    def error(self, reason: str) -> FormatError:
        return FormatError(_("Line %(line)s: %(reason)s", line=self.number, reason=reason))

    @contextmanager
    def located_errors(self) -> Iterator[None]:
        """Re-raise the engine's `ValueError` about a size or mine count with this line's number."""
        try:
            yield
        except ValueError as error:
            raise self.error(reason_of(error)) from None


def plain(text: str) -> str:
    """The same text with ASCII in place of its look-alikes."""
    return text if text.isascii() else text.translate(_PLAIN)


def nonblank_lines(text: str) -> list[Line]:
    """The lines that hold more than padding. Raises if there is too much text for one board."""
    text = text.rstrip("\n")
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise FormatError(_("There is too much text for one board: sides are at most 100 cells."))
    return numbered_lines(text)


def numbered_lines(text: str, first: int = 1) -> list[Line]:
    """Like `nonblank_lines` with no limit on length, for many positions or a replay's events."""
    numbered = enumerate(plain(text).split("\n"), first)
    return [Line(number, line) for number, line in numbered if line.strip(PADDING)]


def join_wrapped_digits(
    digits: str, following: list[Line], count: int, stray: re.Pattern[str]
) -> str:
    """Rejoin an ID or link that mail has wrapped. `stray` matches a character that is no digit."""
    for line in following:
        more = line.content.lower()
        if len(digits) >= count or stray.search(more):
            break
        digits += more
    return digits
