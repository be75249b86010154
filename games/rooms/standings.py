"""From the games of a round to each player's figures, place and points. It uses no database."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from operator import itemgetter
from typing import NamedTuple, TypeVar

from games.authors import Picture, author_of
from games.engine.position import HIT, MARKED, NUMBERS
from games.models import Status

T = TypeVar("T")


class Progress(NamedTuple):
    """The fields of a game that the standings read."""

    id: int
    status: str
    revealed: int
    marks: int
    hits: int
    move_count: int
    elapsed_ms: int
    interrupted: bool
    ended_at: datetime | None

    def ms_since(self, starts_at: datetime) -> int:
        """A game's own clock skips a long gap between moves, which the round's clock does not."""
        if self.interrupted and self.ended_at:
            return (self.ended_at - starts_at) // timedelta(milliseconds=1)
        return self.elapsed_ms


class Result(NamedTuple):
    """The fields of an `Entry`."""

    status: str
    revealed: int
    marks: int
    hits: int
    elapsed_ms: int
    place: int | None = None
    points: int = 0


def with_places(
    items: Iterable[T], merit: Callable[[T], tuple[int, ...]]
) -> Iterator[tuple[int, T]]:
    """Lowest `merit` first. Equals share a place, and the places that they fill are skipped."""
    places: dict[tuple[int, ...], int] = {}
    in_order = sorted(((merit(item), item) for item in items), key=itemgetter(0))
    for position, (rating, item) in enumerate(in_order, 1):
        yield places.setdefault(rating, position), item


def race_result(game: Progress, starts_at: datetime) -> Result:
    """With no place yet, and the one point that any player who has moved is sure of."""
    has_moved = game.move_count > 1  # the first is the opening
    figures = (game.revealed, game.marks, game.hits, game.ms_since(starts_at))
    return Result(game.status, *figures, points=int(has_moved))


def ranked(results: Mapping[int, Result]) -> dict[int, Result]:
    """A race's results by the members' numbers, in order and with their places worked out anew."""
    won = Status.WON.value

    def merit(number: int) -> tuple[int, ...]:
        result = results[number]
        if result.status == won:
            return 0, result.hits, result.elapsed_ms
        return 1, -result.revealed, result.hits

    placed = {}
    for place, number in with_places(results, merit):
        points = len(results) - place + 1 if results[number].points else 0
        placed[number] = results[number]._replace(place=place, points=points)
    return placed


def co_op_results(
    numbers: Iterable[int], game: Progress, picture: Picture, starts_at: datetime
) -> dict[int, Result]:
    """What each member did on the one board, with those who revealed most first."""
    done: Counter[tuple[int, str]] = Counter()
    for (sign, cell), count in Counter(
        zip(picture.authors or "", picture.cells, strict=True)
    ).items():
        done[author_of(sign), "revealed" if cell in NUMBERS else cell] += count
    ms = game.ms_since(starts_at)
    return {
        number: Result(
            game.status, done[number, "revealed"], done[number, MARKED], done[number, HIT], ms
        )
        for number in sorted(numbers, key=lambda number: -done[number, "revealed"])
    }
