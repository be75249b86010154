import gc
import operator
import os
from datetime import UTC, date, datetime, timedelta
from itertools import cycle
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.test.utils import setup_databases, teardown_databases
from django.utils import timezone, translation

from games.solver import timing
from minesweeper_site.accounts.hashers import LeanArgon2PasswordHasher
from minesweeper_site.hosting.cores import usable_cores
from tests import seeding
from tests.language import pseudo
from tests.scheduling import in_queues
from tests.visitors import Visitor

SLOW_FIXTURES = {"browser", "model_site"}
MOST_SPARE_WORKERS = 4

gc.set_threshold(20_000, 20)  # at Python's own, collecting takes a tenth of a test's time


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")
    parser.addoption(
        "--races", type=int, default=10, help="how often each write races a sign-in or a deletion"
    )


def pytest_xdist_auto_num_workers():
    """More than there are cores, because tests often wait for a browser, a server or a clock."""
    cores = usable_cores()
    workers = cores + min(2 * cores, MOST_SPARE_WORKERS)
    return int(os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS", workers))


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
    yield  # pytest selects tests by their markers, and pytest-django orders them
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    if hasattr(config, "workerinput"):
        items[:] = in_queues(items, config.workerinput["workercount"])


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # the modules and the tests last to the end, so no collection need visit them


def pytest_fixture_setup(fixturedef):
    """A shared fixture gets the same boards whichever test asks for it first."""
    if fixturedef.scope != "function":
        seeding.seed(fixturedef.argname)


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker, django_db_keepdb, django_db_modify_db_settings):
    """pytest-django's own makes no database for tests that ask for their fixtures by name."""
    options = {"verbosity": 0, "keepdb": django_db_keepdb}
    with django_db_blocker.unblock():
        databases = setup_databases(interactive=False, serialized_aliases=(), **options)
    yield
    with django_db_blocker.unblock():
        teardown_databases(databases, **options)


@pytest.fixture(scope="session", autouse=True)
def shared_folder(tmp_path_factory, worker_id):
    """One folder for all the workers of a run."""
    own = tmp_path_factory.getbasetemp()
    os.environ["TESTS_SHARED_FOLDER"] = str(own if worker_id == "master" else own.parent)


@pytest.fixture(scope="session", autouse=True)
def cheap_password_hashes():
    """Argon2 at its lowest cost, in this process. Real servers pay the full one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LeanArgon2PasswordHasher, "memory_cost", 8)
        patch.setattr(LeanArgon2PasswordHasher, "time_cost", 1)
        yield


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
