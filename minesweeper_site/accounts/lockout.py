"""What django-axes needs to know about this site."""

import math
import secrets
from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from minesweeper_site.accounts.likeness import fold_name
from minesweeper_site.common.limits import too_many
from minesweeper_site.common.refusals import WayOut
from minesweeper_site.common.responses import refusal_response

_LONGEST_STORED_NAME = 255  # axes 8 does not cut names to its column, as PostgreSQL requires


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Return the username case-folded, so that changing its case earns no more guesses."""
    name = (credentials or request.POST).get("username") or ""
    return fold_name(name.strip().replace("\0", ""))[:_LONGEST_STORED_NAME]


def forget_wrong_passwords(name: str) -> None:
    reset(username=fold_name(name)[:_LONGEST_STORED_NAME])


class WrongPasswords(AxesDatabaseHandler):
    """Stores one row for each wrong password, so that each expires separately.

    Axes keeps one count for them all, which every wrong password renews. It also stores the form.
    """

    def user_login_failed(
        self, sender: object, credentials: dict[str, Any], request: Any = None, **signal: object
    ) -> None:
        if request is None:
            return
        request.axes_credentials = credentials
        if request.axes_locked_out:  # the password was not even checked
            return
        self.clean_expired_user_attempts(request, credentials)
        attempt = AccessAttempt.objects.create(
            username=attempted_name(request, credentials),
            ip_address=request.axes_ip_address,
            user_agent=secrets.token_hex(8),  # the table allows one row for each browser
            failures_since_start=1,
        )
        limit = settings.AXES_FAILURE_LIMIT
        if self.get_failures(request, credentials) >= limit:
            request.axes_locked_out = True
            # The last row stands for them all, so that the lock-out lasts its whole time.
            (attempts,) = self.get_user_attempts(request, credentials)
            attempts.filter(pk=attempt.pk).update(
                failures_since_start=limit, attempt_time=request.axes_attempt_time
            )
            attempts.filter(failures_since_start__lt=limit).delete()

    def seconds_to_wait(self, request: Any) -> int:
        """Return the seconds until enough wrong passwords expire to lift the lock-out."""
        (attempts,) = self.get_user_attempts(request, request.axes_credentials)
        count = 0
        for attempt in attempts.order_by("-attempt_time"):
            count += attempt.failures_since_start
            if count >= settings.AXES_FAILURE_LIMIT:
                wait = attempt.attempt_time + settings.AXES_COOLOFF_TIME - request.axes_attempt_time
                return max(1, math.ceil(wait.total_seconds()))
        return 1


def locked_out(request: HttpRequest, *others: object) -> HttpResponse:
    seconds = WrongPasswords().seconds_to_wait(request)
    refusal = too_many(_("Too many wrong passwords for this name."), seconds)
    refusal.way_out = WayOut(reverse("password_reset"), _("Reset your password"))
    return refusal_response(request, refusal)
