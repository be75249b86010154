import operator
from datetime import UTC, date, datetime, timedelta
from itertools import cycle
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.utils import timezone, translation

from games.solver import timing
from tests import seeding
from tests.language import pseudo
from tests.visitors import Visitor

SLOW_FIXTURES = {"browser", "model_site"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")
    parser.addoption(
        "--races", type=int, default=10, help="how often each write races a sign-in or a deletion"
    )


def pytest_collection_modifyitems(config, items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_fixture_setup(fixturedef):
    """A shared fixture gets the same boards whichever test asks for it first."""
    if fixturedef.scope != "function":
        seeding.seed(fixturedef.argname)


@pytest.fixture(autouse=True)
def same_boards_every_run(request):
    seeding.seed(request.node.nodeid)


@pytest.fixture(autouse=True)
def no_moves_owed():
    """The count of moves that are not yet paid for is the process's, and would outlive a test."""
    from minesweeper_site.common.limits import BATCHED_MOVES

    BATCHED_MOVES.unpaid.clear()


@pytest.fixture(autouse=True)
def zone_never_changed():
    """The history of zones is the process's too. Without this, every test would need a database."""
    from games.days import BEGINNING, ZoneHistory
    from games.models import ZoneChange

    ZoneHistory.changes = [ZoneChange(at=BEGINNING, zone="UTC", earliest_day=date.min)]


@pytest.fixture(autouse=True)
def nothing_cached():
    cache.clear()


@pytest.fixture(autouse=True)
def in_english_again():
    """A request leaves its language on the thread, which here is the next test's too."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def solver_takes(monkeypatch):
    """Calls are charged for their CPU time, which the machine must not decide in a test."""

    def takes(*, seconds):
        stopwatch = SimpleNamespace(thread_time=cycle([0, seconds]).__next__)
        monkeypatch.setattr(timing, "time", stopwatch)

    takes(seconds=0)
    return takes


class Time:
    """The server's time, which moves only when a test says so."""

    now = datetime(2031, 3, 12, 12, 0, tzinfo=UTC)  # a Wednesday

    def passes(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def time(monkeypatch):
    frozen = Time()
    monkeypatch.setattr(timezone, "now", lambda: frozen.now)
    return frozen


@pytest.fixture
def mailoutbox(mailoutbox, monkeypatch):
    """Mail is sent before the answer here. hosting/test_mail.py has it sent as it really is."""
    from minesweeper_site.accounts import mail

    monkeypatch.setattr(mail.SENDERS, "submit", operator.call)
    return mailoutbox


@pytest.fixture
def database_and_time(request, db):
    """The database, and the test's time if it asks for one: sessions expire by it."""
    if "time" in request.fixturenames:
        request.getfixturevalue("time")


@pytest.fixture
def guest(database_and_time):
    return Visitor()


@pytest.fixture
def member(database_and_time):
    return Visitor.signed_in("member")


@pytest.fixture
def staff(database_and_time):
    return Visitor.signed_in("staff", is_staff=True, is_superuser=True)


@pytest.fixture(scope="session")
def pseudo_catalogue(tmp_path_factory):
    pseudo.write_catalogue(folder := tmp_path_factory.mktemp("locale"))
    return folder


@pytest.fixture
def in_pseudo_language(settings, pseudo_catalogue):
    settings.LOCALE_PATHS = [pseudo_catalogue]
    settings.LANGUAGE_CODE, settings.LANGUAGES = pseudo.CODE, [(pseudo.CODE, "псевдо")]
    with translation.override(pseudo.CODE):
        yield
