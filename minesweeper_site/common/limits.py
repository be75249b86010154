"""Rate limits, set so that a school of 200 behind one address never meets them.

A `Limit` is counted in the database, so it holds across workers and servers. A `TokenBucket` is
kept in memory, and paces one connection.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connection, models
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from minesweeper_site.common.refusals import TooManyError
from minesweeper_site.common.unsynced import unsynced_transaction


class Usage(models.Model):
    """How much of one limit one client has used. In the database, so all workers share it."""

    key = models.CharField(primary_key=True, max_length=100)
    used = models.PositiveIntegerField()
    resets_at = models.DateTimeField()

    class Meta:
        app_label = "hosting"  # the app whose migrations made its table

    def __str__(self) -> str:
        return self.key


# One statement, where the ORM would hold SQLite's write lock over three.
_USE_UP = """
INSERT INTO hosting_usage AS old (key, used, resets_at) VALUES (%(key)s, %(cost)s, %(ends)s)
ON CONFLICT (key) DO UPDATE SET
    used = CASE WHEN old.resets_at <= %(now)s THEN 0 ELSE old.used END + %(cost)s,
    resets_at = CASE WHEN old.resets_at <= %(now)s THEN excluded.resets_at ELSE old.resets_at END
WHERE old.resets_at <= %(now)s OR old.used < %(most)s
"""


def use_up(key: str, cost: int, most: int, now: datetime, next_reset: datetime) -> bool:
    """Add `cost`, in a new window if the last has ended. False if `most` was reached before."""
    adapt = connection.ops.adapt_datetimefield_value
    values: dict[str, Any] = {
        "key": key,
        "cost": cost,
        "most": most,
        "now": adapt(now),
        "ends": adapt(next_reset),
    }
    with connection.cursor() as cursor:
        cursor.execute(_USE_UP, values)
        return bool(cursor.rowcount)


@dataclass(frozen=True)
class Limit:
    name: str  # in each stored count's key
    most: int
    window: timedelta
    refusal: StrOrPromise

    def spend(self, client: str, cost: int = 1) -> None:
        """Count a use by an address or an account, or refuse it if the limit is used up.

        The last use may cost more than is left, so that nothing is too large ever to be allowed.
        """
        if not settings.RATE_LIMITS:
            return
        now, key = timezone.now(), f"{self.name}:{client}"
        with unsynced_transaction():
            if use_up(key, cost, self.most, now, now + self.window):
                return
            resets_at = Usage.objects.get(key=key).resets_at
        raise too_many(self.refusal, math.ceil((resets_at - now).total_seconds()))

    def require_some_left(self, client: str) -> None:
        """Refuse if the limit is used up, and count nothing: for uses that are counted later."""
        now = timezone.now()
        used_up = Usage.objects.filter(used__gte=self.most, resets_at__gt=now)
        if settings.RATE_LIMITS and (usage := used_up.filter(key=f"{self.name}:{client}").first()):
            raise too_many(self.refusal, math.ceil((usage.resets_at - now).total_seconds()))

    def add_cost(self, client: str, cost: int) -> None:
        """Add to the count for a use that turned out to cost more than was counted."""
        if settings.RATE_LIMITS and cost:
            with unsynced_transaction():
                Usage.objects.filter(key=f"{self.name}:{client}").update(used=F("used") + cost)

    def reserve(self, client: str, cost: int) -> None:
        """Count a use that the client's next request will make, so that it has room for it."""
        self.spend(client, cost)
        if settings.RATE_LIMITS:
            now = timezone.now()
            with unsynced_transaction():
                use_up(f"{self.name} reserved:{client}", cost, self.most, now, now + self.window)

    def release(self, client: str, cost: int) -> None:
        """Give back what was reserved, if anything was, just before the use itself is counted."""
        if not settings.RATE_LIMITS:
            return
        enough = Usage.objects.filter(used__gte=cost, resets_at__gt=timezone.now())
        with unsynced_transaction():
            if enough.filter(key=f"{self.name} reserved:{client}").update(used=F("used") - cost):
                enough.filter(key=f"{self.name}:{client}").update(used=F("used") - cost)


class BatchedLimit:
    """A limit on very frequent uses. They are added up in memory, and stored in batches."""

    _MOST_CLIENTS = 10_000

    def __init__(self, limit: Limit, bulk: int) -> None:
        self.limit, self.bulk = limit, bulk
        self.unpaid: Counter[str] = Counter()

    def spend(self, client: str, cost: int) -> None:
        """It uses the database once for each `bulk`, and every time while the limit is used up."""
        owed = self.unpaid[client] + cost
        if owed < self.bulk:
            if len(self.unpaid) >= self._MOST_CLIENTS:
                self.unpaid.clear()
            self.unpaid[client] = owed
            return
        try:
            self.limit.spend(client, owed)
        except TooManyError:
            self.unpaid[client] = self.bulk  # so that the next use asks the database too
            raise
        self.unpaid.pop(client, None)


class TokenBucket:
    """Gains `rate` tokens a second, up to `burst`. Spending more than it holds leaves a debt."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._tokens, self._filled_at = burst, time.monotonic()

    def has_token(self) -> bool:
        now = time.monotonic()
        gained = (now - self._filled_at) * self._rate
        self._tokens, self._filled_at = min(self._tokens + gained, self._burst), now
        return self._tokens >= 1

    def spend(self, tokens: float = 1) -> None:
        self._tokens -= tokens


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


_MINUTE = timedelta(minutes=1)

NEW_GAMES = Limit("new games", 20_000, 10 * _MINUTE, _("Too many new games in a short time."))
MOVES = Limit("moves", 4_000_000, 60 * _MINUTE, _("Too many moves in a short time."))
BATCHED_MOVES = BatchedLimit(MOVES, bulk=1000)
MOVES_READ = Limit("moves read", 1_000_000, 10 * _MINUTE, _("Too many moves read in a short time."))
IMPORTS = Limit("imports", 4000, 10 * _MINUTE, _("Too many imports in a short time."))
SOLVER_CALLS = Limit("solver calls", 30_000, _MINUTE, _("Too many solver calls in a short time."))
SIGN_UPS = Limit("sign-ups", 800, 60 * _MINUTE, _("Too many sign-ups in a short time."))
PASSWORD_CHECKS = Limit(
    "password checks", 2000, 10 * _MINUTE, _("Too many password checks in a short time.")
)
RESET_EMAILS = Limit(
    "password resets", 400, 60 * _MINUTE, _("Too many password resets in a short time.")
)


def forget_past_usage() -> None:
    Usage.objects.filter(resets_at__lt=timezone.now()).delete()
