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
    """Forbid caching, so that Back never shows an old board or a fragment in place of a page."""

    @wraps(view)
    def uncached(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> R:
        response = view(request, *args, **kwargs)
        response["Cache-Control"] = "no-store"
        response["Vary"] = "HX-Request"
        return response

    return uncached


def if_guests_may_play(view: View[P, HttpResponse]) -> View[P, HttpResponse]:
    """Require an account on a site where guests may not play alone."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        return closed_to_guests(request) or view(request, *args, **kwargs)

    return guarded


def keeps_guest(view: View[P, HttpResponse]) -> View[P, HttpResponse]:
    """For a view that stores a player's data: check that guests may play, and renew the cookie."""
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
    """Redirect the whole page, even if htmx sent the request."""
    response = redirect(to, *args)
    return HttpResponseClientRedirect(response.url) if is_htmx(request) else response


def wants_patch(request: HttpRequest) -> bool:
    """Whether the game's page sent this by htmx and wants to be updated in place."""
    return is_htmx(request) and "in_place" in request.POST


def switched_on(request: HttpRequest, field: str) -> bool:
    """Read a field that must be `on` or `off`. A missing one means `on`."""
    value = request.POST.get(field, "on")
    if value not in ("on", "off"):
        raise RefusedError(_("The field %(name)s is on or off.") % {"name": field})
    return value == "on"
