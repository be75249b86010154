"""Querysets whose SQL is built once.

Building a queryset and compiling it costs the ORM about ten times as much as running a typical
query of this site. `@compiled` decorates a function that returns a queryset. It calls the function
once, with a placeholder for each argument, and later calls only bind new values to that SQL:

    @compiled
    def wins_on(day: date, player: Player) -> QuerySet[Game]:
        return Game.objects.filter(player.games, counted_on=day)

    wins_on(today, player).count()

Results are never cached. The function must depend on its arguments alone, so pass the date or the
time in. It may hand an argument to the ORM or test its truth, but not compare it or compute with
it. Booleans and empty values stay as they are, as do keyword arguments, and each combination of
them gets its own SQL. Tuples and dataclasses are taken apart.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache, lru_cache, wraps
from typing import Any, Generic, ParamSpec, TypeVar, cast

from django.core.exceptions import EmptyResultSet
from django.core.paginator import Page, Paginator
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import Expression, Func, QuerySet

P = ParamSpec("P")
Row = TypeVar("Row")

_FIELDS: dict[type, "models.Field[Any, Any]"] = {
    str: models.CharField(),
    bytes: models.BinaryField(),
    int: models.BigIntegerField(),
    float: models.FloatField(),
    datetime: models.DateTimeField(),  # before `date`, of which it is a subclass
    date: models.DateField(),
}


class _Placeholder(Expression):
    def __init__(self, place: int, output_field: "models.Field[Any, Any]") -> None:
        super().__init__(output_field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def get_group_by_cols(self) -> list[Any]:
        return []


@cache
def _placeholder(place: int, kind: type) -> _Placeholder:
    for base, field in _FIELDS.items():
        if issubclass(kind, base):
            return _Placeholder(place, field)
    raise TypeError(f"A compiled query takes no {kind.__name__}.")


def _with_placeholders(argument: Any, values: list[Any]) -> Any:
    """Replace each value in `argument` with a placeholder, and append it to `values`."""
    if not argument or argument is True:
        return argument
    if isinstance(argument, tuple):
        parts = [_with_placeholders(each, values) for each in argument]
        return getattr(argument, "_make", tuple)(parts)
    kind: type = type(argument)
    if is_dataclass(kind):
        return kind(*[_with_placeholders(getattr(argument, f.name), values) for f in fields(kind)])
    values.append(argument)
    return _placeholder(len(values) - 1, kind)


def _copy_of(original: Any, **changes: object) -> Any:
    """A shallow copy. `copy.copy` would evaluate a queryset."""
    clone = object.__new__(type(original))
    vars(clone).update(vars(original), **changes)
    return clone


class _Statement:
    """A queryset with its SQL. Threads share it, so each run works on shallow copies."""

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset = queryset
        self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self._sql, self._params = self._compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""

    def run(self, values: list[Any]) -> list[Any]:
        if not self._sql:
            return []
        database = connections[DEFAULT_DB_ALIAS]
        params = [
            each.output_field.get_db_prep_value(values[each.place], database)
            if isinstance(each, _Placeholder)
            else each
            for each in self._params
        ]
        compiler = _copy_of(self._compiler, connection=database, as_sql=lambda: (self._sql, params))
        query = _copy_of(self._queryset.query, get_compiler=lambda *_args, **_options: compiler)
        return list(_copy_of(self._queryset, _query=query))


@lru_cache(maxsize=512)
def _statement(
    build: Callable[..., QuerySet[Any, Any]],
    arguments: tuple[Any, ...],
    constants: tuple[tuple[str, Hashable], ...],
    limits: tuple[int | None, int | None] | None,
) -> _Statement:
    """The rows within `limits`, or without them the number of rows."""
    queryset = build(*arguments, **dict(constants))
    if limits:
        return _Statement(queryset[slice(*limits)])
    count = Func(template="COUNT(*)", output_field=models.IntegerField())
    return _Statement(queryset.order_by().prefetch_related(None).values_list(count, flat=True))


forget_compiled_queries = _statement.cache_clear


class CompiledQuery(Generic[Row]):
    """The reading part of a queryset's interface.

    Each use runs a query. `count` is for rows that are not grouped, distinct or sliced.
    """

    def __init__(
        self,
        build: Callable[..., QuerySet[Any, Row]],
        arguments: tuple[Any, ...],
        constants: dict[str, Any],
    ) -> None:
        self._build, self._arguments, self._constants = build, arguments, constants

    @property
    def queryset(self) -> QuerySet[Any, Row]:
        """The ordinary queryset, to build on."""
        return self._build(*self._arguments, **self._constants)

    def __getitem__(self, rows: slice) -> list[Row]:
        return self._run((rows.start, rows.stop))

    def __iter__(self) -> Iterator[Row]:
        return iter(self[:])

    def page(self, number: str | None, size: int) -> "Page[Row]":
        """As `Paginator.get_page`: a number that is out of range gives the nearest page."""
        return Paginator(cast(QuerySet[Any, Row], self), size).get_page(number)

    def first(self) -> Row | None:
        return next(iter(self[:1]), None)

    def count(self) -> int:
        return sum(self._run(None))

    def _run(self, limits: tuple[int | None, int | None] | None) -> list[Any]:
        values: list[Any] = []
        arguments = _with_placeholders(self._arguments, values)
        constants = tuple(self._constants.items())
        return _statement(self._build, arguments, constants, limits).run(values)


def compiled(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, CompiledQuery[Row]]:
    @wraps(build)
    def query(*arguments: P.args, **constants: P.kwargs) -> CompiledQuery[Row]:
        return CompiledQuery(build, arguments, constants)

    return query
