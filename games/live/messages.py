"""What travels over the socket: JSON from the client, and HTML back."""

import json
import re
from typing import NamedTuple

from django.utils.html import escape
from django.utils.translation import gettext as _

from games import access
from games.models.ids import ID_PATTERN
from games.services.step import Batch
from games.views.move_fields import batch_of, whole_number
from minesweeper_site.common.refusals import RefusedError, TooLargeError
from minesweeper_site.common.sockets import MAX_MESSAGE_BYTES

_FIELDS = ("game", "moves", "tab", "number", "version", "ages", "leave")
_ID = re.compile(ID_PATTERN)
_PATCH_START = '<div id="game"'

Fields = dict[str, str]


class Message(NamedTuple):
    game: str
    version: int | None
    batch: Batch | None  # None asks to follow the game

    @classmethod
    def of(cls, fields: Fields) -> "Message":
        if not fields.get("game"):
            raise RefusedError(_("Name the game by its ID, in the field game."))
        if not _ID.fullmatch(fields["game"]):
            raise access.no_such_game()
        batch = batch_of(fields, fields["moves"]) if "moves" in fields else None
        return cls(fields["game"], whole_number(fields, "version"), batch)


def read_fields(data: str | bytes) -> Fields:
    """As text, like a form's, so that one reader serves the socket and `POST moves/`."""
    if len(data.encode() if isinstance(data, str) else data) > MAX_MESSAGE_BYTES:
        message = _("That message is over %(size)s kB, which is too large.")
        raise TooLargeError(message % {"size": MAX_MESSAGE_BYTES >> 10})
    try:
        sent = json.loads(data)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise RefusedError(_("Send each message as one JSON object."))
    return {name: _text(name, sent[name]) for name in _FIELDS if sent.get(name) is not None}


def _text(name: str, value: object) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half a character
    if isinstance(value, int):
        return str(value)
    if name == "ages" and isinstance(value, list):
        return ",".join(str(age) if isinstance(age, int) else "" for age in value)
    raise RefusedError(_("The field %(name)s must be text or a whole number.") % {"name": name})


def labelled(patch: str, game: str, since: int | None = None) -> str:
    """Says which game a patch is for and, unless it holds every cell, which version it changes."""
    label = f' data-game="{game}"' + ("" if since is None else f' data-since="{since}"')
    return patch.replace(_PATCH_START, _PATCH_START + label, 1)


def refusal_element(refusal: RefusedError, fields: Fields) -> str:
    """It repeats `game` and `number`, so that a client can tell what was refused."""
    data = {
        "refused": refusal.status,
        "game": fields.get("game", "")[:36],
        "number": fields.get("number", "")[:36],
        "retry-after": refusal.retry_after,
        "event": refusal.event,
    }
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items() if value)
    return f"<p{attributes}>{escape(refusal)}</p>"
