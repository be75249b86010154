"""Large jobs go in many short transactions, because SQLite lets only one writer in at a time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from games.models import StoredMove

ROWS_AT_A_TIME = 2000
_SECONDS_FOR_OTHERS = 0.003


@contextmanager
def one_part() -> Iterator[None]:
    with transaction.atomic():
        yield
    time.sleep(_SECONDS_FOR_OTHERS)  # or the next part would take the lock before anyone else could


def erase_moves(moves: QuerySet[StoredMove]) -> None:
    while ids := list(moves.order_by().values_list("pk", flat=True)[:ROWS_AT_A_TIME]):
        with one_part():
            StoredMove.objects.filter(pk__in=ids).delete()
