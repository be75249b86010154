"""A player's ended games, filtered and sorted."""

from collections.abc import Iterator, Sequence

from django.db.models import Case, Expression, F, FloatField, QuerySet, When
from django.db.models.functions import Cast, NullIf

from games import access
from games.models import Game, GameQuerySet
from games.modes import Occasion, mode_of, played_here
from games.players import Player
from games.selectors.games import in_pieces, listed_games
from minesweeper_site.common.compiled import CompiledQuery, compiled

NEWEST_FIRST = "-ended"

_COLUMNS = {"ended": "ended_at", "time": "elapsed_ms"}
_DIVISORS_OF_3BV = {"pace": "elapsed_ms", "efficiency": "clicks"}
_GAMES_AT_A_TIME = 500


def ended_games(player: Player, sort: str = "", **filters: str) -> CompiledQuery[Game]:
    chosen = {name: value for name, value in filters.items() if value}
    # A sealed game must sort as unknown, or its position would give away its 3BV.
    sealed = access.sealed_games_of(player) if sort.removeprefix("-") in _DIVISORS_OF_3BV else ()
    return _ended_games(player, sealed, sort=sort, **chosen)


@compiled
def _ended_games(
    player: Player, sealed: tuple[int, ...], *, sort: str, **filters: str
) -> GameQuerySet:
    return in_order(listed_games(player).ended().filter(played_here(), **filters), sort, sealed)


def in_order(games: GameQuerySet, sort: str, sealed: tuple[int, ...] = ()) -> GameQuerySet:
    """`sort` names a figure, with a minus in front for the highest first."""
    sort = sort or NEWEST_FIRST
    name, is_descending = sort.removeprefix("-"), sort.startswith("-")
    if name in _COLUMNS:
        order = sort.replace(name, _COLUMNS[name])
        return games.prefetch_related("user").order_by(order, "-pk" if is_descending else "pk")
    figure = _per(_DIVISORS_OF_3BV[name], sealed)
    by_figure = (figure.desc if is_descending else figure.asc)(nulls_last=True)
    return games.prefetch_related("user").order_by(by_figure, "-pk")


def _per(divisor: str, sealed: tuple[int, ...]) -> Expression:
    ratio = Cast("solved_bbbv", FloatField()) / NullIf(F(divisor), 0)
    return Case(When(pk__in=sealed, then=None), default=ratio, output_field=FloatField())


def history_in_pieces(games: QuerySet[Game]) -> Iterator[list[Game]]:
    return in_pieces(games, Game.objects.kept().select_related("board"), _GAMES_AT_A_TIME)


def with_occasions(games: Sequence[Game]) -> list[tuple[Game, Occasion | None]]:
    occasions: dict[int, Occasion] = {}
    for mode in {type(mode_of(game)) for game in games}:
        occasions |= mode.occasions([game for game in games if type(mode_of(game)) is mode])
    return [(game, occasions.get(game.pk)) for game in games]
