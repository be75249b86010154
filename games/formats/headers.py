"""The `Key: value` lines above a board, which several formats have."""

import re
from typing import NamedTuple

from games.engine.grid import Grid
from games.formats.errors import FormatError, quoted
from games.formats.lines import Line
from games.formats.text_grid import StatedSize
from games.phrases import gettext as _

_NUMBER = re.compile(r"[0-9]{1,9}")
_BETWEEN_WORDS = str.maketrans("", "", " \t-_")


def key_of(line: Line) -> str | None:
    key, colon, _value = line.content.partition(":")
    return _normalised(key) if colon else None


def _normalised(key: str) -> str:
    """“SquareSize”, “Square size” and “square-size” are one key."""
    return key.lower().translate(_BETWEEN_WORDS)


def value_of(line: Line) -> str:
    return line.content.partition(":")[2].strip(' \t,;"')


class Header(NamedTuple):
    format_name: str
    lines: list[Line]

    def line(self, key: str) -> Line | None:
        found = [line for line in self.lines if key_of(line) == _normalised(key)]
        if len(found) > 1:
            raise found[1].error(_("“%(key)s:” is given a second time.", key=key))
        return found[0] if found else None

    def required_line(self, key: str) -> Line:
        if line := self.line(key):
            return line
        raise FormatError(
            _(
                "The %(format)s file has no “%(key)s:” line above its board.",
                format=self.format_name,
                key=key,
            )
        )

    def text(self, key: str) -> str:
        """Empty if there is no such line."""
        line = self.line(key)
        return value_of(line) if line else ""

    def number(self, key: str, default: int | None = None) -> int:
        if default is not None and not self.line(key):
            return default
        line = self.required_line(key)
        if not _NUMBER.fullmatch(value := value_of(line)):
            raise line.error(
                _("“%(key)s:” takes a whole number, not %(text)s.", key=key, text=quoted(value))
            )
        return int(value)

    def size(self, width_key: str, height_key: str, mines_key: str) -> StatedSize:
        """The count of mines may be left out, since the rows give it."""
        width, height, mine_count = self.number(width_key), self.number(height_key), None
        with self.required_line(width_key).located_errors():
            grid = Grid(width, height)
        if mines_line := self.line(mines_key):
            mine_count = self.number(mines_key)
            with mines_line.located_errors():
                grid.check_mine_count(mine_count)
        return StatedSize(grid, mine_count, _("the %(format)s header", format=self.format_name))
