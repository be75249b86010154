"""For the views, of any app, that need an account."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from minesweeper_site.accounts.context import account_needed, query_to, this_page
from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.secret_addresses import without_secrets
from minesweeper_site.common.refusals import ForbiddenError, WayOut
from minesweeper_site.common.responses import is_htmx


def to_sign_in(request: HttpRequest) -> HttpResponse:
    """A redirect that htmx follows with the whole page, so that it never lands inside a swap."""
    response = auth_views.redirect_to_login(without_secrets(request.get_full_path()))
    return HttpResponseClientRedirect(response.url) if is_htmx(request) else response


def signed_in(
    view: Callable[[HttpRequest, User], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Like `login_required`, but hands over the user."""

    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        if isinstance(request.user, User):
            return view(request, request.user)
        return to_sign_in(request)

    return guarded


def closed_to_guests(request: HttpRequest) -> HttpResponse | None:
    """Return a redirect to sign in if guests may not play alone and this is one, or else None."""
    if settings.GUESTS_MAY_PLAY or request.user.is_authenticated:
        return None
    if request.method != "POST":
        return to_sign_in(request)
    refusal = ForbiddenError(account_needed())
    refusal.way_out = WayOut(reverse("login") + query_to(this_page(request)), _("Sign in"))
    raise refusal
