"""The three statements of a move, written once from the models' own fields.

The ORM builds its SQL anew for each call, which was two thirds of the cost of a move.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model

from games.models import Board, Game, Move

M = TypeVar("M", bound=Model)
Converter = Callable[[Any, Any, BaseDatabaseWrapper], Any]

# All that a move can change, unless it ends the game.
_STATE_FIELDS = (
    "status",
    "cells",
    "version",
    "move_count",
    "clicks",
    "revealed",
    "marks",
    "hits",
    "first_cell",
    "elapsed_ms",
    "running_since",
    "interrupted",
    "tabs",
    "updated_at",
)


class _Columns(Generic[M]):
    """Some of a model's fields, and the ORM's conversions of their values."""

    def __init__(
        self, model: type[M], database: BaseDatabaseWrapper, only: Sequence[str] = ()
    ) -> None:
        self.model, self.database = model, database
        self.table = database.ops.quote_name(model._meta.db_table)
        fields: Sequence[Field[Any, Any]] = model._meta.concrete_fields
        self.fields = [field for field in fields if not only or field.name in only]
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
            values[place] = convert(values[place], column, self.database)
        return self.model.from_db(self.database.alias, self.attributes, values)

    def dump(self, instance: M) -> list[Any]:
        return [
            field.get_db_prep_save(getattr(instance, field.attname), self.database)
            for field in self.fields
        ]


class _Statements:
    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self.database = database
        game = self.game = _Columns(Game, database)
        board = self.board = _Columns(Board, database)
        state = self.state = _Columns(Game, database, _STATE_FIELDS)
        move = self.move = _Columns(
            Move, database, [field.name for field in Move._meta.fields if not field.primary_key]
        )
        selected = ", ".join(f"{part.table}.{n}" for part in (game, board) for n in part.names)
        lock = f"FOR UPDATE OF {game.table}" if database.features.has_select_for_update else ""
        self.select = (
            f"SELECT {selected} FROM {game.table} JOIN {board.table} "
            f"ON board_id = {board.table}.id WHERE public_id = %s {lock}"
        )
        self.update = f"UPDATE {game.table} SET {' = %s, '.join(state.names)} = %s WHERE id = %s"
        self.insert = (
            f"INSERT INTO {move.table} ({', '.join(move.names)}) "
            f"VALUES ({', '.join(['%s'] * len(move.names))})"
        )


_statements_for = lru_cache(maxsize=32)(_Statements)  # each thread has a connection of its own


def lock_game(public_id: str) -> Game | None:
    """The game with its board, whoever's it is. Call inside a transaction."""
    statements = _statements_for(connections[DEFAULT_DB_ALIAS])
    with statements.database.cursor() as cursor:
        cursor.execute(statements.select, [public_id])
        row = cursor.fetchone()
    if row is None:
        return None
    split = len(statements.game.fields)
    game = statements.game.load(row[:split])
    game.board = statements.board.load(row[split:])
    return game


def store_moves(game: Game, moves: Sequence[Move]) -> None:
    """Add the moves, and save the state that they led to."""
    statements = _statements_for(connections[DEFAULT_DB_ALIAS])
    with statements.database.cursor() as cursor:
        cursor.executemany(statements.insert, [statements.move.dump(move) for move in moves])
        cursor.execute(statements.update, [*statements.state.dump(game), game.pk])
