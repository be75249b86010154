"""What commands ask about a database, which may be from any version of the site, or from none."""

from pathlib import Path

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from minesweeper_site.hosting import copying

# A site has rows in these before anybody has used it, or for a visit that kept nothing.
_BOOKKEEPING_APPS = {"axes", "contenttypes", "sessions"}
_BOOKKEEPING_MODELS = {
    "auth.Permission",
    "games.ZoneChange",
    "hosting.BackupReceipt",
    "hosting.Usage",
}


def name_of_database() -> str:
    """The site's database, described for a message. It never includes the password."""
    if connection.vendor == "sqlite":
        return f"the SQLite database {live_file()}"
    connection.ensure_connection()
    server = connection.connection.info
    return f"the PostgreSQL database {server.dbname} at {server.host}, port {server.port}"


def live_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def is_missing() -> bool:
    return connection.vendor == "sqlite" and not live_file().exists()


def content_models(database: BaseDatabaseWrapper) -> list[type[Model]]:
    """The database's tables that hold what players and staff made."""
    tables = database.introspection.table_names()
    return [
        model
        for model in copying.site_models()
        if model._meta.db_table in tables
        and model._meta.app_label not in _BOOKKEEPING_APPS
        and model._meta.label not in _BOOKKEEPING_MODELS
    ]


def is_empty(database: BaseDatabaseWrapper) -> bool:
    models = content_models(database)
    return not any(model._base_manager.using(database.alias).exists() for model in models)


def migrations_in(database: BaseDatabaseWrapper) -> set[tuple[str, str]]:
    return set(MigrationRecorder(database).applied_migrations())


def is_a_site(database: BaseDatabaseWrapper) -> bool:
    return {"games", "accounts"} <= {app for app, _ in migrations_in(database)}
