from datetime import datetime
from typing import Any

from django.db import connection, models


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
