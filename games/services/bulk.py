"""Large jobs go in many short transactions, because SQLite lets only one writer in at a time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import (
    CASCADE,
    SET_NULL,
    ForeignObjectRel,
    Model,
    OuterRef,
    QuerySet,
    Subquery,
)

from games.models import Game, StoredMove
from games.selectors.moves import in_batches
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonIntegers, as_json, delete_rows

ROWS_AT_A_TIME = 2000
_SECONDS_FOR_OTHERS = 0.003


@contextmanager
def one_part() -> Iterator[None]:
    with transaction.atomic():
        yield
    time.sleep(_SECONDS_FOR_OTHERS)  # or the next part would take the lock before anyone else could


def erase_moves(game_ids: Sequence[int]) -> None:
    """Delete these games' moves in short transactions, without loading any of them."""
    move_counts = {game: count for game, count in _last_moves(as_json(game_ids)) if count}
    for ids in in_batches(move_counts, ROWS_AT_A_TIME):
        for kept in reversed(range(0, move_counts[ids[0]], ROWS_AT_A_TIME)):
            with one_part():
                delete_rows(StoredMove, "game", ids, above=("number", kept))


@compiled
def _last_moves(game_ids: str) -> QuerySet[Game, Any]:
    """Each game's id, and the number of its last stored move if it has one."""
    numbers = StoredMove.objects.filter(game=OuterRef("pk")).order_by("-number").values("number")
    games = Game.objects.filter(pk__in=JsonIntegers(game_ids)).order_by("pk")
    return games.values_list("pk", Subquery(numbers[:1]))


def delete_by_id(model: type[Model], ids: Sequence[int]) -> None:
    """Like `QuerySet.delete`, which loads every object and names it again for each relation.

    It sends no signals for `model`, and the database itself refuses to lose a protected row.
    """
    array = as_json(ids)
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            dependents = _dependents(array, relation=relation)
            if relation.on_delete is CASCADE and dependents.count():
                dependents.queryset.delete()
            elif relation.on_delete is SET_NULL and dependents.count():
                dependents.queryset.update(**{relation.field.name: None})
    delete_rows(model, "id", ids)


@compiled
def _dependents(ids: str, *, relation: ForeignObjectRel) -> QuerySet[Any]:
    rows: QuerySet[Any] = QuerySet(relation.field.model)
    return rows.filter(**{f"{relation.field.name}__in": JsonIntegers(ids)})


def erase_in_parts(rows: QuerySet[Any]) -> None:
    while ids := list(rows.order_by().values_list("pk", flat=True)[:ROWS_AT_A_TIME]):
        with one_part():
            rows.filter(pk__in=ids).delete()
