"""Rate limits, set so that a classroom of 40 behind one address never meets them."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from minesweeper_site.common.refusals import TooManyError
from minesweeper_site.common.usage import Usage


@dataclass(frozen=True)
class Limit:
    name: str  # in each stored count's key
    most: int
    window: timedelta
    refusal: StrOrPromise

    def spend(self, client: str, cost: int = 1) -> None:
        """Count a use by an address or an account, or refuse it."""
        if not settings.RATE_LIMITS:
            return
        now = timezone.now()
        with transaction.atomic():
            usage, _ = Usage.objects.select_for_update().get_or_create(
                key=f"{self.name}:{client}", defaults={"used": 0, "resets_at": now}
            )
            if usage.resets_at <= now:
                usage.used, usage.resets_at = 0, now + self.window
            if usage.used + cost > self.most:
                wait = math.ceil((usage.resets_at - now).total_seconds())
                raise too_many(self.refusal, wait)
            usage.used += cost
            usage.save(force_update=True)


def too_many(refusal: StrOrPromise, seconds_to_wait: int) -> TooManyError:
    if seconds_to_wait > 90:
        count = math.ceil(seconds_to_wait / 60)
        advice = ngettext(
            "Try again in %(count)s minute.", "Try again in %(count)s minutes.", count
        )
    else:
        count = seconds_to_wait
        advice = ngettext(
            "Try again in %(count)s second.", "Try again in %(count)s seconds.", count
        )
    message = _("%(a)s %(b)s") % {"a": refusal, "b": advice % {"count": count}}
    return TooManyError(message, retry_after=seconds_to_wait)


NEW_GAMES = Limit(
    "new games", 4000, timedelta(minutes=10), _("Too many new games in a short time.")
)
IMPORTS = Limit("imports", 1000, timedelta(minutes=10), _("Too many imports in a short time."))
SOLVER_CALLS = Limit(
    "solver calls", 6000, timedelta(minutes=1), _("Too many solver calls in a short time.")
)
SIGN_UPS = Limit("sign-ups", 200, timedelta(hours=1), _("Too many sign-ups in a short time."))
RESET_EMAILS = Limit(
    "password resets", 100, timedelta(hours=1), _("Too many password resets in a short time.")
)


def forget_past_usage() -> None:
    Usage.objects.filter(resets_at__lt=timezone.now()).delete()
