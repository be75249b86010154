"""Game IDs of Mines, from Simon Tatham's puzzle collection: `WxH[nMINES]:[x,y,]mHEX`."""

import hashlib
import re

from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.formats.errors import quoted
from games.formats.lines import Line, join_wrapped_digits
from games.phrases import gettext as _

# The lookahead tells an ID from a title such as "16x16:medium".
_ID = re.compile(
    r"(?<![0-9a-z])(?P<width>[0-9]{1,9})x(?P<height>[0-9]{1,9})(?:n(?P<mines>[0-9]{1,9}))?"
    r"a?(?:x[0-9]{1,9})?(?:y[0-9]{1,9})?"  # how the board was generated
    r"(?=#[0-9a-z]|:r[0-9]|: ?[0-9]+,|:[mu][0-9a-f]*(?![0-9a-z])|:[mu][0-9a-f]{4})"
)
_DESCRIPTION = re.compile(
    r": ?(?:(?P<x>[0-9]{1,9}), ?(?P<y>[0-9]{1,9}), ?)?(?P<kind>[mu])(?P<digits>[0-9a-z]*)"
)
_NOT_HEX = re.compile(r"[^0-9a-f]")


def resembles_tatham(lines: list[Line]) -> bool:
    return any(_ID.search(_unescaped(line)) for line in lines)


def read_tatham(lines: list[Line]) -> tuple[Layout, int | None]:
    """The layout and the start cell of the one ID among the lines."""
    (line, size), *others = (
        (line, found) for line in lines for found in _ID.finditer(_unescaped(line))
    )
    if others:
        raise others[0][0].error(_("this is a second game ID. Import one board at a time."))
    if size.string.startswith(("#", ":r"), size.end()):
        raise line.error(
            _(
                "this game ID holds a random seed and no layout. In Mines, reveal a cell "
                "and then copy the ID from Game › Specific."
            )
        )
    with line.located_errors():
        grid = Grid(int(size["width"]), int(size["height"]))
    description = _DESCRIPTION.match(size.string, size.end())
    if not description:
        raise line.error(
            _("the game ID is damaged or cut short. Expected WxH:x,y,m and hex digits.")
        )

    following = lines[lines.index(line) + 1 :]
    digits = join_wrapped_digits(description["digits"], following, _digit_count(grid), _NOT_HEX)
    layout = _layout(line, grid, digits, masked=description["kind"] == "m")
    if size["mines"] and int(size["mines"]) != layout.mine_count:
        raise line.error(
            _(
                "the game ID gives a mine count of %(stated)s but holds %(found)s.",
                stated=size["mines"],
                found=layout.mine_count,
            )
        )
    if description["x"] is None:
        return layout, None
    start = Point(int(description["x"]) + 1, int(description["y"]) + 1)
    if start not in grid:
        raise line.error(_("the game ID's start cell is off the board."))
    if layout.mined[grid.index(start)]:
        raise line.error(_("the game ID's start cell is a mine, so the ID is damaged."))
    return layout, grid.index(start)


def write_tatham(layout: Layout, start: int | None) -> str:
    grid = layout.grid
    first, second = _halves(layout.pack())
    first = _xor(first, seed=second)
    second = _trimmed(_xor(second, seed=first), grid)
    digits = (first + second).hex()[: _digit_count(grid)]
    # The count exposes a mistyped digit, but Mines refuses one that leaves no 3 × 3 opening.
    count = f"n{layout.mine_count}" if layout.mine_count <= grid.area - 9 else ""
    size = f"{grid.width}x{grid.height}{count}"
    if start is None or layout.mined[start]:
        return f"{size}:m{digits}\n"
    y, x = divmod(start, grid.width)
    return f"{size}:{x},{y},m{digits}\n"


def _unescaped(line: Line) -> str:
    """The web version's links carry the ID percent-encoded."""
    return line.content.lower().replace("%3a", ":").replace("%2c", ",").replace("%23", "#")


def _layout(line: Line, grid: Grid, digits: str, *, masked: bool) -> Layout:
    if stray := _NOT_HEX.search(digits):
        raise line.error(_("%(text)s in the game ID is not a hex digit.", text=quoted(stray[0])))
    expected = _digit_count(grid)
    if len(digits) != expected:
        raise line.error(_wrong_length(grid, len(digits)))
    bitmap = bytes.fromhex(digits + "0" * (expected % 2))
    if bitmap != _trimmed(bitmap, grid):
        raise line.error(_("the game ID's last digit runs past the end of the board."))
    if masked:
        first, second = _halves(bitmap)
        second = _trimmed(_xor(second, seed=first), grid)
        bitmap = _xor(first, seed=second) + second
    with line.located_errors():
        return Layout.unpack(grid, bitmap)


def _wrong_length(grid: Grid, found: int) -> str:
    expected = _digit_count(grid)
    figures = {"width": grid.width, "height": grid.height, "expected": expected, "found": found}
    if found < expected:
        return _(
            "the game ID is cut short: a board of %(width)s × %(height)s takes %(expected)s hex "
            "digits, not %(found)s.",
            **figures,
        )
    return _(
        "the game ID is too long: a board of %(width)s × %(height)s takes %(expected)s hex "
        "digits, not %(found)s.",
        **figures,
    )


def _digit_count(grid: Grid) -> int:
    return (grid.area + 3) // 4


def _halves(bitmap: bytes) -> tuple[bytes, bytes]:
    return bitmap[: len(bitmap) // 2], bitmap[len(bitmap) // 2 :]


def _trimmed(bitmap: bytes, grid: Grid) -> bytes:
    """Zeroes the bits of the last byte that lie past the last cell."""
    spare = -grid.area % 8
    return bitmap[:-1] + bytes([bitmap[-1] >> spare << spare])


def _xor(half: bytes, seed: bytes) -> bytes:
    """One round of the SHA-1 mask with which Mines obscures a layout."""
    stream = b"".join(
        hashlib.sha1(b"%b%d" % (seed, block), usedforsecurity=False).digest()
        for block in range(len(half) // 20 + 1)
    )
    return bytes(byte ^ mask for byte, mask in zip(half, stream, strict=False))
