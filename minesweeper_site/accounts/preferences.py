"""A guest's preferences live in a signed cookie, and a signed-in player's in their account."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from minesweeper_site.accounts.cookies import set_lasting_cookie
from minesweeper_site.accounts.models import User

_COOKIE = "preferences"


@dataclass(frozen=True)
class Preferences:
    language: str = "auto"  # the browser's
    theme: str = "system"
    skin: str = "modern"
    cell_size: str = "auto"
    cell_px: int = 28  # where the size is "exact"
    focus_mode: bool = False
    dim_numbers: bool = False
    count_down: bool = False
    click_chords: bool = True
    click_marks: bool = False
    reveal_on_press: bool = False
    question_marks: bool = False
    coordinates: bool = True
    sound: bool = False
    hold_ms: int = 350
    mode: str = "reveal"
    keys: dict[str, list[str]] = field(default_factory=dict)  # by action, where not the defaults
    new_game: dict[str, Any] = field(default_factory=lambda: {"size": "small"})


def _known(stored: dict[str, Any]) -> Preferences:
    return Preferences(**{f.name: stored[f.name] for f in fields(Preferences) if f.name in stored})


def from_cookie(request: HttpRequest) -> dict[str, Any]:
    try:
        return dict(signing.loads(request.COOKIES.get(_COOKIE, ""), salt=_COOKIE))
    except signing.BadSignature:
        return {}


def read(request: HttpRequest) -> Preferences:
    user = getattr(request, "user", None)
    return _known(user.preferences if isinstance(user, User) else from_cookie(request))


def update(request: HttpRequest, response: HttpResponse, **changes: Any) -> None:
    before = asdict(read(request))
    after = {**before, **changes}
    if after == before:
        return
    if isinstance(request.user, User):
        request.user.preferences = after
        with transaction.atomic():
            User.objects.filter(pk=request.user.pk).update(preferences=after)
    else:
        request.COOKIES[_COOKIE] = signing.dumps(after, salt=_COOKIE)
        set_lasting_cookie(response, _COOKIE, request.COOKIES[_COOKIE])


def forget_cookie(request: HttpRequest, response: HttpResponse) -> None:
    """Delete the guest's preferences, or the next account made in this browser would adopt them."""
    if request.COOKIES.pop(_COOKIE, None) is not None:
        response.delete_cookie(_COOKIE)
