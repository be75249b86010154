"""What a socket can follow. A feature app adds its own kind to `SUBSCRIPTION_TYPES`."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from django.http import HttpRequest

from games.players import Player
from minesweeper_site.common.lanes import MAIN_LANE, Client

T = TypeVar("T")

Notify = Callable[[], None]  # a subscription calls this when it has news for its socket


class Subscription(Protocol):
    """One socket's interest in one thing, such as a game or a room."""

    async def answer(self, fields: Mapping[str, str]) -> str:
        """The reply to a message from the client."""

    async def news(self) -> str | None:
        """What the client has not been sent. However far behind it is, that is one message."""

    def leave(self) -> None:
        """The socket has closed, or no longer follows this."""


# By the field of a message that asks for one, such as `room`. Each is given that field's value.
SUBSCRIPTION_TYPES: dict[str, Callable[[HttpRequest, Player, str, Notify], Subscription]] = {}


async def run_in_thread(player: Player, work: Callable[..., T], *arguments: Any) -> T:
    """For a socket's use of the database. It takes turns with requests, as one of them would."""
    return await MAIN_LANE.run(Client(player.address, player.key), work, *arguments)
