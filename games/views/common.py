"""What the game's views share: who is asking, and how a change is answered."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from games.players import Player
from minesweeper_site.accounts import cookies
from minesweeper_site.accounts.decorators import closed_to_guests
from minesweeper_site.accounts.guests import keep_guest
from minesweeper_site.common.addresses import client_address
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import is_htmx

P = ParamSpec("P")
R = TypeVar("R", bound=HttpResponseBase)
View = Callable[Concatenate[HttpRequest, P], R]


def player_of(request: HttpRequest) -> Player:
    user_id = request.user.pk
    guest_key = "" if user_id else cookies.guest_key(request)
    return Player(user_id, guest_key, client_address(request))


def private(view: View[P, R]) -> View[P, R]:
    """No cache and no Back button may show an old board, or a fragment in place of a page."""

    @wraps(view)
    def uncached(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> R:
        response = view(request, *args, **kwargs)
        response["Cache-Control"] = "no-store"
        response["Vary"] = "HX-Request"
        return response

    return uncached


def if_guests_may_play(view: View[P, HttpResponse]) -> View[P, HttpResponse]:
    """On a site where guests may not play alone, this view is for accounts."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        return closed_to_guests(request) or view(request, *args, **kwargs)

    return guarded


def keeps_guest(view: View[P, HttpResponse]) -> View[P, HttpResponse]:
    """For a view that starts or saves something of a player's own."""
    return if_guests_may_play(keeps_any_guest(view))


def keeps_any_guest(view: View[P, HttpResponse]) -> View[P, HttpResponse]:
    """After a POST, give a guest their cookie, for another year."""

    @wraps(view)
    def keeping(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if request.method != "POST" or request.user.is_authenticated:
            return view(request, *args, **kwargs)
        cookies.ensure_guest(request)
        response = view(request, *args, **kwargs)
        if response.status_code < 400:
            keep_guest(request, response)
        return response

    return keeping


def go_to(request: HttpRequest, to: Any, *args: Any) -> HttpResponse:
    """A redirect that takes the whole page along, also when htmx asked."""
    response = redirect(to, *args)
    return HttpResponseClientRedirect(response.url) if is_htmx(request) else response


def wants_patch(request: HttpRequest) -> bool:
    """Whether the game's page is asking, and will stay where it is."""
    return is_htmx(request) and "in_place" in request.POST


def switched_on(request: HttpRequest, field: str) -> bool:
    """A switch that is on unless it is sent as `off`. A word such as `no` must not turn it on."""
    value = request.POST.get(field, "on")
    if value not in ("on", "off"):
        raise RefusedError(_("The field %(name)s is on or off.") % {"name": field})
    return value == "on"
