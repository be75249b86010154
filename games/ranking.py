"""Which wins are ranked, which enter the daily table, and why not."""

from django.conf import settings

from games.engine.sizes import PRESETS
from games.models import Game, Moderation, Origin, Status

_BY_ORIGIN: dict[str, str] = {
    Origin.IMPORT: "the board was imported",
    Origin.RETRY: "you have played these mines before",
    Origin.PRACTICE: "this is practice, which counts in no statistics",
    Origin.DAILY: "daily boards have a table of their own",
    Origin.CHALLENGE: "challenges have a table of their own",
}


def why_unranked(game: Game) -> str | None:
    """None for a ranked win, or during play for a game that could still be one."""
    if game.origin in _BY_ORIGIN:
        return _BY_ORIGIN[game.origin]
    if game.size not in PRESETS:
        return "only small, medium and expert are ranked"
    if reason := _why_not_clean(game):
        return reason
    least = PRESETS[game.size].min_ranked_bbbv
    if game.bbbv is not None and game.bbbv < least:
        return f"the board was too easy, with a 3BV under {least}"
    return None


def why_off_daily_table(game: Game) -> str | None:
    """The same for a game on a daily board."""
    day = game.board.day
    if game.created_at.date() != day:
        return "past boards are just for fun"
    if reason := _why_not_clean(game):
        return reason
    if not (game.ended_at.date() == day if game.ended_at else game.board.is_live_daily):
        return "the day ended first"
    if not game.daily_entry:
        return "it takes only a first attempt that began while signed in"
    return None


def _why_not_clean(game: Game) -> str | None:
    if game.moderation == Moderation.VOID:
        return "staff voided the result"
    if game.hits:
        return "a mine was hit"
    if game.hinted:
        return "a hint or the risk overlay was used"
    if game.current_clock.interrupted:
        return "the game was paused, or left for over 10 minutes"
    if game.has_ended and game.status != Status.WON:
        return "the game was given up"
    return None


def is_suspiciously_fast(game: Game) -> bool:
    return 1000 * (game.bbbv or 0) > settings.SPEED_LIMITS[game.size] * game.elapsed_ms
