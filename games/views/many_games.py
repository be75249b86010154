"""Giving up or deleting many unfinished games at once."""

import re

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from games.models.ids import ID_PATTERN
from games.selectors.games import leftovers, unfinished_games
from games.services import leaving, saves
from games.views.common import go_to, player_of, private
from minesweeper_site.common.refusals import RefusedError

MOST_AT_ONCE = 200


@private
@require_http_methods(["GET", "HEAD", "POST"])
def give_up_many(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _confirmation(request, "games/give_up_many.html")
    count = leaving.give_up_games(player_of(request), _chosen_ids(request.POST))
    text = ngettext("%(count)s game is given up.", "%(count)s games are given up.", count)
    return _back_to_load(request, text, count)


@private
@require_http_methods(["GET", "HEAD", "POST"])
def delete_many(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _confirmation(request, "games/delete_many.html")
    count = saves.delete_games(player_of(request), _chosen_ids(request.POST))
    text = ngettext("%(count)s game is deleted.", "%(count)s games are deleted.", count)
    return _back_to_load(request, text, count)


def _chosen_ids(fields: QueryDict) -> list[str]:
    ids = list(dict.fromkeys(fields.getlist("game")))
    if len(ids) > MOST_AT_ONCE:
        raise RefusedError(_("Choose at most %(most)s games at a time.") % {"most": MOST_AT_ONCE})
    return [each for each in ids if re.fullmatch(ID_PATTERN, each)]


def _confirmation(request: HttpRequest, template: str) -> HttpResponse:
    """The form lists each game's ID, so a game begun after it was rendered is never affected."""
    player = player_of(request)
    chosen = Q(public_id__in=_chosen_ids(request.GET))
    games = unfinished_games(player).filter(
        chosen | leftovers() if "all" in request.GET else chosen
    )
    if not (found := list(games[:MOST_AT_ONCE])):
        messages.warning(request, _("Tick at least one game first."))
        return go_to(request, "load")
    return render(request, template, {"games": found})


def _back_to_load(request: HttpRequest, text: str, count: int) -> HttpResponse:
    if count:  # the second request of a double click finds nothing left to do
        messages.success(request, text % {"count": count})
    return go_to(request, "load")
