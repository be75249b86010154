"""What django-axes needs to know about this site."""

from typing import Any

from axes.utils import reset
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from minesweeper_site.accounts.models import User, fold_name
from minesweeper_site.common.refusals import TooManyError
from minesweeper_site.common.responses import refusal_response

_LONGEST_STORED_NAME = 255  # axes 8 does not cut names to its column, as PostgreSQL requires


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Folded, so that changing the letter case earns no more guesses."""
    name = (credentials or request.POST).get("username") or ""
    return fold_name(name.strip().replace("\0", ""))[:_LONGEST_STORED_NAME]


def forget_wrong_passwords(user: User) -> None:
    reset(username=user.folded_name[:_LONGEST_STORED_NAME])


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = f"Too many wrong passwords for this name. Try again in {seconds // 60} minutes."
    return refusal_response(request, TooManyError(message, retry_after=seconds))
