"""What a socket can follow. A feature app adds its own subject, under the field that names one."""

from collections.abc import Callable, Mapping
from typing import Protocol

from django.http import HttpRequest

from games.players import Player

Notify = Callable[[], None]  # call it when there is news


class Subscription(Protocol):
    """One socket's interest in one game, or in one of another subject."""

    async def answer(self, fields: Mapping[str, str]) -> str: ...

    async def news(self) -> str | None:
        """What the client has not been told. However far behind it is, that is one message."""

    def leave(self) -> None: ...


# Each is given the value of its field, such as a game's ID.
SUBSCRIPTION_TYPES: dict[str, Callable[[HttpRequest, Player, str, Notify], Subscription]] = {}
