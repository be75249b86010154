"""Asks before showing a replay that would give away the mines of an unplayed challenge."""

from functools import wraps

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from games.access import SpoilerError
from games.selectors.tables import unfinished_attempt
from games.views.common import P, View, player_of


def asks_before_spoiling(view: View[P, HttpResponseBase]) -> View[P, HttpResponseBase]:
    @wraps(view)
    def asking(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except SpoilerError as spoiler:
            attempt = unfinished_attempt(spoiler.challenge, player_of(request))
            context = {"challenge": spoiler.challenge, "unfinished": attempt}
            return render(request, "games/spoiler.html", context)

    return asking
