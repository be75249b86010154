"""What travels over the socket: JSON from the client, and HTML or JSON back."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.utils.html import escape
from django.utils.translation import gettext as _

from games.drawing.changes import Change, as_json
from games.drawing.patches import as_html
from games.live.subscriptions import SUBSCRIPTION_TYPES
from games.players import Player
from minesweeper_site.common.refusals import RefusedError, TooLargeError
from minesweeper_site.common.sockets import MAX_MESSAGE_BYTES

_FIELDS = {"game", "moves", "tab", "number", "after", "version", "stamp", "ages", "leave", "page"}

Fields = dict[str, str]

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def parse(data: str | bytes) -> dict[str, Any]:
    if len(data.encode() if isinstance(data, str) else data) > MAX_MESSAGE_BYTES:
        message = _("That message is over %(size)s kB, which is too large.")
        raise TooLargeError(message % {"size": MAX_MESSAGE_BYTES >> 10})
    try:
        sent = json.loads(data)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise RefusedError(_("Send each message as one JSON object."))
    return sent


def fields_of(message: dict[str, Any], names: Iterable[str] | None = None) -> Fields:
    """As text, like a form's, so that the socket and the routes share their readers."""
    if names is None:
        names = [name for name in message if name in _FIELDS or name in SUBSCRIPTION_TYPES]
    return {name: _text(name, message[name]) for name in names if message.get(name) is not None}


def labels_of(message: dict[str, Any]) -> Fields:
    """The fields that a refusal repeats. They are read even if another field is malformed."""
    names = ("game", "number", *SUBSCRIPTION_TYPES)
    return fields_of(message, [name for name in names if isinstance(message.get(name), str | int)])


def _text(name: str, value: object) -> str:
    if isinstance(value, str):
        # JSON can hold half of a surrogate pair, which cannot be stored or sent back.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, int):
        return str(value)
    if name == "ages" and isinstance(value, list):
        return ",".join(str(age) if isinstance(age, int) else "" for age in value)
    raise RefusedError(_("The field %(name)s must be text or a whole number.") % {"name": name})


class SocketClient(ABC):
    """Who is at the other end of a socket. Each subclass writes the format that they asked for."""

    def __init__(self, request: HttpRequest, player: Player, language: str) -> None:
        self.request, self.player, self.language = request, player, language

    @abstractmethod
    def draw(self, change: Change, since: int | None) -> str:
        """`since` is the version that the change starts from, if it holds only some cells."""

    @abstractmethod
    def refusal(self, refusal: RefusedError, fields: Fields) -> str: ...


class HtmlClient(SocketClient):
    def draw(self, change: Change, since: int | None) -> str:
        attributes = f' data-game="{change.game.public_id}"'
        if since is not None and change.known_cells is not None:
            attributes += f' data-since="{since}"'
        return as_html(self.request, self.player, change, attributes)

    def refusal(self, refusal: RefusedError, fields: Fields) -> str:
        attributes = "".join(
            f' data-{name.replace("_", "-")}="{escape(value)}"'
            for name, value in _details(refusal, fields).items()
        )
        return f"<p{attributes}>{escape(refusal)}</p>"


class JsonClient(SocketClient):
    def draw(self, change: Change, since: int | None) -> str:
        answer = as_json(change)
        if since is not None and change.known_cells is not None:
            answer["since"] = since
        return to_json(answer)

    def refusal(self, refusal: RefusedError, fields: Fields) -> str:
        details = _details(refusal, fields)
        if (number := details.pop("number", "")).isdecimal():
            details["number"] = int(number)
        return to_json({"game": None, **details, "error": str(refusal)})


CLIENTS: dict[str, type[SocketClient]] = {"html": HtmlClient, "json": JsonClient}


def _details(refusal: RefusedError, fields: Fields) -> dict[str, Any]:
    """They repeat the message's subject and `number`, so that a client can tell what failed."""
    details = {
        "refused": refusal.status,
        **{name: fields.get(name, "")[:36] for name in ("game", *SUBSCRIPTION_TYPES, "number")},
        "retry_after": refusal.retry_after,
        "event": refusal.event,
    }
    return {name: value for name, value in details.items() if value}
