"""A game saved by Tatham's Mines: `KEY:length:value` lines, two of which make a game ID."""

import re

from games.engine.layout import Layout
from games.formats.errors import FormatError, quoted
from games.formats.headers import Header, key_of, value_of
from games.formats.lines import Line
from games.formats.tatham import read_tatham, resembles_tatham
from games.phrases import gettext as _

_SIZE = re.compile(r"([0-9]{1,9})x([0-9]{1,9})(?:n([0-9]{1,9}))?", re.IGNORECASE)


def resembles_tatham_save(lines: list[Line]) -> bool:
    return any(key_of(line) == "savefile" and "tatham" in line.text.lower() for line in lines)


def read_tatham_save(lines: list[Line]) -> tuple[Layout, int | None]:
    """The layout and the start cell. The saved moves are ignored."""
    header = Header("Tatham", lines)
    game = _value(header.required_line("GAME"))
    if game.lower() != "mines":
        raise FormatError(_("This is a saved game of %(text)s, not of Mines.", text=quoted(game)))
    # PARAMS is for the next game, which the player may have chosen already.
    size = _size(header.line("CPARAMS") or header.required_line("PARAMS"))
    boards: list[tuple[Layout, int | None]] = []
    for line in filter(None, [header.required_line("DESC"), header.line("PRIVDESC")]):
        description = _value(line)
        if description.lower().startswith("r"):  # only a random seed
            continue
        game_id = [Line(line.number, f"{size}:{description}")]
        board = read_tatham(game_id) if resembles_tatham(game_id) else None
        if board is None or (boards and board[0] != boards[0][0]):  # both hold the same mines
            raise line.error(_("the saved game's layout is damaged."))
        boards.append(board)
    if not boards:
        raise FormatError(
            _("This game was saved before its first click, so its mines are not laid yet.")
        )
    return boards[0]


def _value(line: Line) -> str:
    length, _colon, value = value_of(line).partition(":")
    if length != str(len(value)):
        raise line.error(_("this is not as long as it says, so it is damaged or cut short."))
    return value


def _size(line: Line) -> str:
    found = _SIZE.match(_value(line))
    if not found:
        raise line.error(_("the saved game's size is damaged."))
    width, height, mine_count = found.groups()
    # For a game that began from an ID with no count, Mines writes a tenth of the cells.
    is_made_up = mine_count and int(mine_count) == int(width) * int(height) // 10
    return f"{width}x{height}" if is_made_up else found[0]
