"""What every kind of input is made with."""

from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import count

from tests.servers import Caller
from tests.visitors import PASSWORD

BOARDS = 3  # the turns rotate through this many seeded boards
MOVES_IN_A_REQUEST = 500

_numbers = count(1)


class UnexpectedAnswerError(Exception):
    pass


def require(condition, problem):
    if not condition:
        raise UnexpectedAnswerError(problem)


def per_site(method, key=lambda _inputs: None):
    def get(inputs):
        shared, name = inputs.site.shared, (method.__name__, key(inputs))
        if name not in shared:
            shared[name] = method(inputs)
        return shared[name]

    return property(get, doc=method.__doc__)


def per_board(method):
    return per_site(method, key=lambda inputs: inputs.turn % BOARDS)


class Person(Caller):
    """A guest, or with a name an account that is signed in."""

    def __init__(self, site, name=None, **fields):
        super().__init__(site.server)
        self.name, self.cookies["csrftoken"] = name, "x" * 32
        if name:
            self.pk, self.cookies["sessionid"] = site.fixture("account", name, PASSWORD, fields)

    def connect(self):
        return HTTPConnection(self.server.host, self.server.port, timeout=600)

    def do(self, path, **fields):
        """Returns the last part of the path that it leads to: a game's ID, or a room's code."""
        reply = self.post(path, **fields)
        require(reply.status == 302, f"{path} answered {reply.status} while preparing")
        return reply.headers["Location"].rstrip("/").rpartition("/")[2]

    def play(self, game, moves):
        for start in range(0, len(moves), MOVES_IN_A_REQUEST):
            self.do(f"/games/{game}/moves/", moves=";".join(moves[start:][:MOVES_IN_A_REQUEST]))


class BaseInputs(ExitStack):
    def __init__(self, site, seed, turn):
        super().__init__()
        self.site, self.size, self.fixture = site, site.size, site.fixture
        self.run_seed, self.turn, self.board_seed = seed, turn, f"{seed} {turn % BOARDS}"

    def __getitem__(self, name):
        return getattr(self, name)

    def first(self, model, field="pk", /, **filters):
        return self.fixture("values", model, field, filters)[0]

    @property
    def unique(self):
        return f"name{next(_numbers)}"
