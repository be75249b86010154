"""Shares a worker's threads among its clients, so that none can take what play needs.

A request waits for its turn on the event loop, where waiting costs no thread. It passes three
first-come, first-served queues: its browser's, its address's, and that of the lane's threads. The
first two let only a few through at a time. So however much one client asks for, another has only
those few ahead of it.

Clients are told apart without the database, by address and cookie. Anyone can make up cookies, so
the address is the real bound. The cookie keeps one pupil from holding up a school.

Views that can compute or wait for long are marked `heavy` or `hashes_password` in the URL
configuration, and share a few threads of their own. Everything else, and so all of play, is in the
main lane.
"""

from asyncio import Semaphore
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from django.conf import settings
from django.http import HttpRequest
from django.urls import ResolverMatch
from django.utils.translation import gettext as _

from minesweeper_site.common.addresses import client_address
from minesweeper_site.common.failures import Outages, outage
from minesweeper_site.common.limits import too_many
from minesweeper_site.common.refusals import UnavailableError
from minesweeper_site.common.threads import HEAVY_THREADS, REQUEST_THREADS, Threads

T = TypeVar("T")
V = TypeVar("V", bound=Callable[..., Any])

_SECONDS_BEFORE_RETRY = 2


class Client(NamedTuple):
    address: str
    browser: str  # an unchecked cookie, or empty; for a socket, its player

    @classmethod
    def of(cls, request: HttpRequest) -> "Client":
        cookies = request.COOKIES
        browser = cookies.get(settings.SESSION_COOKIE_NAME) or cookies.get("guest", "")
        return cls(client_address(request), browser)


class Quota:
    """How much of something each address, and all together, may hold at once in this worker."""

    def __init__(self, *, for_an_address: int, in_all: int) -> None:
        self.for_an_address, self.in_all = for_an_address, in_all
        self._held: Counter[str] = Counter()
        self._total = 0

    def require_capacity(self, address: str, amount: int) -> None:
        if settings.RATE_LIMITS and self._held[address] + amount > self.for_an_address:
            raise too_many(_("Too many requests at once."), _SECONDS_BEFORE_RETRY)
        if self._total + amount > self.in_all:
            message = _("The site is busy with other requests. Try again in a moment.")
            raise UnavailableError(message, retry_after=_SECONDS_BEFORE_RETRY)

    @contextmanager
    def hold(self, address: str, amount: int = 1) -> Iterator[None]:
        self.require_capacity(address, amount)
        self._held[address] += amount
        self._total += amount
        try:
            yield
        finally:
            self._total -= amount
            self._held[address] -= amount
            if not self._held[address]:
                del self._held[address]


class Turns:
    """Lets only a few of each browser, and of each address, in at once. The rest wait in order."""

    def __init__(self, *, for_a_browser: int, for_an_address: int) -> None:
        self.for_a_browser, self.for_an_address = for_a_browser, for_an_address
        self._queues: WeakValueDictionary[Client | str, Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, client: Client) -> AsyncIterator[None]:
        """A client that has waited through a failure of the database is refused."""
        outages = Outages.count
        async with (
            self._queue(client, self.for_a_browser),
            self._queue(client.address, self.for_an_address),
        ):
            if Outages.count != outages:
                raise outage()
            yield

    def _queue(self, key: Client | str, at_once: int) -> Semaphore:
        if (queue := self._queues.get(key)) is None:
            queue = self._queues[key] = Semaphore(at_once)
        return queue


class Lane(NamedTuple):
    threads: Threads
    turns: Turns  # at those threads
    requests: Quota  # all that are in the lane, running or waiting

    async def run(self, client: Client, work: Callable[..., T], *arguments: Any) -> T:
        """As `Threads.run`, once it is this client's turn."""
        async with self.turns.take(client):
            return await self.threads.run(work, *arguments)


MAIN_LANE = Lane(
    REQUEST_THREADS,
    Turns(for_a_browser=2, for_an_address=6),
    Quota(for_an_address=2000, in_all=10_000),
)
HEAVY_LANE = Lane(
    HEAVY_THREADS,
    Turns(for_a_browser=1, for_an_address=2),
    Quota(for_an_address=400, in_all=1000),
)
# Password hashing has turns of its own, so that a class signing in delays no classmate's hint.
PASSWORD_LANE = HEAVY_LANE._replace(turns=Turns(for_a_browser=1, for_an_address=1))
# A heavy response holds memory until its client has read it, so only a few are begun at a time.
HEAVY_RESPONSES = Turns(for_a_browser=3, for_an_address=24)


def heavy(view: V, *, only: str | None = None) -> V:
    """Put a view in the heavy lane, for all methods or `only` for one."""
    view.lanes = {only or "*": HEAVY_LANE}  # type: ignore[attr-defined]
    return view


def hashes_password(view: V) -> V:
    """Put a view's POSTs in the password lane."""
    view.lanes = {"POST": PASSWORD_LANE}  # type: ignore[attr-defined]
    return view


def lane_for(method: str | None, match: ResolverMatch | None) -> Lane:
    """All of the admin is heavy, because any of its lists or actions can be."""
    if match and match.route.startswith("admin/"):
        return HEAVY_LANE
    lanes: dict[str | None, Lane] = getattr(match and match.func, "lanes", {})
    return lanes.get(method) or lanes.get("*") or MAIN_LANE
