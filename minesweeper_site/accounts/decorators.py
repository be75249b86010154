"""For the views, of any app, that need an account."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from minesweeper_site.accounts.models import User
from minesweeper_site.common.responses import is_htmx


def to_sign_in(request: HttpRequest) -> HttpResponse:
    """A redirect that htmx follows with the whole page, so that it never lands inside a swap."""
    response = auth_views.redirect_to_login(request.get_full_path())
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
