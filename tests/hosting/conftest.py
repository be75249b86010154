import sys
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

from tests.hosting.databases import POSTGRESQL_URL, create_database, drop_database
from tests.servers import PREPARE, SEEDED, Server, copy_data, prepared_site

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []  # they send POSIX signals


class Sites:
    """Makes servers, not yet started, and clears up after them."""

    def __init__(self, folder, cleanup, model=None):
        self.folder, self.cleanup, self.model = folder, cleanup, model
        self.numbers = count()

    def empty(self, **options):
        return self._server(self._new_folder(), **{**self._database(), **options})

    def on_sqlite(self, **options):
        return self._server(self._prepared_folder(), **{**SEEDED, **options})

    def prepared(self, **options):
        """Migrated and with its static files collected, which saves seconds."""
        database = self._database(like=self.model.env.get("DATABASE_URL"))
        return self._server(self._prepared_folder(), **{**SEEDED, **database, **options})

    def beside(self, server, **options):
        """Another server of the same site."""
        return self._server(server.folder, program=server.program, **{**server.env, **options})

    def started_pair(self):
        """Two servers of one site. On PostgreSQL they share only the database and the key."""
        first = self.prepared(MINESWEEPER_SECRET_KEY="the same on both").launch()
        if POSTGRESQL_URL:
            shared = {name: first.env[name] for name in ("DATABASE_URL", "MINESWEEPER_SECRET_KEY")}
            second = self.on_sqlite(**shared).start()
        else:
            second = self.beside(first).start()
        return first.wait_until_healthy(), second

    def _new_folder(self):
        return self.folder / f"site-{next(self.numbers)}"

    def _prepared_folder(self):
        copy_data(self.model, folder := self._new_folder())
        return folder

    def _database(self, like=None):
        if not POSTGRESQL_URL:
            return {}
        url = create_database(like)
        self.cleanup.callback(drop_database, url)
        return {"DATABASE_URL": url}

    def _server(self, folder, **options):
        server = Server(folder, **options)
        self.cleanup.callback(lambda: hasattr(server, "process") and server.kill())
        return server


@contextmanager
def _sites(folder, model=None):
    with ExitStack() as cleanup:
        yield Sites(folder, cleanup, model)


@pytest.fixture(scope="session")
def model_site(tmp_path_factory):
    if not POSTGRESQL_URL:
        yield prepared_site()
        return
    with _sites(tmp_path_factory.mktemp("model")) as sites:
        server = sites.empty()
        server.command("shell", "--command", PREPARE, check=True)
        yield server


@pytest.fixture
def sites(tmp_path, model_site):
    with _sites(tmp_path, model_site) as sites:
        yield sites


@pytest.fixture(scope="module")
def server(tmp_path_factory, model_site):
    """For tests that leave it as healthy as they found it."""
    with _sites(tmp_path_factory.mktemp("shared"), model_site) as sites:
        yield sites.prepared(workers=2).start()
