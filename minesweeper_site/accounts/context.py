"""What every page knows of its visitor, and the way back to it from signing in."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from minesweeper_site.accounts import preferences
from minesweeper_site.accounts.keymap import keymap_with
from minesweeper_site.accounts.secret_addresses import is_secret, without_secrets
from minesweeper_site.common import slots

# Signing in from one of these pages does not redirect back to it.
_ON_THE_WAY = {
    *("login", "logout", "signup", "goodbye"),
    *("password_reset", "password_reset_done", "password_reset_confirm"),
}


def next_page(request: HttpRequest) -> str:
    """The page of this site that the request names as `next`, if any."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else ""


def this_page(request: HttpRequest) -> str:
    """The URL to come back to. For a POST that is the referring page, since a link cannot post."""
    address = request.get_full_path()
    # A page at a secret address posts to itself, and its Referer names only the site.
    if request.method != "POST" or is_secret(address):
        return address
    try:
        sender = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return "/"
    return sender._replace(scheme="", netloc="").geturl() or "/"


def query_to(page: str) -> str:
    if page in ("", "/"):
        return ""
    return "?" + urlencode({"next": without_secrets(page)}, safe="/")


def account_needed() -> str:
    """Say that playing needs an account. Each app adds what guests may still do."""
    text = _("On this site you need an account to play.")
    for sentence in slots.texts("guests.allowed"):
        text = _("%(a)s %(b)s") % {"a": text, "b": sentence}
    return text


def visitor(request: HttpRequest) -> dict[str, Any]:
    def sign_in_query() -> str:
        route = request.resolver_match and request.resolver_match.url_name
        return query_to(next_page(request) if route in _ON_THE_WAY else this_page(request))

    chosen: Any = SimpleLazyObject(lambda: preferences.read(request))
    return {
        "prefs": chosen,
        "keymap": lambda: keymap_with(chosen.keys),
        "this_page": lambda: this_page(request),
        "here_query": lambda: query_to(this_page(request)),
        "sign_in_query": sign_in_query,
        "signup": settings.SIGNUP,
        "may_play": lambda: settings.GUESTS_MAY_PLAY or request.user.is_authenticated,
        "account_needed": account_needed,
    }
