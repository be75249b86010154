"""Calling players to their boards.

When something that a player has joined starts, such as a room's round, every page of the site shows
them a banner that leads to their board. That banner is "the call".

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
    """Something that a player has joined, such as a room."""

    topic: str  # names it, as "app:id" with no spaces. The same for all who joined it
    title: StrOrPromise = field(compare=False)  # lazy, since all languages share one read
    link: str
    call: Call | None = None
    version: int = field(default=0, compare=False)  # the topic's. Read it before the call


class Caller(ABC):
    """Each method should take a fixed number of queries, however many it is asked about."""

    @abstractmethod
    def joined(self, players: Collection[Player]) -> Iterable[tuple[Player, Joined]]:
        """Every page calls this, so a player who has joined nothing should cost one cheap query."""

    @abstractmethod
    def versions(self, topics: Collection[str]) -> Mapping[str, int]:
        """For each of these topics that is this app's, a number that changes when a call begins.

        Each worker polls this several times a second, and calls `joined` for changed topics.
        Any other change is found within a few seconds.
        """


CALLERS: list[Caller] = []


def register(caller: type[Caller]) -> type[Caller]:
    CALLERS.append(caller())
    return caller


def joined_by(players: Collection[Player]) -> dict[str, list[Joined]]:
    """In all apps, by `Player.key`. Those who have joined nothing are left out."""
    found: dict[str, list[Joined]] = {}
    if known := [player for player in players if player.user_id or player.guest_key]:
        for caller in CALLERS:
            for player, joined in caller.joined(known):
                found.setdefault(player.key, []).append(joined)
    return found


def versions_of(topics: Collection[str]) -> dict[str, int]:
    return {topic: n for caller in CALLERS for topic, n in caller.versions(topics).items()}
