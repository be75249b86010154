"""Compares the rows of a new backup with those of the file that it would replace."""

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper
from django.db.models import AutoField, Model

from minesweeper_site.hosting import databases

# A row keeps these for life. After a restore, its id can go to another row, which differs in them.
_IDENTITY = {"public_id", "code", "date_joined", "created_at", "finished_at", "received_ms"}
# These tables are derived from others, or hold only short-lived rows.
_NO_LOSS = {
    "games.PlayerStats",
    "games.BestTime",
    "games.CleanRecord",
    "games.Presence",
    "accounts.ClaimedGuest",
}


def loses_rows(
    copy: BaseDatabaseWrapper, earlier: BaseDatabaseWrapper, *, allows_deletions: bool
) -> bool:
    """Whether `earlier` has a row that the copy of the site lacks, or has in an older state.

    With `allows_deletions`, it may lack a row if the site has ever given out that row's id.
    """
    models = [m for m in databases.content_models(earlier) if m._meta.label not in _NO_LOSS]
    with copy.cursor() as cursor:
        cursor.execute("ATTACH %s AS earlier", [earlier.settings_dict["NAME"]])
        try:
            return any(_loses_rows_of(model, cursor, allows_deletions) for model in models)
        finally:
            cursor.execute("DETACH earlier")


def _loses_rows_of(model: type[Model], cursor: CursorWrapper, allows_deletions: bool) -> bool:
    table, key = model._meta.db_table, model._meta.pk.column
    cursor.execute("SELECT name FROM pragma_table_info(%s, 'earlier')", [table])
    columns = {name for (name,) in cursor.fetchall()}
    losses = [f"new.{name} IS NOT old.{name}" for name in sorted(columns & _IDENTITY)]
    if "version" in columns:
        losses.append("new.version < old.version")
    if not allows_deletions:
        is_missing = "TRUE"
    elif isinstance(model._meta.pk, AutoField):
        is_missing = f"old.{key} > {_last_id(table)}"
    else:
        is_missing = "FALSE"
    is_older = " OR ".join(losses) or "FALSE"
    cursor.execute(
        f"SELECT 1 FROM earlier.{table} old LEFT JOIN main.{table} new USING ({key}) "
        f"WHERE CASE WHEN new.{key} IS NULL THEN {is_missing} ELSE {is_older} END LIMIT 1"
    )
    return cursor.fetchone() is not None


def _last_id(table: str) -> int:
    """The highest ID that the site has given out, even if that row has been deleted since."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)", [table]
            )
        return int(cursor.fetchone()[0] or 0)
