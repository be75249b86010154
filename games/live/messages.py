"""What travels over the socket: JSON from the client, and HTML back."""

import json

from django.utils.html import escape
from django.utils.translation import gettext as _

from games.live.subscriptions import SUBSCRIPTION_TYPES
from games.views.patching import with_attributes
from minesweeper_site.common.refusals import RefusedError, TooLargeError
from minesweeper_site.common.sockets import MAX_MESSAGE_BYTES

_FIELDS = ("game", "moves", "tab", "number", "version", "stamp", "ages", "leave", "page")

Fields = dict[str, str]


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
    names = (*_FIELDS, *SUBSCRIPTION_TYPES)
    return {name: _text(name, sent[name]) for name in names if sent.get(name) is not None}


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
    label = f'data-game="{game}"' + ("" if since is None else f' data-since="{since}"')
    return with_attributes(patch, label)


def refusal_element(refusal: RefusedError, fields: Fields) -> str:
    """It repeats the subject and `number`, so that a client can tell what was refused."""
    data = {
        "refused": refusal.status,
        **{name: fields.get(name, "")[:36] for name in ("game", *SUBSCRIPTION_TYPES, "number")},
        "retry-after": refusal.retry_after,
        "event": refusal.event,
    }
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items() if value)
    return f"<p{attributes}>{escape(refusal)}</p>"
