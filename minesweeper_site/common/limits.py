"""Rate limits, set so that a classroom of 40 behind one address never meets them."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from minesweeper_site.common.refusals import TooManyError
from minesweeper_site.common.usage import Usage


@dataclass(frozen=True)
class Limit:
    what: str
    most: int
    window: timedelta

    def spend(self, client: str, cost: int = 1) -> None:
        """Count a use by an address or an account, or refuse it."""
        if not settings.RATE_LIMITS:
            return
        now = timezone.now()
        with transaction.atomic():
            usage, _ = Usage.objects.select_for_update().get_or_create(
                key=f"{self.what}:{client}", defaults={"used": 0, "resets_at": now}
            )
            if usage.resets_at <= now:
                usage.used, usage.resets_at = 0, now + self.window
            if usage.used + cost > self.most:
                wait = math.ceil((usage.resets_at - now).total_seconds())
                raise TooManyError(
                    f"Too many {self.what} in a short time. Try again in {_in_words(wait)}.",
                    retry_after=wait,
                )
            usage.used += cost
            usage.save(force_update=True)


def _in_words(seconds: int) -> str:
    if seconds > 90:
        return f"{math.ceil(seconds / 60)} minutes"
    return "a second" if seconds == 1 else f"{seconds} seconds"


NEW_GAMES = Limit("new games", 4000, timedelta(minutes=10))
IMPORTS = Limit("imports", 1000, timedelta(minutes=10))
SOLVER_CALLS = Limit("solver calls", 6000, timedelta(minutes=1))
SIGN_UPS = Limit("sign-ups", 200, timedelta(hours=1))
RESET_EMAILS = Limit("password resets", 100, timedelta(hours=1))


def forget_past_usage() -> None:
    Usage.objects.filter(resets_at__lt=timezone.now()).delete()
