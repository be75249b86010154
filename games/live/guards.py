"""What a socket may do: who opens one, how many, how fast it talks and for how long."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.live.poller import Poller
from games.players import Player
from minesweeper_site.accounts.sessions import SignIn, ended_sign_ins
from minesweeper_site.common.limits import too_many
from minesweeper_site.common.refusals import ForbiddenError

MOST_SOCKETS = 2000  # of one client, in one worker
MESSAGES_A_SECOND = 50
MESSAGES_IN_A_BURST = 500
SECONDS_BETWEEN_SIGN_IN_CHECKS = 2

_sockets: Counter[str] = Counter()


def require_own_origin(request: HttpRequest) -> None:
    """A browser sends our cookies with any site's socket, and no CSRF token guards one."""
    ours = [f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS]
    if request.headers.get("Origin") not in ours:
        raise ForbiddenError(_("A socket must name this site as its Origin."))


def require_capacity(player: Player) -> None:
    if settings.RATE_LIMITS and _sockets[player.client] >= MOST_SOCKETS:
        raise too_many(_("Too many open connections."), 10)


@contextmanager
def counted(player: Player) -> Iterator[None]:
    _sockets[player.client] += 1
    try:
        yield
    finally:
        _sockets[player.client] -= 1
        if not _sockets[player.client]:
            del _sockets[player.client]


class Pace:
    def __init__(self) -> None:
        self._allowance, self._at = float(MESSAGES_IN_A_BURST), time.monotonic()

    async def spend(self) -> None:
        now = time.monotonic()
        earned = (now - self._at) * MESSAGES_A_SECOND
        self._allowance, self._at = min(self._allowance + earned, MESSAGES_IN_A_BURST), now
        if self._allowance >= 1:
            self._allowance -= 1
        elif settings.RATE_LIMITS:
            await asyncio.sleep(0.5 / MESSAGES_A_SECOND)  # or refusing a flood would fill a core
            raise too_many(_("Too many messages in a short time."), 1)


class _SignedIn(Poller[tuple[SignIn, asyncio.Timeout]]):
    async def poll(self) -> None:
        sign_ins = {sign_in for sign_in, _deadline in self.members}
        ended = await self.thread.run(ended_sign_ins, sign_ins)
        for sign_in, deadline in self.members:
            if sign_in in ended and not deadline.expired():
                deadline.reschedule(0)


_signed_in = _SignedIn("sign-ins", SECONDS_BETWEEN_SIGN_IN_CHECKS)


@asynccontextmanager
async def while_signed_in(sign_in: SignIn | None) -> AsyncIterator[None]:
    """Interrupts its block with `TimeoutError` after a sign-out, new password or deactivation."""
    async with asyncio.timeout(None) as deadline:
        if sign_in is None:
            yield
            return
        _signed_in.add((sign_in, deadline))
        try:
            yield
        finally:
            _signed_in.discard((sign_in, deadline))
