"""The two statements that store moves, prepared once: save the games' states, and add the moves.

Each takes any number of rows as one JSON parameter. So its text never changes, and Python
does not win and lose the interpreter for each row while the database is locked.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from games.models import Game, StoredMove
from games.services.step import MoveRow, PlayState, Step
from minesweeper_site.common.prepared import Columns, for_each_connection


class _Statements:
    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self.database = database
        state = Columns(Game, database, ["id", "version", *PlayState._fields])
        move = Columns(StoredMove, database, ["game", *MoveRow._fields])
        rows, (pk, version, *values) = state.from_json()
        changes = ",".join(map("{}={}".format, state.names[2:], values))
        self.update = (
            f"UPDATE {state.table} AS g SET {changes} FROM {rows} "
            f"WHERE g.id = {pk} AND g.version = {version}"
        )
        rows, values = move.from_json()
        self.insert = (
            f"INSERT INTO {move.table} ({','.join(move.names)}) "
            f"SELECT {','.join(values)} FROM {rows}"
        )


def _timestamp(moment: datetime) -> str:
    """As Django stores it in SQLite. Its connections to PostgreSQL read this as UTC too."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00")


_as_json = json.JSONEncoder(default=_timestamp, check_circular=False).encode
_statements_for = for_each_connection(_Statements)


class StepRows(NamedTuple):
    games: int
    states: str
    moves: str

    @classmethod
    def of(cls, steps: Mapping[int, Step]) -> "StepRows":
        # In one order, so that two servers with the same games do not wait for each other.
        states = [(pk, steps[pk].before.version, *steps[pk].after) for pk in sorted(steps)]
        moves = [(pk, *row) for pk, step in steps.items() for row in step.rows]
        return cls(len(steps), _as_json(states), _as_json(moves))


def save_steps(rows: StepRows) -> bool:
    """Save each game's new state and moves. False if any has moved on: then roll back."""
    statements = _statements_for(connections[DEFAULT_DB_ALIAS])
    with statements.database.cursor() as cursor:
        cursor.execute(statements.update, [rows.states])
        if cursor.rowcount < rows.games:
            return False
        cursor.execute(statements.insert, [rows.moves])
    return True


def add_moves(game_id: int, rows: Sequence[MoveRow]) -> None:
    """For moves that no step made. The caller saves the state that they lead to."""
    statements = _statements_for(connections[DEFAULT_DB_ALIAS])
    with statements.database.cursor() as cursor:
        cursor.execute(statements.insert, [_as_json([(game_id, *row) for row in rows])])
