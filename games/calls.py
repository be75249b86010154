"""The call: when something that a player has joined starts, every page leads them to the board.

A feature app takes part by registering a `Caller`, which answers from that app's own rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django_stubs_ext import StrOrPromise

from games.players import Player


@dataclass(frozen=True, slots=True)
class Call:
    starts_at: datetime
    link: str  # the path of the board, or of a page that leads to it


@dataclass(frozen=True, slots=True)
class Joined:
    """One thing that one player has joined."""

    topic: str  # the same for all who joined it, such as "app:id". It has no spaces
    title: StrOrPromise = field(compare=False)  # lazy, as one read serves every language
    link: str
    call: Call | None = None
    version: int = field(default=0, compare=False)  # the topic's, read no later than the call


class Caller(ABC):
    """Each method is asked about many at once, and should take a fixed number of queries."""

    @abstractmethod
    def joined(self, players: Collection[Player]) -> Iterable[tuple[Player, Joined]]:
        """Every page asks this. For those who have joined nothing it should be one cheap query."""

    @abstractmethod
    def versions(self, topics: Collection[str]) -> Mapping[str, int]:
        """For its own among these topics, a number that changes whenever a call begins.

        Each worker asks several times a second, and reads `joined` again where one has changed.
        Any other change is found within a few seconds.
        """


CALLERS: list[Caller] = []


def register(caller: type[Caller]) -> type[Caller]:
    CALLERS.append(caller())
    return caller
