"""Places and points, for any table of players."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import TypeVar

T = TypeVar("T")


def with_places(
    items: Iterable[T], merit: Callable[[T], tuple[int, ...]]
) -> Iterator[tuple[int, T]]:
    """Lowest `merit` first. Equals share a place, and the places that they fill are skipped."""
    places: dict[tuple[int, ...], int] = {}
    in_order = sorted(((merit(item), item) for item in items), key=itemgetter(0))
    for position, (rating, item) in enumerate(in_order, 1):
        yield places.setdefault(rating, position), item


def points_for(place: int, player_count: int) -> int:
    """As many as there are players at or below that place."""
    return player_count - place + 1
