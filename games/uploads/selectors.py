"""A player's uploaded games, and the figures in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import QuerySet

from games.engine.figures import percentage
from games.models import Board, Game, GameQuerySet, Status
from games.players import Player
from games.selectors.games import listed_games
from games.uploads.models import Upload
from games.uploads.modes import Uploaded
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

_MOST_SHAPES = 8


def uploaded_games(
    player: Player,
    *,
    status: str = "",
    size: str = "",
    format: str = "",
    since: date | None = None,
    until: date | None = None,
) -> GameQuerySet:
    filters = {
        "status": status,
        "size": size,
        "upload__format": format,
        "ended_at__date__gte": since,
        "ended_at__date__lte": until,
        "upload__is_dated": bool(since or until),
    }
    games = listed_games(player).filter(Uploaded.games()).select_related("upload")
    return games.filter(**{name: value for name, value in filters.items() if value})


class Win(NamedTuple):
    public_id: str
    day: date | None
    elapsed_ms: int
    bbbv_per_second: float
    efficiency: int


@dataclass(frozen=True, slots=True)
class Shape:
    """The wins on boards of one width, height and number of mines, oldest first."""

    board: Board
    wins: list[Win]

    @property
    def fastest(self) -> Win:
        return min(self.wins, key=lambda win: win.elapsed_ms)

    @property
    def best_pace(self) -> Win:
        return max(self.wins, key=lambda win: win.bbbv_per_second)

    @property
    def most_efficient(self) -> Win:
        return max(self.wins, key=lambda win: win.efficiency)


def shapes_won(games: GameQuerySet) -> list[Shape]:
    """The most often won first. A win with help, or with one click, says nothing of skill."""
    return _shapes(_wins_among(games))


def shapes_won_by(player: Player, *, only_public: bool) -> list[Shape]:
    return _shapes(_wins_of(player.key, only_public))


@compiled
def _wins_of(owner: str, only_public: bool) -> QuerySet[Game, Any]:
    """Found by the uploads' own index, because a player can have far more games than uploads."""
    games = Game.objects.filter(upload__owner=owner).kept()
    return _wins_among(games.filter(is_public=True) if only_public else games)


def _wins_among(games: GameQuerySet) -> QuerySet[Game, Any]:
    wins = games.filter(status=Status.WON, upload__is_aided=False, elapsed_ms__gt=0)
    return wins.order_by("ended_at", "pk").values_list(
        *("public_id", "ended_at", "upload__is_dated", "elapsed_ms", "bbbv", "clicks"),
        *("board__width", "board__height", "board__mine_count"),
    )


def _shapes(rows: Iterable[Any]) -> list[Shape]:
    by_shape: dict[tuple[int, ...], list[Win]] = defaultdict(list)
    for public_id, ended_at, is_dated, ms, bbbv, clicks, *shape in rows:
        day, efficiency = ended_at.date() if is_dated else None, int(percentage(bbbv / clicks))
        by_shape[tuple(shape)].append(Win(public_id, day, ms, 1000 * bbbv / ms, efficiency))
    shapes = [
        Shape(Board(width=width, height=height, mine_count=mine_count), found)
        for (width, height, mine_count), found in by_shape.items()
    ]
    return sorted(shapes, key=lambda shape: (-len(shape.wins), -shape.board.safe_count))[
        :_MOST_SHAPES
    ]


def uploads_for_download(user: User) -> Iterator[dict[str, Any]]:
    uploads = Upload.objects.filter(game__user=user).order_by("pk")
    for row in uploads.values_list("game__public_id", "format", "is_dated", "is_aided"):
        yield dict(zip(("game", "format", "dated", "aided"), row, strict=True))
