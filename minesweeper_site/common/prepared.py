"""SQL written once from a model's own fields, for the few queries that every move makes.

The ORM builds its SQL anew for each call, which costs several times as much as running it.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)
Converter = Callable[[Any, Any, BaseDatabaseWrapper], Any]

# Conversions belong to a connection, and each thread has its own.
for_each_connection = lru_cache(maxsize=64)


class Columns(Generic[M]):
    """Some of a model's fields, and the ORM's conversions of their values."""

    def __init__(
        self, model: type[M], database: BaseDatabaseWrapper, only: Sequence[str] = ()
    ) -> None:
        self.model, self.database = model, database
        self.table = database.ops.quote_name(model._meta.db_table)
        by_name: dict[str, Field[Any, Any]] = {f.name: f for f in model._meta.concrete_fields}
        self.fields = [by_name[name] for name in only or by_name]
        self.attributes = [field.attname for field in self.fields]
        self.names = [database.ops.quote_name(str(field.column)) for field in self.fields]
        columns = [field.get_col(model._meta.db_table) for field in self.fields]
        self.converters: list[tuple[int, Converter, Any]] = [
            (place, convert, column)
            for place, column in enumerate(columns)
            for convert in [
                *database.ops.get_db_converters(column),
                *column.get_db_converters(database),
            ]
        ]

    def load(self, row: Sequence[Any]) -> M:
        values = list(row)
        for place, convert, column in self.converters:
            if values[place] is not None:
                values[place] = convert(values[place], column, self.database)
        return self.model.from_db(self.database.alias, self.attributes, values)

    def from_json(self) -> tuple[str, list[str]]:
        """SQL for a table made of one parameter, a JSON array of rows, and for each field in it."""
        if self.database.vendor != "postgresql":
            return "json_each(%s)", [
                f"json_extract(value,'$[{n}]')" for n in range(len(self.fields))
            ]
        types = enumerate(field.db_type(self.database) for field in self.fields)
        return "jsonb_array_elements(%s::jsonb)", [f"(value->>{n})::{kind}" for n, kind in types]


@for_each_connection
def _look_up(model: type[Model], database: BaseDatabaseWrapper) -> tuple[Columns[Any], str]:
    columns = Columns(model, database)
    key = database.ops.quote_name(str(model._meta.pk.column))
    return columns, f"SELECT {', '.join(columns.names)} FROM {columns.table} WHERE {key} = %s"


def find(model: type[M], pk: int | str) -> M | None:
    columns, select = _look_up(model, connections[DEFAULT_DB_ALIAS])
    with columns.database.cursor() as cursor:
        cursor.execute(select, [pk])
        row = cursor.fetchone()
    return None if row is None else columns.load(row)
