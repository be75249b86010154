"""The three statements of a move, prepared once: lock the game, save its state, add the moves."""

from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from games.models import Board, Game, StoredMove
from games.services.step import MoveRow, PlayState, Step
from minesweeper_site.common.prepared import Columns, for_each_connection


class _Statements:
    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self.database = database
        game = self.game = Columns(Game, database)
        board = self.board = Columns(Board, database)
        state = self.state = Columns(Game, database, PlayState._fields)
        move = Columns(StoredMove, database, ["game", *MoveRow._fields])
        # Short aliases, because the SQLite backend scans the whole text at each call.
        selected = [f"g.{name}" for name in game.names] + [f"b.{name}" for name in board.names]
        lock = "FOR UPDATE OF g" if database.features.has_select_for_update else ""
        self.select = (
            f"SELECT {','.join(selected)} FROM {game.table} g JOIN {board.table} b "
            f"ON board_id = b.id WHERE public_id = %s {lock}"
        )
        self.update = (
            f"UPDATE {game.table} SET {' = %s, '.join(state.names)} = %s "
            "WHERE id = %s AND version = %s"
        )
        self.insert = (
            f"INSERT INTO {move.table} ({', '.join(move.names)}) "
            f"VALUES ({', '.join(['%s'] * len(move.names))})"
        )


_statements_for = for_each_connection(_Statements)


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


def save_step(game_id: int, step: Step) -> bool:
    """Save the new state and the moves, unless the game has moved on. Returns whether it saved."""
    statements = _statements_for(connections[DEFAULT_DB_ALIAS])
    with statements.database.cursor() as cursor:
        cursor.execute(
            statements.update, [*statements.state.dump(step.after), game_id, step.before.version]
        )
        if not cursor.rowcount:
            return False
        cursor.executemany(statements.insert, [(game_id, *row) for row in step.rows])
    return True


def add_moves(game_id: int, rows: Sequence[MoveRow]) -> None:
    """For moves that no step made. The caller saves the state that they lead to."""
    statements = _statements_for(connections[DEFAULT_DB_ALIAS])
    with statements.database.cursor() as cursor:
        cursor.executemany(statements.insert, [(game_id, *row) for row in rows])
