"""Large jobs go in many short transactions, because SQLite lets only one writer in at a time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet

from games.models import StoredMove
from games.selectors.moves import in_batches

ROWS_AT_A_TIME = 2000
_SECONDS_FOR_OTHERS = 0.003


@contextmanager
def one_part() -> Iterator[None]:
    with transaction.atomic():
        yield
    time.sleep(_SECONDS_FOR_OTHERS)  # or the next part would take the lock before anyone else could


def erase_moves(game_ids: Sequence[int]) -> None:
    """Delete these games' moves in short transactions, without loading any of them."""
    stored = StoredMove.objects.filter(game__in=game_ids).order_by("game_id")
    move_counts = dict(stored.values_list("game").annotate(Max("number")))
    for ids in in_batches(move_counts, ROWS_AT_A_TIME):
        moves = StoredMove.objects.filter(game__in=ids)
        for kept in reversed(range(0, move_counts[ids[0]], ROWS_AT_A_TIME)):
            with one_part():
                moves.filter(number__gt=kept).delete()


def erase_in_parts(rows: QuerySet[Any]) -> None:
    while ids := list(rows.order_by().values_list("pk", flat=True)[:ROWS_AT_A_TIME]):
        with one_part():
            rows.filter(pk__in=ids).delete()
