"""Template tags that say how a game stands, and print its figures."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext as _

from games import access
from games.drawing import overlays, scoreboard, wins, words
from games.drawing.standing import standing_of
from games.engine.laying import OPENING_STARTS, Ruling, has_room_for_opening
from games.engine.sizes import PRESETS
from games.models import BoardKind, Game, Size, Status
from games.modes import mode_of
from minesweeper_site.accounts.models import User

register = template.Library()
register.filter(access.shown_figures)
register.filter(access.shows_mines)
register.filter(scoreboard.name_tag)
register.simple_tag(scoreboard.lines_html)
register.filter(standing_of)
register.filter(wins.margin)
register.filter(wins.table_address)
register.filter(words.duration)
register.filter(words.headline)
register.filter(words.level_label)
register.filter(words.outcome)
register.filter(words.result)
register.filter(words.rules_label)
register.filter(words.terms)
register.filter(words.win_rate)


@register.simple_tag
def usual_leaderboard(choice: dict[str, Any]) -> str:
    """The table for the game that the player last chose, so that their wins are on it."""
    size, kind = choice["size"], BoardKind.of(choice.get("start", ""))
    query = {"size": size} if size in PRESETS and size != Size.SMALL else {}
    if kind is not BoardKind.ORDINARY and size != Size.EVIL:
        query["start"] = kind.value
    return reverse("leaderboard", query=query)


@register.filter
def percent(risk: float) -> str:
    return f"{overlays.whole_percent(risk)}%"


@register.filter
def clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes}:{seconds:02}"


@register.filter
def bbbv_per_second(game: Game) -> float | None:
    figures = access.shown_figures(game)
    return figures.bbbv_per_second if figures else None


@register.filter
def solved_bbbv(game: Game) -> str:
    """Such as 12/30, or just 30 once all of it is solved."""
    figures = access.shown_figures(game)
    if figures is None:
        return "–"
    solved, whole = figures.solved_bbbv, figures.bbbv
    return str(whole) if solved == whole else f"{solved}/{whole}"


@register.filter
def efficiency(game: Game) -> str:
    figures = access.shown_figures(game)
    return f"{figures.efficiency}%" if figures else "–"


@register.filter
def hit_in_tangle(game: Game) -> bool:
    return any(ruling == Ruling.TANGLED for _number, ruling in game.rulings)


@register.filter
def public_name(user: User | None) -> str:
    if user is None:
        return _("A guest")
    return user.username if user.is_public else _("A private player")


@register.inclusion_tag("games/partials/standing.html")
def standing(game: Game) -> dict[str, Any]:
    return {
        "game": game,
        "standing": standing_of(game),
        "had_no_opening": _had_no_opening(game),
        "offers_why": game.hits and game.status == Status.PLAYING and not mode_of(game).why_no_help,
    }


def _had_no_opening(game: Game) -> bool:
    board = game.board
    return (
        board.start in OPENING_STARTS
        and game.first_cell is not None
        and game.first_cell == board.start_cell
        and not has_room_for_opening(board.grid, board.mine_count, game.first_cell)
    )
