"""The cookies that let someone play with no account."""

import hashlib
import re
import secrets
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

LIFETIME = timedelta(days=365)
GUEST_COOKIE = "guest"

_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)


def set_lasting_cookie(response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=LIFETIME,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def guest_key(request: HttpRequest) -> str:
    """Hash the guest's cookie. Only the hash is stored, so a leaked database opens no games."""
    token = request.COOKIES.get(GUEST_COOKIE, "")
    return hashlib.sha256(token.encode()).hexdigest()[:32] if _TOKEN.fullmatch(token) else ""


def ensure_guest(request: HttpRequest) -> None:
    if not guest_key(request):
        request.COOKIES[GUEST_COOKIE] = secrets.token_urlsafe(32)


def renew_guest(request: HttpRequest, response: HttpResponse) -> None:
    set_lasting_cookie(response, GUEST_COOKIE, request.COOKIES[GUEST_COOKIE])


def forget_guest(response: HttpResponse) -> None:
    response.delete_cookie(GUEST_COOKIE, samesite="Lax")
