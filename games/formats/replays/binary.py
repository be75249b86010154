"""Fields and boards, read one after another from a binary replay."""

import struct
from collections.abc import Iterable
from io import BytesIO
from typing import Any

from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.formats.errors import FormatError
from games.formats.replays.recording import CUT_SHORT, DAMAGED
from games.phrases import gettext as _
from games.phrases import reason_of


class Fields(BytesIO):
    """Numbers are big-endian. Reading past the end is refused."""

    def take(self, length: int) -> bytes:
        if len(piece := self.read(length)) < length:
            raise FormatError(CUT_SHORT)
        return piece

    def number(self, length: int) -> int:
        return int.from_bytes(self.take(length))

    def unpack(self, fields: str) -> tuple[Any, ...]:
        return struct.unpack(f">{fields}", self.take(struct.calcsize(f">{fields}")))

    def text(self) -> str:
        """Read text up to a zero byte. Only ASCII matters here, so it is decoded as Latin-1."""
        length = self.getvalue().find(0, self.tell()) - self.tell()
        if length < 0:
            raise FormatError(CUT_SHORT)
        return self.take(length + 1)[:-1].decode("latin-1")

    def points(self, count: int, counted_from: int) -> list[Point]:
        pairs = struct.iter_unpack("BB", self.take(2 * count))
        return [Point(x + 1 - counted_from, y + 1 - counted_from) for x, y in pairs]


def has_more(data: bytes, length: int) -> bool:
    """Whether data follows `length`. A newline is ignored: some download scripts add one."""
    return data[length:] not in (b"", b"\n", b"\r\n")


def grid_of(width: int, height: int, mine_count: int) -> Grid:
    if not (width and height) or mine_count > width * height:
        raise FormatError(DAMAGED)
    try:
        grid = Grid(width, height)
        grid.check_mine_count(mine_count)
    except ValueError as error:
        raise FormatError(
            _("its board cannot be played here. %(reason)s", reason=reason_of(error))
        ) from None
    return grid


def layout_of(grid: Grid, mines: Iterable[Point]) -> Layout:
    points = list(mines)
    if len(set(points)) < len(points) or not all(point in grid for point in points):
        raise FormatError(DAMAGED)
    return Layout.of(grid, map(grid.index, points))


def too_new(version: int) -> FormatError:
    return FormatError(_("this site cannot read version %(version)s of it.", version=version))
