"""Places and points, for any table of players."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import TypeVar

T = TypeVar("T")


def with_places(
    items: Iterable[T], sort_key: Callable[[T], tuple[int, ...]]
) -> Iterator[tuple[int, T]]:
    """Lowest `sort_key` first. Equals share a place, and the next is skipped: 1, 1, 3."""
    places: dict[tuple[int, ...], int] = {}
    in_order = sorted(((sort_key(item), item) for item in items), key=itemgetter(0))
    for position, (key, item) in enumerate(in_order, 1):
        yield places.setdefault(key, position), item


def points_for(place: int, player_count: int) -> int:
    """As many as there are players at or below that place."""
    return player_count - place + 1
