"""SQL written once from a model's own fields, for the queries of every move and result.

The ORM builds its SQL anew for each call, which costs several times as much as running it.
"""

import json
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BigIntegerField, CharField, Field, Func, Model, Value

M = TypeVar("M", bound=Model)
Rows = Sequence[Sequence[Any]]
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
            # The OFFSET stops SQLite from flattening this subquery, which would make it write out
            # a row's JSON again for each field.
            rows = "(SELECT value FROM json_each(%s) LIMIT -1 OFFSET 0)"
            return rows, [f"json_extract(value,'$[{n}]')" for n in range(len(self.fields))]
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


@for_each_connection
def _insert_one(model: type[Model], database: BaseDatabaseWrapper) -> tuple[Columns[Any], str]:
    columns = Columns(model, database, _fields_but_id(model))
    values = ",".join(["%s"] * len(columns.names))
    sql = f"INSERT INTO {columns.table} ({','.join(columns.names)}) VALUES ({values})"
    return columns, f"{sql} RETURNING id" if database.vendor == "postgresql" else sql


def create(new: M) -> M:
    """Like `new.save()` for an object that has no id yet, but it sends no signals."""
    database = connections[DEFAULT_DB_ALIAS]
    columns, insert = _insert_one(type(new), database)
    values = [f.get_db_prep_save(f.pre_save(new, add=True), database) for f in columns.fields]
    with database.cursor() as cursor:
        cursor.execute(insert, values)
        new.pk = cursor.fetchone()[0] if cursor.description else cursor.lastrowid
    new._state.adding, new._state.db = False, database.alias
    return new


def _fields_but_id(model: type[Model]) -> tuple[str, ...]:
    return tuple(each.name for each in model._meta.concrete_fields if not each.primary_key)


# The functions below take any number of rows as one JSON parameter, so their SQL never changes.


def _date_text(value: date) -> str:
    """As Django stores it in SQLite. Its connections to PostgreSQL read this as UTC too."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(" ").removesuffix("+00:00")
    return value.isoformat()


as_json = json.JSONEncoder(default=_date_text, check_circular=False).encode
_for_each_statement = lru_cache(maxsize=512)


class JsonStrings(Func):
    """The items of a JSON array, for an `__in` look-up whose SQL is the same for any number."""

    template = "(SELECT value FROM json_each(%(expressions)s))"
    postgresql_type = "text"
    output_field: "Field[Any, Any]" = CharField()

    def __init__(self, array: str) -> None:
        super().__init__(Value(array) if isinstance(array, str) else array)

    def as_postgresql(self, compiler: Any, connection: BaseDatabaseWrapper) -> Any:
        items = f"jsonb_array_elements_text(%(expressions)s::jsonb)::{self.postgresql_type}"
        return self.as_sql(compiler, connection, template=f"(SELECT {items})")


class JsonIntegers(JsonStrings):
    postgresql_type = "bigint"
    output_field = BigIntegerField()


@_for_each_statement
def _select_in(
    model: type[Model], database: BaseDatabaseWrapper, fields: tuple[str, ...]
) -> tuple[Columns[Any], str]:
    columns, keys = Columns(model, database), Columns(model, database, fields)
    rows, values = keys.from_json()
    matches = " AND ".join(map("t.{}={}".format, keys.names, values))
    selected = ",".join(f"t.{name}" for name in columns.names)
    # CROSS JOIN makes SQLite go through the given rows and look each up in the table's index.
    return columns, f"SELECT {selected} FROM {rows} CROSS JOIN {columns.table} t WHERE {matches}"


def find_all(model: type[M], fields: tuple[str, ...], keys: Collection[Sequence[Any]]) -> list[M]:
    """The objects whose `fields` have the values of one of the distinct `keys`."""
    if not keys:
        return []
    columns, select = _select_in(model, connections[DEFAULT_DB_ALIAS], fields)
    with columns.database.cursor() as cursor:
        cursor.execute(select, [as_json(list(keys))])
        return [columns.load(row) for row in cursor.fetchall()]


@_for_each_statement
def _update(model: type[Model], database: BaseDatabaseWrapper, fields: tuple[str, ...]) -> str:
    columns = Columns(model, database, ["id", *fields])
    rows, (pk, *values) = columns.from_json()
    changes = ",".join(map("{}={}".format, columns.names[1:], values))
    return f"UPDATE {columns.table} AS t SET {changes} FROM {rows} WHERE t.id = {pk}"


def update_rows(model: type[Model], fields: tuple[str, ...], rows: Rows) -> None:
    """Each row is an id, followed by the new values of `fields`."""
    database = connections[DEFAULT_DB_ALIAS]
    _write(database, _update(model, database, fields), rows)


def bulk_update(objects: Sequence[Model], fields: tuple[str, ...]) -> None:
    """Like `QuerySet.bulk_update`, whose SQL takes far longer to build than to run."""
    if objects:
        update_rows(type(objects[0]), fields, _rows_of(objects, ("id", *fields)))


@_for_each_statement
def _insert(
    model: type[Model],
    database: BaseDatabaseWrapper,
    fields: tuple[str, ...],
    unique_fields: tuple[str, ...],
) -> str:
    columns = Columns(model, database, fields)
    rows, values = columns.from_json()
    sql = (
        f"INSERT INTO {columns.table} ({','.join(columns.names)}) "
        f"SELECT {','.join(values)} FROM {rows}"
    )
    if unique_fields:
        unique = Columns(model, database, unique_fields).names
        changes = (f"{name}=excluded.{name}" for name in columns.names if name not in unique)
        # Without a WHERE, SQLite would read this ON as part of a join.
        sql += f" WHERE true ON CONFLICT ({','.join(unique)}) DO UPDATE SET {','.join(changes)}"
    return sql


def insert_rows(
    model: type[Model], fields: tuple[str, ...], rows: Rows, unique_fields: tuple[str, ...] = ()
) -> None:
    """A row replaces the one that has the same `unique_fields`, if those are given."""
    database = connections[DEFAULT_DB_ALIAS]
    _write(database, _insert(model, database, fields, unique_fields), rows)


def bulk_insert(objects: Sequence[Model], unique_fields: tuple[str, ...] = ()) -> None:
    """Like `QuerySet.bulk_create`, but it sets no ids."""
    if objects:
        model = type(objects[0])
        fields = _fields_but_id(model)
        insert_rows(model, fields, _rows_of(objects, fields), unique_fields)


def insert_copies(original: Model, fields: tuple[str, ...], rows: Rows) -> None:
    """Insert one copy of an unsaved object for each row, which holds that copy's `fields`."""
    model, database = type(original), connections[DEFAULT_DB_ALIAS]
    varying = Columns(model, database, fields)
    shared = Columns(model, database, [n for n in _fields_but_id(model) if n not in fields])
    table, values = varying.from_json()
    sql = (
        f"INSERT INTO {shared.table} ({','.join(shared.names + varying.names)}) "
        f"SELECT {','.join(['%s'] * len(shared.names) + values)} FROM {table}"
    )
    params = [f.get_db_prep_save(getattr(original, f.attname), database) for f in shared.fields]
    with database.cursor() as cursor:
        cursor.execute(sql, [*params, as_json(rows)])


@_for_each_statement
def _delete(model: type[Model], database: BaseDatabaseWrapper, field: str, above: str) -> str:
    columns = Columns(model, database, [field, above] if above else [field])
    rows, (key, *_) = columns.from_json()
    sql = f"DELETE FROM {columns.table} WHERE {columns.names[0]} IN (SELECT {key} FROM {rows})"
    return f"{sql} AND {columns.names[1]} > %s" if above else sql


def delete_rows(
    model: type[Model], field: str, keys: Collection[int], above: tuple[str, int] | None = None
) -> None:
    """Delete the rows whose `field` is among `keys`. Nothing cascades.

    `above` is another field and a value, and spares the rows up to that value.
    """
    database = connections[DEFAULT_DB_ALIAS]
    other_field, *bound = above or ("",)
    with database.cursor() as cursor:
        sql = _delete(model, database, field, other_field)
        cursor.execute(sql, [as_json([[key] for key in keys]), *bound])


def _rows_of(objects: Sequence[Model], fields: Sequence[str]) -> Rows:
    attributes = {each.name: each.attname for each in objects[0]._meta.concrete_fields}
    return [[getattr(each, attributes[name]) for name in fields] for each in objects]


def _write(database: BaseDatabaseWrapper, sql: str, rows: Rows) -> None:
    if rows:
        with database.cursor() as cursor:
            cursor.execute(sql, [as_json(rows)])
