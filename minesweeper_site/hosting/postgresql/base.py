"""Django's PostgreSQL backend, made durable and never to wait without end."""

import shlex
import time
from typing import Any, Self, TypeVar

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS
from django.db.backends.postgresql import base
from psycopg.abc import PQGen
from psycopg_pool import ConnectionPool

from minesweeper_site.environment import SECONDS_TO_WAIT_FOR_DATABASE

T = TypeVar("T")

_SECONDS_TO_CONNECT = 2  # the least that libpq allows
_SECONDS_BEFORE_DOUBT = SECONDS_TO_WAIT_FOR_DATABASE - _SECONDS_TO_CONNECT
# Every other value waits for the disk too, and says how long to wait for standby servers.
_WAIT_FOR_THE_DISK = """
SELECT set_config('synchronous_commit', CASE present WHEN 'off' THEN 'on' ELSE present END, false)
FROM current_setting('synchronous_commit') AS present
"""


class _Connection(psycopg.Connection[Any]):
    """Notices a suspended server, which TCP cannot: its system still accepts our packets."""

    _parameters: dict[str, Any]

    @classmethod
    def connect(cls, conninfo: str = "", **parameters: Any) -> Self:
        connection = super().connect(conninfo, **parameters)
        connection._parameters = parameters | {"connect_timeout": _SECONDS_TO_CONNECT}
        return connection

    def wait(self, gen: PQGen[T], *arguments: Any, **options: Any) -> T:
        return super().wait(self._while_server_answers(gen), *arguments, **options)

    def _while_server_answers(self, steps: PQGen[T]) -> PQGen[T]:
        """psycopg resumes this ten times a second, whether or not anything has arrived."""
        asked_at = time.monotonic()
        try:
            awaited = next(steps)
            while True:
                ready = yield awaited
                if not ready and time.monotonic() - asked_at > _SECONDS_BEFORE_DOUBT:
                    self._require_answer()
                    asked_at = time.monotonic()
                awaited = steps.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result

    def _require_answer(self) -> None:
        """Fail if the server is silent to a new connection too. Even a refusal is an answer."""
        try:
            psycopg.connect(**self._parameters).close()
        except psycopg.errors.ConnectionTimeout:
            self.pgconn.finish()
            raise
        except psycopg.OperationalError:
            pass


class DatabaseWrapper(base.DatabaseWrapper):
    pool: ConnectionPool | None

    def __init__(self, settings_dict: dict[str, Any], alias: str = DEFAULT_DB_ALIAS) -> None:
        if pool := settings_dict["OPTIONS"].get("pool"):
            pool["connection_class"] = _Connection
        super().__init__(settings_dict, alias)

    def get_new_connection(self, conn_params: dict[str, Any]) -> psycopg.Connection[Any]:
        """After a restart all pooled connections are dead. The pool's own check sleeps at each."""
        while True:
            connection: psycopg.Connection[Any] = super().get_new_connection(conn_params)
            if not self.pool:
                return connection
            try:
                self.pool.check_connection(connection)
            except psycopg.OperationalError as error:
                self.pool.putconn(connection)  # which replaces it
                if isinstance(error, psycopg.errors.ConnectionTimeout):
                    raise
            else:
                return connection

    def prepare_database(self) -> None:
        """Django calls this before it migrates, as every command that sets a site up does."""
        super().prepare_database()
        self.ensure_connection()
        server = self.connection.info
        if (encoding := server.parameter_status("server_encoding")) != "UTF8":
            owner, old, new = map(
                shlex.quote, (server.user, server.dbname, f"{server.dbname}_utf8")
            )
            raise ImproperlyConfigured(
                f"The database {old} is in {encoding}, and the site needs UTF8. Make one with "
                f"`createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0 --owner={owner} "
                f"{new}`, copy any data with `pg_dump --encoding=UTF8 {old} | psql {new}`, "
                "and name the new one in DATABASE_URL."
            )

    def _configure_connection(self, connection: psycopg.Connection[Any]) -> bool:
        # As a start-up parameter, this would be refused by PgBouncer.
        if "lock_timeout" not in self.settings_dict["OPTIONS"].get("options", ""):
            connection.execute(f"SET lock_timeout = '{SECONDS_TO_WAIT_FOR_DATABASE}s'")
        if self.settings_dict["DURABILITY"] == "full":
            connection.execute(_WAIT_FOR_THE_DISK)
        super()._configure_connection(connection)  # type: ignore[misc]
        return True  # there is a setting to commit
