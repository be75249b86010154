"""Ending games, and passing or voiding their results."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.days import day_of
from games.engine.figures import bbbv
from games.models import Game, Moderation, Status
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


def pass_result(game_id: int) -> bool:
    """Let a held result onto the tables. Returns whether it was held."""
    with transaction.atomic():
        game = Game.objects.select_for_update().filter(pk=game_id).held().first()
        if game is None:
            return False
        _moderate(game, Moderation.PASSED)
    return True


def void_result(game_id: int) -> bool:
    """Strike a result from every app's figures and tables. Returns whether there was one."""
    with suppress(Game.DoesNotExist), transaction.atomic():  # it may go with its account
        if Game.objects.get(pk=game_id).is_counted:
            registry.void(game_id)
            return True
    return False


def strike_result(game_id: int) -> None:
    """The part of `void_result` that concerns the game itself and its player's statistics."""
    game = Game.objects.select_for_update().get(pk=game_id)
    game.counted_on, game.ranked, game.daily_entry = None, False, False
    _moderate(game, Moderation.VOID)


def _moderate(game: Game, moderation: Moderation) -> None:
    game.moderation = moderation
    game.version += 1
    game.save()
    if game.user_id:
        stats.rebuild(game.user_id)
