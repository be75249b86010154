import io
import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

import django
import segno
from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connections

from games.processes import ChildProcess, DiedError
from games.services.zones import adopt_time_zone
from minesweeper_site import environment
from minesweeper_site.accounts.deletion import finish_deletions
from minesweeper_site.common.commands import StandaloneCommand
from minesweeper_site.hosting import locks, preparation, server
from minesweeper_site.hosting.listening import Endpoint
from minesweeper_site.hosting.sqlite.base import DatabaseWrapper as SQLite


def _up_to(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise ArgumentTypeError(f"give a whole number from 1 to {most}, not {text!r}")
        return int(text)

    return read


def _prepare() -> None:
    """In a child process, or this one would keep 30 MB more for as long as it serves."""
    child = ChildProcess(most_waiting=1, low_priority=False)
    try:
        for step in (django.setup, preparation.migrate, preparation.collect_static_files):
            child.run(step)
    except DiedError:
        raise CommandError("Preparing the site was cut off. Start `serve` again.") from None
    finally:
        child.stop()


class Command(StandaloneCommand):
    help = "Migrate, prepare the static files and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; 0.0.0.0 lets your network in (default: %(default)s)",
        )
        parser.add_argument("--port", type=_up_to(65535), default=8000, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            type=_up_to(server.MOST_WORKERS),
            default=server.DEFAULT_WORKERS,
            help="how many processes answer requests (default here: %(default)s)",
        )

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        environment.secret_key(settings.DATA_DIR)  # a fault in it must stop the start, not a player
        endpoint = Endpoint.find(host, port)
        # The port comes first, so that a running server's database is not migrated under it.
        with endpoint.listen() as listener, locks.serving():
            _prepare()
            adopt_time_zone()
            finish_deletions()
            connections.close_all()
            # The workers read their settings afresh.
            os.environ["MINESWEEPER_DEBUG"] = "off"
            if str(endpoint.ip) not in ("127.0.0.1", "::1"):
                os.environ[environment.LISTENS_ON] = str(endpoint.ip)
            server.run(listener, workers, when_ready=lambda: self._greet(endpoint))
            self._fold_log()

    def _fold_log(self) -> None:
        """Checkpoint SQLite's log, so that a stopped site's database can be copied as one file."""
        database = connections[DEFAULT_DB_ALIAS]
        if isinstance(database, SQLite) and not database.fold_whole_log():
            self.stderr.write(
                "Another program is reading the database, so its -wal file still holds moves.",
                self.style.WARNING,
            )

    def _greet(self, endpoint: Endpoint) -> None:
        text = endpoint.greeting(settings.PUBLIC_URL)
        encoding = getattr(self.stdout, "encoding", None) or "ascii"
        if not endpoint.ip.is_loopback and (url := endpoint.url_for_others(settings.PUBLIC_URL)):
            code = io.StringIO()
            # The compact form is drawn with blocks that only Unicode has.
            segno.make_qr(url).terminal(code, border=2, compact=encoding.lower() == "utf-8")
            text += "\n" + code.getvalue()
        self.stdout.write(text.encode(encoding, "replace").decode(encoding))
        self.stdout.flush()
