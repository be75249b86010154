from collections.abc import Callable
from contextlib import ExitStack

from django import db
from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from games import days
from games.services.zones import adopt_time_zone
from minesweeper_site.accounts.secret_addresses import is_secret
from minesweeper_site.common.failures import refusal_behind
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import answer_to, refusal_response, wants_page
from minesweeper_site.hosting.bodies import receive_body
from minesweeper_site.hosting.proxies import apply_proxy_headers

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; manifest-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)


class _Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class TrustedProxyMiddleware(_Middleware):
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not settings.TRUSTED_PROXIES:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        apply_proxy_headers(request)
        return self.get_response(request)


class ContentSecurityPolicyMiddleware(_Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        return response


class SecretAddressMiddleware(_Middleware):
    """A page at a secret address names only the site as the Referer of its requests."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        super().__init__(get_response)
        self.offline_page = reverse("offline")  # a browser shows it at whichever address failed

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        address = f"{request.path}?{request.META.get('QUERY_STRING', '')}"
        if request.path == self.offline_page or is_secret(address):
            # With "no-referrer", forms would send "Origin: null" and fail the CSRF check.
            response["Referrer-Policy"] = "strict-origin"
        return response


class BodyLimitMiddleware(_Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        with ExitStack() as cleanup:
            try:
                receive_body(request, cleanup)
            except RefusedError as refusal:
                return refusal_response(request, refusal)
            return self.get_response(request)


class TimeZoneMiddleware(_Middleware):
    """A process learns the site's day on its first request, before its event loop can need it."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not days.ZoneHistory.changes or days.ZoneHistory.changes[-1].zone != settings.TIME_ZONE:
            try:
                adopt_time_zone()
            except db.Error as error:
                return answer_to(request, error)
        return self.get_response(request)


class RefusalMiddleware(_Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # Django's answer is empty, so a browser would show an error page of its own.
        if response.status_code == 405 and wants_page(request):
            message = _("This address cannot be opened that way. Use the site's links and buttons.")
            context = {"status": 405, "title": _("That did not work"), "message": message}
            response.content = render_to_string("error.html", context, request)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = refusal_behind(error)
        return refusal_response(request, refusal) if refusal else None
