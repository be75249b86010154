"""The call as HTML. A page, the socket and the route all carry the same message."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from games.calls import Joined


class DrawnCall(NamedTuple):
    topic: str
    title: str
    link: str
    key: str  # identifies the call, so that a browser acts on it only once
    ms_left: int

    @property
    def time_left(self) -> str:
        minutes, seconds = divmod(ceil(self.ms_left / 1000), 60)
        return f"{minutes}:{seconds:02}" if minutes else str(seconds)


def drawn_calls(joined: Sequence[Joined]) -> list[DrawnCall]:
    """The calls that are on, the latest to start first."""
    now, called = timezone.now(), [(each, each.call) for each in joined if each.call]
    return [
        DrawnCall(
            each.topic,
            str(each.title),
            call.link,
            key=f"{call.link} {call.starts_at.timestamp():.3f}",
            ms_left=max((call.starts_at - now) // timedelta(milliseconds=1), 0),
        )
        for each, call in sorted(called, key=lambda pair: pair[1].starts_at, reverse=True)
    ]


def call_message(joined: Sequence[Joined]) -> SafeString:
    context = {"topics": [each.topic for each in joined], "drawn": drawn_calls(joined)}
    return SafeString(render_to_string("games/partials/call.html#message", context).strip())
