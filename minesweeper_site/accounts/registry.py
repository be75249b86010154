"""The one list of all that the site keeps about a player.

Each app that stores anything of a player has a module `player_data`, with one subclass of
`PlayerData`. Signing in, renaming, deleting, downloading, pruning and voiding walk those parts in
one order: feature apps, then the games that they point at, then the account. Rows are locked in
that order too, so that two such jobs cannot deadlock.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum
from typing import ClassVar

from django.db.models import Model, Q

from minesweeper_site.accounts.models import User


class Order(IntEnum):
    FEATURE = 1
    GAMES = 2
    ACCOUNT = 3


class EncodedRow(str):
    """A row of the download that is JSON already."""


Section = dict[str, object] | Iterable[object]  # one object, or rows that are read as they are sent


class PlayerData:
    """One app's part. It overrides the methods that concern it."""

    order: ClassVar[Order] = Order.FEATURE
    models: ClassVar[tuple[type[Model], ...]]  # all that refer to a player, directly or not

    def claim(self, guest_key: str, user: User) -> Iterable[str]:
        """Make a guest's things the account's. Returns warnings for the player.

        All parts do this in one transaction, during which neither player can add anything.
        """
        return ()

    def after_claim(self, user: User) -> None:
        """Tidy up whatever would have taken too long in that transaction."""

    def rename(self, user: User, old_name: str) -> None:
        """Bring copies of the account's name up to date."""

    def erase(self, user: User) -> None:
        """Remove what is the account's, and its name from what must stay.

        The account can add nothing by now. Use short transactions, and expect to be called again
        if the deletion is cut off.
        """

    def export(self, user: User) -> Mapping[str, Section]:
        """The sections of the account's download."""
        return {}

    def recent_guest(self) -> Q:
        """Whether the outer query's `guest_key` has a cookie that this app may have kept alive."""
        return Q()

    def prune(self) -> Iterable[str]:
        """Remove what is stale. Returns lines for the command's report."""
        return ()

    def void(self, game_ids: Collection[int]) -> None:
        """Take these games' results off this app's tables. All parts do this in one transaction."""


_PARTS: list[PlayerData] = []


def register(part: type[PlayerData]) -> type[PlayerData]:
    _PARTS.append(part())
    _PARTS.sort(key=lambda each: each.order)
    return part


def registered_models() -> set[type[Model]]:
    return {model for part in _PARTS for model in part.models}


def claim(guest_key: str, user: User) -> list[str]:
    return [warning for part in _PARTS for warning in part.claim(guest_key, user)]


def after_claim(user: User) -> None:
    for part in _PARTS:
        part.after_claim(user)


def rename(user: User, old_name: str) -> None:
    for part in _PARTS:
        part.rename(user, old_name)


def erase(user: User) -> None:
    for part in _PARTS:
        part.erase(user)


def export(user: User) -> Iterator[tuple[str, Section]]:
    """Yield every section of the download, in reverse order so that the account comes first."""
    for part in reversed(_PARTS):
        yield from part.export(user).items()


def recent_guest() -> Q:
    """For `exclude`, on rows with a `guest_key`: a guest who is alive in one app is so in all."""
    return Q(*(part.recent_guest() for part in _PARTS), _connector=Q.OR)


def prune() -> list[str]:
    return [line for part in _PARTS for line in part.prune()]


def void(game_ids: Collection[int]) -> None:
    for part in _PARTS:
        part.void(game_ids)
