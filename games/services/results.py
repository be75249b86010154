"""Ending a game, and staff's say over its result."""

from django.db import transaction
from django.utils import timezone

from games import ranking
from games.engine.figures import bbbv
from games.models import Game, Moderation, Origin, Status
from games.services import stats


def end_game(game: Game, status: Status) -> None:
    """Settle and save a locked game, and count it in the same transaction."""
    if game.user_id:
        stats.lock_record(game.user_id)  # before the time is read, so results count in time order
    game.status, game.ended_at = status, timezone.now()
    game.clock = game.clock.stopped()
    game.winning_seconds = game.elapsed_ms // 1000 if status == Status.WON else None
    game.shows_risks = False
    game.bbbv, game.solved_bbbv = bbbv(game.board.secret_layout(), game.cells)
    game.counted_on = None if game.origin == Origin.PRACTICE else game.ended_at.date()
    game.ranked = ranking.why_unranked(game) is None
    game.daily_entry = game.daily_entry and ranking.why_off_daily_table(game) is None
    if (game.ranked or game.daily_entry) and ranking.is_suspiciously_fast(game):
        game.moderation = Moderation.HELD
    game.save()
    stats.count_result(game)


def pass_result(game_id: int) -> bool:
    """Let a held result onto the tables. Returns whether it was held."""
    with transaction.atomic():
        game = Game.objects.select_for_update().get(pk=game_id)
        if game.moderation != Moderation.HELD:
            return False
        _moderate(game, Moderation.PASSED)
    return True


def void_result(game_id: int) -> bool:
    """Strike a result from every figure and table. Returns whether there was one to strike."""
    with transaction.atomic():
        game = Game.objects.select_for_update().get(pk=game_id)
        if game.counted_on is None:
            return False
        game.counted_on, game.ranked, game.daily_entry = None, False, False
        _moderate(game, Moderation.VOID)
    return True


def _moderate(game: Game, moderation: Moderation) -> None:
    game.moderation = moderation
    game.version += 1
    game.save()
    if game.user_id:
        stats.rebuild(game.user_id)
