"""Template tags for the rooms' pages, and for what rooms add to other pages."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.template import Context
from django.utils.safestring import SafeString

from games.drawing.scoreboard import BLANK_ROW, rows_html
from games.models import Game
from games.rooms import messages, records, selectors
from games.rooms.models import Room
from games.rooms.modes import InRoom
from games.rooms.views.common import live_context, script_words, viewer_in
from games.views.common import player_of

register = template.Library()
register.filter(messages.terms_key)
register.simple_tag(records.races_of)
register.simple_tag(records.place_text)
register.simple_tag(selectors.listed_rooms)


@register.simple_tag(takes_context=True)
def current_rooms(context: Context) -> Iterable[Room]:
    return selectors.current_rooms(player_of(context["request"]))


@register.simple_tag(takes_context=True)
def live_panel_for(context: Context, mode: InRoom) -> dict[str, Any] | None:
    """The context of the live panel beside a game. None for a game of an earlier round."""
    request, round = context["request"], mode.round
    if "live" in context:  # the waiting board has no round, so its view supplies the panel
        return dict(context["live"])
    viewer = round and viewer_in(round.room, player_of(request), "game")
    is_current = viewer and viewer.game_path == mode.game.get_absolute_url()
    return live_context(request, viewer) if viewer and is_current else None


@register.simple_tag
def blank_row() -> SafeString:
    return rows_html([BLANK_ROW])


@register.simple_tag
def place_of(game: Game) -> str:
    occasion = records.occasions_of([game]).get(game.pk)
    return occasion.result if occasion else ""


@register.filter
def with_room_words(words: dict[str, object]) -> dict[str, object]:
    return words | script_words()
