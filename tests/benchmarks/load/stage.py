"""The servers of one part of the benchmark, each on a database of its own."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.hosting.databases import POSTGRESQL_URL, create_database, drop_database
from tests.servers import Server, manage_of

# Another version may have other defaults, and both must wait for the disk to be compared.
SETTINGS = {"MINESWEEPER_DURABILITY": "full", "MINESWEEPER_TRUSTED_PROXY": "127.0.0.1"}


class Stage(ExitStack):
    def __init__(self, options):
        super().__init__()
        self.seconds, self.workers, self.other = options.seconds, options.workers, options.against
        self._folder, self._numbers = Path(self.enter_context(TemporaryDirectory())), count()

    def server(self, **options):
        options = {"workers": self.workers, **SETTINGS, **options}
        if POSTGRESQL_URL:
            options["DATABASE_URL"] = create_database()
            self.callback(drop_database, options["DATABASE_URL"])
        return self._started(Server(self._folder / str(next(self._numbers)), **options))

    def other_server(self, **options):
        """The other checkout's, with its own libraries and its own choice of workers."""
        return self.server(program=manage_of(self.other), workers=None, **options)

    def beside(self, server):
        return self._started(Server(server.folder, **server.env))

    def _started(self, server):
        self.callback(_print_trouble, server)
        return self.enter_context(server)


def _print_trouble(server):
    lines = server.log.read_text().splitlines()
    for line in [line for line in lines if not line.startswith("Minesweeper is at")][:20]:
        print(line)
