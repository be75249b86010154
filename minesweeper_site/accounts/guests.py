"""A guest has one cookie from their first page on, until a sign-in moves all into an account."""

from collections.abc import Callable

from django import db
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_cache_control

from minesweeper_site.accounts import cookies, registry
from minesweeper_site.accounts.locks import account_of_guest, lock_guest, lock_open_account
from minesweeper_site.accounts.models import ClaimedGuest, User
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import answer_to

_CLAIMED = "minesweeper.guest_claimed"  # in `request.META`


def claim_guest(request: HttpRequest, user: User, **signal: object) -> None:
    """Move everything of this browser's guest into the account, wholly or not at all."""
    if not (key := cookies.guest_key(request)):
        return
    with transaction.atomic():
        if is_new := lock_guest(key) is None:
            lock_open_account(user.pk)
            claim = {"user": user, "claimed_at": timezone.now()}
            ClaimedGuest.objects.update_or_create(guest_key=key, defaults=claim)
            warnings = registry.claim(key, user)
    request.META[_CLAIMED] = True
    if is_new:
        for warning in warnings:
            messages.warning(request, warning)
        registry.after_claim(user)


def keep_guest(request: HttpRequest, response: HttpResponse) -> None:
    """Renew the cookie of a guest who has stored something, unless they signed in meanwhile."""
    if account_of_guest(cookies.guest_key(request)):
        cookies.forget_guest(response)
    else:
        cookies.renew_guest(request, response)


def _is_page(request: HttpRequest, response: HttpResponse) -> bool:
    """Whether this GETs a page. A cross-site POST lacks the cookie, and must not replace it."""
    return request.method == "GET" and response.get("Content-Type", "").startswith("text/html")


class GuestMiddleware:
    """Sets the cookie with a visitor's first page, so that all their tabs are one guest."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if _CLAIMED in request.META:
            cookies.forget_guest(response)  # whoever uses this browser next is another guest
        elif (
            _is_page(request, response)
            and not cookies.guest_key(request)
            and not request.user.is_authenticated
        ):
            cookies.ensure_guest(request)
            cookies.renew_guest(request, response)
            patch_cache_control(response, private=True)
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        """Claim a guest cookie that a late response has set in a signed-in browser."""
        if isinstance(request.user, User):
            try:
                claim_guest(request, request.user)
            except (db.Error, RefusedError) as error:
                return answer_to(request, error)
        return None
