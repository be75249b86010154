"""Figures and results, as people read them."""

from django.utils.formats import get_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.engine.laying import Logic
from games.engine.rules import RuleSet
from games.models import Challenge, Game, PlayerStats, Status
from games.models.board import LOGIC_CHOICES
from games.models.game import RULE_CHOICES
from games.modes import mode_of


def duration(milliseconds: int) -> str:
    minutes, hundredths = divmod(milliseconds // 10, 6000)
    seconds = f"{hundredths / 100:.2f}".replace(".", get_format("DECIMAL_SEPARATOR"))
    return f"{minutes}:{seconds:0>5}" if minutes else _("%(seconds)s s") % {"seconds": seconds}


def win_rate(stats: PlayerStats) -> str:
    return "–" if stats.win_rate is None else f"{stats.win_rate}%"


def rules_label(rules: str, health: int) -> str:
    if rules == RuleSet.HEALTH:
        return ngettext("%(count)s health", "%(count)s health", health) % {"count": health}
    return str(dict(RULE_CHOICES)[rules])


def terms(game: Game | Challenge) -> str:
    board = game.board
    parts = [str(board), rules_label(game.rules, game.full_health)]
    # A solo game's title says that it is fair, but a shared one goes by its room's name.
    if isinstance(game, Game) and (game.is_strict or (game.is_fair and game.is_shared)):
        parts.append(board.get_start_display())
    if board.logic != Logic.ANY:
        parts.append(level_label(board.logic))
    return " · ".join(parts)


def level_label(logic: str) -> str:
    return _("Logic: %(level)s") % {"level": dict(LOGIC_CHOICES)[logic]}


def result(game: Game) -> str:
    """The result in a word or two, such as "Won"."""
    if game.is_voided:
        return _("Voided")
    if game.status == Status.WON:
        return mode_of(game).won_label
    is_given_up = game.status == Status.GIVEN_UP
    return mode_of(game).given_up_label if is_given_up else game.get_status_display()


def outcome(game: Game) -> str:
    """The result as a sentence, addressed to the game's player."""
    if game.is_voided:
        return _("Your result was voided")
    if game.status == Status.WON:
        return mode_of(game).win_message % {"time": duration(game.elapsed_ms)}
    is_lost = game.status == Status.LOST
    return _("Mine hit, game lost") if is_lost else mode_of(game).given_up_message


def headline(game: Game) -> str:
    """The heading of the result panel. A win's time is in bold."""
    if game.is_voided or game.status == Status.GIVEN_UP:
        return result(game)
    if game.status == Status.LOST:
        return _("You lost")
    time = format_html("<b>{}</b>", duration(game.elapsed_ms))
    return SafeString(escape(mode_of(game).win_message) % {"time": time})


def daily_result(game: Game, streak: int) -> str:
    """The text to copy and share after a daily board. It gives away no cell."""
    values = {
        "day": game.board.day,
        "time": duration(game.elapsed_ms),
        "progress": game.progress,
        "hearts": "♥" * game.health + "♡" * (game.full_health - game.health),
        "count": streak,
    }
    if game.status != Status.WON:
        return _("Minesweeper daily %(day)s: %(progress)s%% cleared %(hearts)s") % values
    if streak < 2:
        return _("Minesweeper daily %(day)s: cleared in %(time)s %(hearts)s") % values
    text = ngettext(
        "Minesweeper daily %(day)s: cleared in %(time)s %(hearts)s, %(count)s-day streak",
        "Minesweeper daily %(day)s: cleared in %(time)s %(hearts)s, %(count)s-day streak",
        streak,
    )
    return text % values
