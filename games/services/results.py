"""Ending games, and passing or voiding their results."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.days import day_of
from games.engine.figures import bbbv
from games.models import Game, GameQuerySet, Moderation, Status
from games.modes import mode_of
from games.selectors.spoilers import spoilt
from games.services import stats
from minesweeper_site.accounts import registry
from minesweeper_site.common import prepared

# All that ending a game saves. A caller may set the last three first.
_RESULT_FIELDS = (
    "status",
    "ended_at",
    "elapsed_ms",
    "running_since",
    "interrupted",
    "winning_seconds",
    "shows_risks",
    "bbbv",
    "solved_bbbv",
    "first_attempt",
    "counted_on",
    "ranked",
    "daily_entry",
    "moderation",
    "too_lucky",
    "version",
    "updated_at",
)


def end_game(game: Game, status: Status, now: datetime | None = None) -> None:
    end_games({game: status}, now)


def end_games(statuses: Mapping[Game, Status], now: datetime | None = None) -> None:
    """Save the results of locked games, and add them to their players' statistics.

    Call it inside a transaction. It takes the same few queries for any number of games.
    """
    games = list(statuses)
    stats.lock_records(game.user_id for game in games if game.user_id)
    now = now or timezone.now()  # read under the lock, so that results are counted in order
    for game, status in statuses.items():
        _set_result(game, status, now)
    prepared.bulk_update(games, _RESULT_FIELDS)
    stats.count_results(games)


def _set_result(game: Game, status: Status, now: datetime) -> None:
    game.status, game.ended_at = status, now
    game.clock = game.clock.stopped()
    game.winning_seconds = game.elapsed_ms // 1000 if status == Status.WON else None
    game.shows_risks = False
    game.bbbv, game.solved_bbbv = bbbv(game.board.secret_layout(), game.cells)
    if game.challenge_id and game.first_attempt:
        game.first_attempt = not Game.objects.filter(spoilt(), pk=game.pk).exists()
    mode = mode_of(game, now)
    game.counted_on = day_of(now) if mode.counts_in_record else None
    game.ranked = mode.is_ranked
    game.daily_entry = game.daily_entry and mode.has_place
    is_implausible = mode.is_timed and (game.too_lucky or _is_too_fast(game))
    if is_implausible or (game.scouted_at and mode.plays_for_any_table):
        game.moderation = Moderation.HELD


def _is_too_fast(game: Game) -> bool:
    return 1000 * (game.bbbv or 0) > settings.SPEED_LIMITS[game.size] * game.elapsed_ms


@transaction.atomic
def pass_result(*game_ids: int) -> list[int]:
    """Let held results onto the tables. Returns the ids of those that were held."""
    return _moderate(Game.objects.filter(pk__in=game_ids).held(), moderation=Moderation.PASSED)


@transaction.atomic
def void_result(*game_ids: int) -> list[int]:
    """Strike results from every app's figures and tables. Returns the ids of those that counted."""
    counted = Game.objects.filter(pk__in=game_ids).counted().values_list("pk", flat=True)
    if found := list(counted):
        registry.void(found)
    return found


def strike_results(game_ids: Collection[int]) -> None:
    """The part of `void_result` that concerns the games and their players' statistics."""
    off_the_tables = {"counted_on": None, "ranked": False, "daily_entry": False}
    _moderate(Game.objects.filter(pk__in=game_ids), moderation=Moderation.VOID, **off_the_tables)


def _moderate(games: GameQuerySet, **changes: object) -> list[int]:
    owners = dict(games.select_for_update().order_by("pk").values_list("pk", "user"))
    Game.objects.filter(pk__in=owners).update(version=F("version") + 1, **changes)
    for user_id in sorted(set(filter(None, owners.values()))):
        stats.rebuild(user_id)
    return list(owners)
